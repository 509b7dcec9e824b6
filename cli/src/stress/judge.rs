//! Whether an output is right, given the answer.

use std::fs;

use serde::{Deserialize, Serialize};
use worker::program::ProgramError;

use super::command::Command;

/// So many characters of a word are shown, and of what a checker says.
const LONGEST_WORD: usize = 40;
const LONGEST_COMMENT: usize = 400;

#[derive(Clone, Serialize, Deserialize)]
pub enum Judge {
    /// Word for word, with this tolerance for decimals.
    Words(Option<f64>),
    Checker(Command),
}

impl Judge {
    /// Why `output` is wrong, if it is.
    pub fn objection(
        &self,
        [input, output, answer]: [&[u8]; 3],
    ) -> Result<Option<String>, ProgramError> {
        match self {
            Self::Words(tolerance) => Ok(difference(answer, output, *tolerance)),
            Self::Checker(checker) => ask(checker, [input, output, answer]),
        }
    }

    pub fn is_checker(&self) -> bool {
        matches!(self, Self::Checker(_))
    }
}

/// Testlib's checkers exit with 1 for a wrong answer, 2 for its form, and 3 for a fault of their own.
/// With a part of the score they may exit with any code, even 0, so there it is their words that count.
fn ask(checker: &Command, texts: [&[u8]; 3]) -> Result<Option<String>, ProgramError> {
    let folder = tempfile::tempdir_in(checker.program().scratch_folder())?;
    let paths = ["input", "output", "answer"].map(|it| folder.path().join(it));
    (paths.iter().zip(texts)).try_for_each(|(path, text)| fs::write(path, text))?;
    let mut running = checker.program().with_arguments(paths).start()?;
    let code = match running.finish() {
        Ok(_) if is_partial_score(&running.stderr()) => 0,
        Ok(_) => return Ok(None),
        Err(error) => match (error.code, running.stderr()) {
            (Some(code), stderr) if is_partial_score(&stderr) => code,
            (Some(code @ (1 | 2)), stderr) if !has_crashed(&stderr) => code,
            _ => return Err(error.told(|what| format!("ran `{}`, which {what}", checker.name))),
        },
    };
    let said = match running.stderr().trim() {
        "" => String::from_utf8_lossy(running.unread_output())
            .trim()
            .to_owned(),
        said => said.to_owned(),
    };
    let said = (!said.is_empty()).then(|| format!(": {}", shortened(&said, LONGEST_COMMENT)));
    Ok(Some(format!(
        "`{}` exited with code {code}{}",
        checker.name,
        said.unwrap_or_default()
    )))
}

/// What testlib prints for `_pc` and for `quitp`. The full score is not known to us.
fn is_partial_score(stderr: &str) -> bool {
    let last = stderr.trim_end().lines().last().unwrap_or_default();
    let has_points = |rest: &str| rest.starts_with(|it: char| it.is_ascii_digit());
    stderr.contains("partially correct (")
        || [stderr, last]
            .iter()
            .any(|it| it.strip_prefix("points ").is_some_and(has_points))
}

/// Python, Java and Node exit with 1 for an exception too. A failed assertion is meant as a refusal.
fn has_crashed(stderr: &str) -> bool {
    let signs = [
        "Traceback (most recent call last)",
        "SyntaxError",
        "Exception in thread \"",
        "\nNode.js v",
    ];
    signs.iter().any(|it| stderr.contains(it)) && !stderr.contains("AssertionError")
}

/// Where two texts first differ in more than white space.
pub fn difference(expected: &[u8], got: &[u8], tolerance: Option<f64>) -> Option<String> {
    let [mut expected, mut got] = [expected, got].map(|text| {
        let words = text.split(|it| it.is_ascii_whitespace() || *it == 0x0b);
        words.filter(|word| !word.is_empty())
    });
    let shown = |word: Option<&[u8]>| match word {
        Some(word) => format!(
            "{:?}",
            shortened(&String::from_utf8_lossy(word), LONGEST_WORD)
        ),
        None => "the end".to_owned(),
    };
    for place in 1_u64.. {
        match (expected.next(), got.next()) {
            (None, None) => break,
            (Some(a), Some(b)) if a == b || tolerance.is_some_and(|it| is_close(a, b, it)) => {}
            (a, b) => {
                return Some(format!(
                    "word {place} should be {}, and is {}",
                    shown(a),
                    shown(b)
                ));
            }
        }
    }
    None
}

/// Two whole numbers have to be equal, since a count that is off by one in a million is wrong.
fn is_close(expected: &[u8], got: &[u8], tolerance: f64) -> bool {
    let number = |word| {
        str::from_utf8(word)
            .ok()?
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite())
    };
    let has_decimal = [expected, got]
        .iter()
        .any(|word| word.iter().any(|it| b".eE".contains(it)));
    number(expected)
        .zip(number(got))
        .is_some_and(|(expected, got)| {
            let scale = expected.abs().max(1.0);
            // Parsing has rounded both, and an error of just the tolerance is within it.
            let is_within =
                (got - expected).abs() <= (tolerance + f64::EPSILON * tolerance.ceil()) * scale;
            is_within && (has_decimal || expected == 0.0)
        })
}

fn shortened(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differs(expected: &str, got: &str, tolerance: Option<f64>) -> Option<String> {
        difference(expected.as_bytes(), got.as_bytes(), tolerance)
    }

    #[test]
    fn only_the_words_count() {
        assert_eq!(differs("1 2\n3\n", "\r\n 1\t2 3", None), None);
        assert_eq!(
            differs("1 2", "12", None).unwrap(),
            r#"word 1 should be "1", and is "12""#
        );
        assert_eq!(
            differs("1 2", "1", None).unwrap(),
            r#"word 2 should be "2", and is the end"#
        );
        assert_eq!(
            differs("", "0", None).unwrap(),
            r#"word 1 should be the end, and is "0""#
        );
        assert!(differs("YES", "yes", None).is_some() && differs("1.0", "1", None).is_some());
    }

    #[test]
    fn a_tolerance_is_for_decimals_alone() {
        let close = [
            ("0.5", "0.500001"),
            ("2", "2.000002"),
            ("1e9", "1000000500"),
            ("0", "-0"),
            ("0.0", "-1e-7"),
        ];
        for (expected, got) in close {
            assert_eq!(differs(expected, got, Some(1e-6)), None, "{expected} {got}");
        }
        let apart = [
            ("0.5", "0.5000011"),
            ("10000000", "10000001"),
            ("1.0", "nan"),
            ("1e999", "inf"),
            ("1.0", "1.0x"),
        ];
        for (expected, got) in apart {
            assert!(
                differs(expected, got, Some(1e-6)).is_some(),
                "{expected} {got}"
            );
        }
    }
}
