//! The words that start a program.

use std::ffi::OsString;

use super::context::Link;

/// A command, which no shell ever sees.
#[derive(Clone)]
pub struct Program {
    pub(super) words: Vec<OsString>,
    pub(super) link: Link,
    /// What it may have resident, if not the problem's limit.
    pub(super) memory_bytes: Option<usize>,
}
