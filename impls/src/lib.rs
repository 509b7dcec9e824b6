//! Rival implementations of three problems.
