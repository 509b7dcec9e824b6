//! Counting through every case of a size.

use crate::draw::Tape;
use crate::problem::{Case, Recipe};

/// Every case of a shape at a size, unless there are more than `most` or `generate` fails.
pub(super) fn enumerate(
    shape: usize,
    size: usize,
    most: usize,
    generate: impl Fn(&Case) -> Option<Tape>,
) -> Option<Vec<Case>> {
    let mut cases = Vec::new();
    let mut values = Vec::new();
    while cases.len() < most {
        let case = Case {
            shape,
            size,
            recipe: Recipe::Counting(values),
        };
        let tape = generate(&case)?;
        cases.push(case);
        // Each other value of a choice is at least one more case.
        let mut spans = tape.choices.iter().map(|choice| choice.domain.span());
        spans.try_fold(most as u128, u128::checked_sub)?;
        // Like an odometer: the last choice that can go up does, and all after it start again.
        let Some(last) = tape
            .choices
            .iter()
            .rposition(|choice| choice.value < choice.domain.hi)
        else {
            return Some(cases);
        };
        values = tape.values();
        values.truncate(last + 1);
        values[last] += 1;
    }
    None
}
