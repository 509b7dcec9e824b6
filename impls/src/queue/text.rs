//! The judge's format: the size of the ring `N`, the number of elements `M`, then the elements.
//!
//! ```
//! use bakeoff_impls::queue::{self, text};
//!
//! let task = text::parse("10 3\n2 9 5")?;
//! assert_eq!(queue::count_rotations(task.ring(), task.targets())?, 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt::{self, Display};

use super::repeat::first_repeat;
use super::{MAX_RING, MAX_TARGETS, Task};
use crate::text::{ParseError, Scanner};

/// Reads a ring and the elements to remove from it.
///
/// # Errors
///
/// If `N` or `M` is past its limit, the list is longer or shorter than `M`, or an element is outside
/// the ring or repeated.
pub fn parse(text: &str) -> Result<Task, ParseError> {
    let mut scanner = Scanner::new(text);
    let ring = scanner.number_in("the ring size N", 0..=MAX_RING)?;
    let count = scanner.number_in("the count M", 0..=ring.min(MAX_TARGETS as u64))? as usize;

    let list = scanner;
    // An element takes at least a byte, so a short text cannot reserve much by claiming a large M.
    let mut targets = Vec::with_capacity(count.min(list.rest().len()));
    for nth in 1..=count {
        targets.push(scanner.number_in(Element { nth, count }, 1..=ring)?);
    }
    scanner.finish(format_args!("the list of M = {count} elements"))?;

    match first_repeat(ring, &targets) {
        None => Ok(Task { ring, targets }),
        Some(index) => Err(blame_repeat(list, &targets, index)),
    }
}

/// Reads the list again up to `index`, since the places of good elements are not kept.
fn blame_repeat(mut list: Scanner<'_>, targets: &[u64], index: usize) -> ParseError {
    for _ in 0..index {
        list.advance(list.peek().len());
    }
    let (target, count) = (targets[index], targets.len());
    let first = targets.iter().take_while(|&&other| other != target).count() + 1;
    let element = Element {
        nth: index + 1,
        count,
    };
    list.error(format_args!(
        "{element} repeats element {first}: both are {target}"
    ))
}

/// The name of an element in messages, counted from 1.
struct Element {
    nth: usize,
    count: usize,
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "element {} of {}", self.nth, self.count)
    }
}
