//! Who ran out of stack, memory or time, in words.

use crate::analysis::ProblemConclusions;
use crate::analysis::figure::count;
use crate::analysis::sentence::{Sentence, by_number, grouped, list, name, names, say};
use crate::results::{Status, Verdict};

pub fn sentences(problem: &ProblemConclusions) -> Vec<Sentence> {
    let limits = problem.field.ranked().flat_map(|contender| {
        let by_verdict = grouped(first_limits(problem, contender));
        by_verdict.into_iter().map(move |limit| (limit, contender))
    });
    (grouped(limits).into_iter())
        .map(|((verdict, places), who)| {
            let run = by_number(who.len(), " runs out of ", " run out of ");
            say!(names(&who), run, verdict.resource(), earliest(places), ".")
        })
        .collect()
}

/// The smallest size with its shapes. The tables have the sizes of the others.
fn earliest(mut places: Vec<(usize, &str)>) -> Sentence {
    places.sort_by_key(|&(size, _)| size);
    let later = places.split_off(places.partition_point(|&(size, _)| size == places[0].0));
    let shapes = |places: &[(usize, &str)]| list(places.iter().map(|(_, shape)| name(shape)));
    let first = say!(" at size ", count(places[0].0), " on ", shapes(&places));
    if later.is_empty() {
        first
    } else {
        say!(first, ", and later on ", shapes(&later))
    }
}

/// On each shape, the smallest size at which it ran out, whether while checked or measured.
fn first_limits<'a>(
    problem: &'a ProblemConclusions,
    contender: &str,
) -> Vec<(Verdict, (usize, &'a str))> {
    let measured = problem.points().filter_map(|point| {
        let row = point
            .row(contender)
            .filter(|row| row.status == Status::RanOut)?;
        Some((
            point.point.shape.as_str(),
            (point.size, row.figures?.ran_out?),
        ))
    });
    let checked = (problem
        .field
        .rivals()
        .filter(|rival| rival.name == contender))
    .flat_map(|rival| &rival.check.limits)
    .map(|limit| (limit.shape.as_str(), (limit.size, limit.verdict)));
    (grouped(measured.chain(checked)).into_iter())
        .filter_map(|(shape, limits)| {
            let (size, verdict) = limits.into_iter().min_by_key(|&(size, _)| size)?;
            Some((verdict, (size, shape)))
        })
        .collect()
}
