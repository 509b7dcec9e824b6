//! Two outputs, cut down to what is around their first difference.

use crate::run::text::one_line;

/// Outputs up to this many characters are shown whole.
const LONGEST_OUTPUT: usize = 160;

/// The characters shown before the first difference.
const LEAD: usize = 50;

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

#[cfg(test)]
mod tests {
    use super::*;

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
}
