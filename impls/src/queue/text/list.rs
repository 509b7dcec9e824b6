//! Reading the list a piece at a time, and leaving repeats for the solver to notice. The text of
//! 10⁷ targets takes longer to store and check than to solve.
//!
//! This is for the `bakeoff` command, and outside the promise of compatibility.

use std::fmt::{self, Display};

use crate::queue::repeat::first_repeat;
use crate::queue::{Error, MAX_RING, MAX_TARGETS, Task, count_rotations};
use crate::text::{ParseError, Place, Scanner, last_token_start};

/// What has been read of a text so far.
#[derive(Debug, Default)]
pub struct Reader {
    ring: Option<u64>,
    count: Option<usize>,
    targets: Vec<u64>,
    /// Where the text that is left starts, in the whole text.
    start: Place,
    /// How much of the text that is left is known to have no place to cut.
    searched: usize,
}

impl Reader {
    /// Reads `text` up to its last token, which may be unfinished, and removes what was read.
    /// Between calls, `text` may only grow at its end.
    pub fn drain(&mut self, text: &mut String) -> Result<(), ParseError> {
        if let Some(cut) = last_token_start(&text[self.searched..]) {
            let piece = &text[..self.searched + cut];
            self.read_piece(piece)
                .map_err(|error| error.counted_from(self.start))?;
            self.start = self.start + Place::after(piece);
            text.drain(..piece.len());
        }
        // The last character may be the space before a token that is yet to come.
        self.searched = text.char_indices().next_back().map_or(0, |(at, _)| at);
        Ok(())
    }

    /// Reads a piece that ends between two tokens, and is not the last.
    fn read_piece(&mut self, piece: &str) -> Result<(), ParseError> {
        let mut scanner = Scanner::new(piece);
        while !scanner.is_at_end() {
            self.read(&mut scanner)?;
        }
        let to_come = self.count.unwrap_or(0) - self.targets.len();
        self.targets.reserve_exact(to_come);
        Ok(())
    }

    /// Reads all the text that is left.
    pub fn finish(mut self, text: &str) -> Result<List, ParseError> {
        let mut scanner = Scanner::new(text);
        loop {
            match self.ring {
                Some(ring) if scanner.is_at_end() && self.count == Some(self.targets.len()) => {
                    let targets = self.targets;
                    return Ok(List(Task { ring, targets }));
                }
                _ => (self.read(&mut scanner)).map_err(|error| error.counted_from(self.start))?,
            }
        }
    }

    /// Reads at least one token, or fails.
    fn read(&mut self, scanner: &mut Scanner<'_>) -> Result<(), ParseError> {
        let Some(ring) = self.ring else {
            self.ring = Some(scanner.number_in("the ring size N", 0..=MAX_RING)?);
            return Ok(());
        };
        let Some(count) = self.count else {
            let most = ring.min(MAX_TARGETS as u64);
            let count = scanner.number_in("the count M", 0..=most)? as usize;
            // An element takes at least a byte, so a short text cannot reserve much by a false M.
            self.targets.reserve_exact(count.min(scanner.rest().len()));
            self.count = Some(count);
            return Ok(());
        };
        if self.targets.len() == count {
            return scanner.finish(format_args!("the list of M = {count} elements"));
        }
        let nth = self.targets.len() + 1;
        let target = scanner.number_in(Element { nth, count }, 1..=ring)?;
        self.targets.push(target);
        scanner.plain_numbers_in(1..=ring, &mut self.targets, count);
        Ok(())
    }
}

/// A [`Task`] whose elements may yet repeat.
#[derive(Debug)]
pub struct List(pub(super) Task);

impl List {
    /// The fewest rotations, or which element is a repeat.
    pub fn count_rotations(&self) -> Result<u128, String> {
        count_rotations(self.0.ring, &self.0.targets).map_err(|error| match error {
            Error::Repeated { index, .. } => self.repeat_at(index),
            error => error.to_string(),
        })
    }

    /// The task, or which element is a repeat.
    pub fn into_task(self) -> Result<Task, String> {
        match first_repeat(self.0.ring, &self.0.targets) {
            Some(index) => Err(self.repeat_at(index)),
            None => Ok(self.0),
        }
    }

    pub(super) fn repeat_at(&self, index: usize) -> String {
        let targets = &self.0.targets;
        let (target, nth, count) = (targets[index], index + 1, targets.len());
        let first = targets.iter().take_while(|&&other| other != target).count() + 1;
        let element = Element { nth, count };
        format!("{element} repeats element {first}: both are {target}")
    }
}

impl From<Task> for List {
    fn from(task: Task) -> Self {
        Self(task)
    }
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
