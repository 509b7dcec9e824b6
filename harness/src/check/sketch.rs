//! Showing inputs and outputs in a line, and recognising an input again.

use serde::{Deserialize, Serialize};

/// The most characters of an input that are shown.
const LONGEST_INPUT: usize = 2_000;

/// Outputs up to this many characters are shown whole.
const LONGEST_OUTPUT: usize = 160;

/// The characters shown before the first difference.
const LEAD: usize = 50;

/// An input or output as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sketch {
    /// Its `Debug` text, on one line, with the middle left out if it is long.
    pub text: String,
    /// A hash of all of the text, whatever order the entries of a map or set came in.
    pub fingerprint: u64,
}

impl Sketch {
    pub fn new(debug: &str) -> Self {
        Self {
            text: abridge(debug, LONGEST_INPUT),
            fingerprint: fingerprint(debug),
        }
    }
}

/// One output or message, on one line.
pub(super) fn brief(text: &str) -> String {
    abridge(text, 4 * LONGEST_OUTPUT)
}

fn abridge(text: &str, longest: usize) -> String {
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

fn one_line(chars: impl Iterator<Item = char>) -> String {
    chars
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect()
}

/// Two outputs, cut down to what is around their first difference.
pub(super) struct Difference {
    pub expected: String,
    pub got: String,
    pub note: Option<String>,
}

impl Difference {
    pub fn new(expected: &str, got: &str) -> Self {
        let common = expected
            .chars()
            .zip(got.chars())
            .take_while(|(a, b)| a == b)
            .count();
        let lengths = [expected, got].map(|text| text.chars().count());
        let is_long = lengths.iter().any(|&length| length > LONGEST_OUTPUT);
        let start = if is_long && expected != got {
            common.saturating_sub(LEAD)
        } else {
            0
        };
        let window = |text: &str, length: usize| {
            let before = if start > 0 { "…" } else { "" };
            let after = if length > start + LONGEST_OUTPUT {
                "…"
            } else {
                ""
            };
            format!(
                "{before}{}{after}",
                one_line(text.chars().skip(start).take(LONGEST_OUTPUT))
            )
        };
        let note = if expected == got {
            Some("The outputs print alike, yet compare as different.".to_owned())
        } else {
            let commas = expected.chars().take(common).filter(|&c| c == ',').count();
            is_long.then(|| {
                format!("The outputs first differ at character {common}, after {commas} commas.")
            })
        };
        Self {
            expected: window(expected, lengths[0]),
            got: window(got, lengths[1]),
            note,
        }
    }
}

const FNV_START: u64 = 0xcbf2_9ce4_8422_2325;

fn fnv_step(hash: u64, byte: u8) -> u64 {
    (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
}

/// FNV-1a. Saved files hold these hashes, so it can never change.
pub(super) fn hash(text: &str) -> u64 {
    text.bytes().fold(FNV_START, fnv_step)
}

/// Like [`hash`], but the items between a pair of braces are hashed one by one and sorted, because a
/// `HashMap` prints them in another order in every process.
pub(super) fn fingerprint(debug: &str) -> u64 {
    /// An open brace: the hash before it, the items so far, and the brackets open around it.
    struct Braces(u64, Vec<u64>, usize);
    let mut open: Vec<Braces> = Vec::new();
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
                open.push(Braces(hash, Vec::new(), brackets));
                (hash, brackets) = (FNV_START, 0);
            }
            (None, b',') if brackets == 0 => {
                if let Some(Braces(_, items, _)) = open.last_mut() {
                    items.push(std::mem::replace(&mut hash, FNV_START));
                    continue;
                }
            }
            (None, b'}') => {
                if let Some(Braces(before, mut items, around)) = open.pop() {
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
    open.iter().fold(hash, |hash, Braces(before, items, _)| {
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
    fn long_outputs_are_cut_around_their_first_difference() {
        let expected: Vec<u32> = (0..5_000).collect();
        let mut got = expected.clone();
        got[3_000] = 7;
        let difference = Difference::new(&format!("{expected:?}"), &format!("{got:?}"));
        assert!(difference.expected.contains("2999, 3000, 3001"));
        assert!(difference.got.contains("2999, 7, 3001"));
        assert!(difference.got.chars().count() <= LONGEST_OUTPUT + 2);
        assert!(difference.note.unwrap().contains("after 3000 commas"));
    }

    #[test]
    fn a_long_input_keeps_both_of_its_ends() {
        let text = Sketch::new(&format!("a{}z", "é".repeat(9_998))).text;
        assert!(
            text.starts_with('a') && text.ends_with('z') && text.contains("8000 more characters")
        );
    }
}
