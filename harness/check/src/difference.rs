//! Two outputs, cut down to what is around their first difference.

use protocol::text::{amount, one_line};

/// Outputs up to this many characters are shown whole.
const LONGEST_OUTPUT: usize = 160;

/// The characters shown before the first difference.
const LEAD: usize = 50;

/// How the note on where long outputs differ begins.
pub(super) const FIRST_DIFFERENCE: &str = "The outputs first differ";

pub(super) struct Difference {
    pub expected: String,
    pub got: String,
    pub note: Option<String>,
}

impl Difference {
    /// The texts have been cut off at `longest` bytes.
    pub fn new(expected: &str, got: &str, longest: usize) -> Self {
        let pairs = expected.chars().zip(got.chars());
        let common = pairs.take_while(|(a, b)| a == b).count();
        let goes_past = |text: &str, end: usize| text.chars().nth(end).is_some();
        let is_long = goes_past(expected, LONGEST_OUTPUT) || goes_past(got, LONGEST_OUTPUT);
        let start = common.saturating_sub(LEAD) * usize::from(is_long && expected != got);
        let window = |text: &str| {
            let is_cut = [start > 0, goes_past(text, start + LONGEST_OUTPUT)];
            let [before, after] = is_cut.map(|is_cut| if is_cut { "…" } else { "" });
            let shown = one_line(text.chars().skip(start).take(LONGEST_OUTPUT));
            format!("{before}{shown}{after}")
        };
        // A text is cut between characters, so up to three bytes short.
        let note = if expected == got && got.len() + 3 >= longest {
            Some(format!(
                "The outputs differ somewhere past the first {} of their text.",
                amount(longest)
            ))
        } else if expected == got {
            Some("The outputs print alike, yet compare as different.".to_owned())
        } else {
            let commas = expected.chars().take(common).filter(|&c| c == ',').count();
            is_long.then(|| {
                format!("{FIRST_DIFFERENCE} at character {common}, after {commas} commas.")
            })
        };
        Self {
            expected: window(expected),
            got: window(got),
            note,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_outputs_are_cut_around_their_first_difference() {
        let expected: Vec<u32> = (0..5_000).collect();
        let mut got = expected.clone();
        got[3_000] = 7;
        let difference = Difference::new(&format!("{expected:?}"), &format!("{got:?}"), 1 << 20);
        assert!(difference.expected.contains("2999, 3000, 3001"));
        assert!(difference.got.contains("2999, 7, 3001"));
        assert!(difference.got.chars().count() <= LONGEST_OUTPUT + 2);
        assert!(difference.note.unwrap().contains("after 3000 commas"));
    }
}
