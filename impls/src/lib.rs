//! Rival implementations of three problems.

pub mod text;
