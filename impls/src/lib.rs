//! Rival implementations of three problems.

pub mod hilbert;
pub mod queue;
pub mod robot;
pub mod text;
