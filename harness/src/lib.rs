//! Check several implementations of one function against each other.
