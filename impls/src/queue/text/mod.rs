//! The judge's format: the size of the ring `N`, the number of elements `M`, then the elements.
//!
//! ```
//! use bakeoff_impls::queue::{self, text};
//!
//! let task = text::parse("10 3\n2 9 5")?;
//! assert_eq!(queue::count_rotations(task.ring(), task.targets())?, 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod list;

#[doc(hidden)]
pub use list::{List, Reader};

use super::Task;
use super::repeat::first_repeat;
use crate::text::{ParseError, Scanner};

/// Reads a ring and the elements to remove from it.
///
/// ```
/// # use bakeoff_impls::queue::{Task, text};
/// assert_eq!(text::parse("10 2\n2 9")?, Task::new(10, vec![2, 9])?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If `N` or `M` is past its limit, the list is longer or shorter than `M`, or an element is outside
/// the ring or repeated.
pub fn parse(text: &str) -> Result<Task, ParseError> {
    let list = Reader::default().finish(text)?;
    let Some(index) = first_repeat(list.0.ring, &list.0.targets) else {
        return Ok(list.0);
    };
    // The places of good elements are not kept, so the text is read again: N, M and those.
    let mut scanner = Scanner::new(text);
    for _ in 0..2 + index {
        scanner.advance(scanner.peek().len());
    }
    Err(scanner.error(list.repeat_at(index)))
}
