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
            let resource = match verdict {
                Verdict::StackOverflow => "stack",
                Verdict::OutOfMemory => "memory",
                _ => "time",
            };
            let places = grouped(places).into_iter();
            let places =
                places.map(|(size, shapes)| say!("at size ", count(size), " on ", names(&shapes)));
            let run = by_number(who.len(), " runs out of ", " run out of ");
            say!(
                list(who.iter().map(|who| name(who))),
                run,
                resource,
                " ",
                list(places),
                "."
            )
        })
        .collect()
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
