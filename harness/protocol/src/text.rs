//! Showing inputs and outputs in a line, and recognising an input again.

use std::fmt::{self, Debug, Write};
use std::hash::{DefaultHasher, Hasher};

use serde::{Deserialize, Serialize};

use crate::Limits;

/// The most characters of an input that are shown.
const LONGEST_INPUT: usize = 2_000;

/// The most characters of an output or a message that are shown.
const LONGEST_MESSAGE: usize = 640;

/// The most bytes of an input's or an output's text that are looked at.
pub const LONGEST: usize = 16 << 20;

/// The most bytes of an output's text that are held. It has to fit beside the outputs themselves.
pub fn longest(limits: Limits) -> usize {
    LONGEST.min(limits.memory_bytes / 64)
}

/// A limit in the largest unit that divides it.
pub fn amount(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        30.. => format!("{} GiB", bytes >> 30),
        20.. => format!("{} MiB", bytes >> 20),
        10.. => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}

/// The same for the output of a timed call, whose worker has a whole pool to hold.
pub const LONGEST_TIMED: usize = 1 << 20;

/// An input as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    /// Its `Debug` text, on one line, with the middle left out if it is long.
    pub text: String,
    /// A hash of all of the text, whatever order the entries of a map or set came in.
    pub fingerprint: u64,
    /// The length of all of the text.
    pub bytes: usize,
}

impl Excerpt {
    pub fn new(debug: &str) -> Self {
        Self {
            text: abridge(debug, LONGEST_INPUT),
            fingerprint: fingerprint(debug),
            bytes: debug.len(),
        }
    }
}

/// One output or message, on one line.
pub fn brief(text: &str) -> String {
    abridge(text, LONGEST_MESSAGE)
}

pub fn abridge(text: &str, longest: usize) -> String {
    let count = text.chars().count();
    if count <= longest {
        return one_line(text.chars());
    }
    let (head, tail) = (longest * 3 / 4, longest / 4);
    let (start, end) = (
        one_line(text.chars().take(head)),
        one_line(text.chars().skip(count - tail)),
    );
    format!("{start} … {} more characters … {end}", count - head - tail)
}

pub fn one_line(chars: impl Iterator<Item = char>) -> String {
    chars
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect()
}

/// How far a value's `Debug` text is printed.
#[derive(Clone, Copy)]
pub struct Extent {
    pub bytes: usize,
    /// The stack that printing may use. A cyclic value would use any amount.
    pub stack_bytes: usize,
}

impl Extent {
    pub fn new(bytes: usize, limits: Limits) -> Self {
        // Without a worker, the stack may be that of a test's thread.
        let stack_bytes = (limits.stack_bytes / 2).min(1 << 20);
        Self { bytes, stack_bytes }
    }
}

/// A hash of the start of a value's text, which is never held whole.
pub fn hash_of_start(value: &dyn Debug, extent: Extent) -> u64 {
    let mut hasher = DefaultHasher::new();
    print_start(value, extent, |piece| hasher.write(piece.as_bytes()));
    hasher.finish()
}

/// The start of a value's text, and whether that is all of it.
pub fn start(value: &dyn Debug, extent: Extent) -> (String, bool) {
    let mut text = String::new();
    let is_whole = print_start(value, extent, |piece| text.push_str(piece));
    (text, is_whole)
}

/// Hands the start of a value's text to `take` in pieces, and says whether that was all.
pub fn print_start(value: &dyn Debug, room: Extent, take: impl FnMut(&str)) -> bool {
    struct Bounded<F> {
        room: Extent,
        take: F,
    }

    impl<F: FnMut(&str)> Write for Bounded<F> {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            // A piece is often a byte or two, and in a debug build each call of a helper counts.
            let mut end = piece.len();
            if end > self.room.bytes {
                end = self.room.bytes;
                while !piece.is_char_boundary(end) {
                    end -= 1;
                }
                (self.take)(&piece[..end]);
                self.room.bytes -= end;
                return Err(fmt::Error);
            }
            (self.take)(piece);
            self.room.bytes -= end;
            // Both are on the stack: one where printing began, and one here.
            let depth = (&raw const *self).addr().abs_diff((&raw const end).addr());
            match depth < self.room.stack_bytes {
                true => Ok(()),
                false => Err(fmt::Error),
            }
        }
    }

    write!(Bounded { room, take }, "{value:?}").is_ok()
}

pub const FNV_START: u64 = 0xcbf2_9ce4_8422_2325;

pub fn fnv_step(hash: u64, byte: u8) -> u64 {
    (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
}

/// FNV-1a. Saved files hold these hashes, so it can never change.
pub fn hash(text: &str) -> u64 {
    text.bytes().fold(FNV_START, fnv_step)
}

/// Like [`hash`], but the items between a pair of braces are hashed one by one and sorted, because a
/// `HashMap` prints them in another order in every process.
pub fn fingerprint(debug: &str) -> u64 {
    // For each open brace: the hash before it, the items so far, and the brackets open around it.
    let mut open: Vec<(u64, Vec<u64>, usize)> = Vec::new();
    let (mut hash, mut brackets) = (FNV_START, 0usize);
    let (mut quote, mut is_escaped) = (None, false);
    for byte in debug.bytes() {
        match (quote, byte) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), b'\\') => is_escaped = true,
            (Some(mark), _) => quote = quote.filter(|_| byte != mark),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b' ') => continue,
            (None, b'[' | b'(') => brackets += 1,
            (None, b']' | b')') => brackets = brackets.saturating_sub(1),
            (None, b'{') => {
                open.push((hash, Vec::new(), brackets));
                (hash, brackets) = (FNV_START, 0);
            }
            (None, b',') if brackets == 0 => {
                if let Some((_, items, _)) = open.last_mut() {
                    items.push(std::mem::replace(&mut hash, FNV_START));
                    continue;
                }
            }
            (None, b'}') => {
                if let Some((before, mut items, around)) = open.pop() {
                    items.push(hash);
                    items.sort_unstable();
                    (hash, brackets) = (fold_hashes(before, &items), around);
                }
            }
            (None, _) => {}
        }
        if (quote, byte) != (None, b'{') {
            hash = fnv_step(hash, byte);
        }
    }
    // A hand-written `Debug` may leave braces open.
    open.iter().fold(hash, |hash, (before, items, _)| {
        fold_hashes(fold_hashes(hash, &[*before]), items)
    })
}

fn fold_hashes(hash: u64, hashes: &[u64]) -> u64 {
    hashes
        .iter()
        .flat_map(|item| item.to_le_bytes())
        .fold(hash, fnv_step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fingerprint_ignores_the_order_of_a_map_and_nothing_else() {
        assert_eq!(
            fingerprint(r#"({1: [2, 3], 4: {"a,}", 'b'}}, 5)"#),
            fingerprint(r#"({4: {'b', "a,}"}, 1: [2, 3]}, 5)"#)
        );
        let different = [
            "[0, 1]",
            "[1, 0]",
            "{1: [2, 3]}",
            "{1: [3, 2]}",
            r#""{a, b}""#,
            r#""{b, a}""#,
            r#""a b""#,
            r#""ab""#,
            "1 {2",
            "3 {2",
        ];
        let prints: std::collections::HashSet<_> = different.map(fingerprint).into();
        assert_eq!(prints.len(), different.len());
    }

    #[test]
    fn printing_a_cyclic_value_ends() {
        struct Cycle;
        impl Debug for Cycle {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple("Cycle").field(self).finish()
            }
        }
        let start = |value, bytes| {
            start(
                value,
                Extent {
                    bytes,
                    stack_bytes: 1 << 16,
                },
            )
        };
        let (text, is_whole) = start(&Cycle, LONGEST);
        assert!(text.starts_with("Cycle(Cycle(") && !is_whole);
        assert_eq!(start(&"éé", 4), ("\"é".to_owned(), false));
        assert_eq!(start(&"éé", 6), ("\"éé\"".to_owned(), true));
    }

    #[test]
    fn a_long_input_keeps_both_of_its_ends() {
        let text = Excerpt::new(&format!("a{}z", "é".repeat(9_998))).text;
        assert!(
            text.starts_with('a') && text.ends_with('z') && text.contains("8000 more characters")
        );
    }
}
