//! Putting a share of the cases that have passed to each contender alone.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use protocol::{Case, Question, Stop};
use results::Role;

use crate::alone;
use crate::cases;
use crate::check::Check;
use crate::log::spread;
use crate::origin::Origin;

/// The share has up to so many cases of each of these ranges of sizes.
const SHARE: [(usize, Range<usize>); 2] = [(1_024, 0..64), (64, 64..1_024)];

/// It also has the largest case of each shape in those, and each fixed input, up to so many in all.
const MOST_OTHERS: usize = 256;

/// Tries a share of the cases that have passed.
pub(crate) fn try_a_share_alone(check: &mut Check) -> Result<(), Stop> {
    let (all, mut share) = (&check.state.log.sample, Vec::new());
    let is_fixed = |case: &Case| check.problem.shapes[case.shape].is_fixed();
    for (count, sizes) in SHARE {
        let some = Vec::from_iter(
            all.iter()
                .filter(|it| sizes.contains(&it.size) && !is_fixed(it)),
        );
        share.extend(spread(&some, count).copied());
    }
    let mut largest = BTreeMap::new();
    for case in all
        .iter()
        .filter(|it| it.size < SHARE[1].1.end || is_fixed(it))
    {
        let known = largest.entry(case.shape).or_insert(case);
        *known = if case.size > known.size { case } else { known };
    }
    share.extend(spread(&Vec::from_iter(largest.into_values()), MOST_OTHERS).copied());
    // In this order a slow contender, which gets through only the first, still meets all sizes.
    let mut share = Vec::from_iter(share.into_iter().enumerate());
    share.sort_by_key(|(place, _)| place.reverse_bits());
    // Of two sizes in a row, the first has the more varied values.
    let last = all.iter().rev().max_by_key(|it| it.size.div_ceil(2));
    let share = Vec::from_iter(share.into_iter().map(|it| it.1).chain(last).cloned());
    try_alone(check, &share, &|_| &Origin::Generated)
}

/// Tries `cases`, which have passed in company.
pub(crate) fn try_alone<'a>(
    check: &mut Check,
    cases: &[Case],
    origin_of: &dyn Fn(&Case) -> &'a Origin,
) -> Result<(), Stop> {
    loop {
        let (problem, state) = (&check.problem, &check.state);
        let is_closure = |it: usize| problem.contenders[it].started.is_none();
        let all = state.participants(0, Duration::MAX).into_iter();
        let mut contenders = Vec::from_iter(all.map(|it| it.contender));
        contenders.retain(|&it| {
            let is_here = is_closure(it) && problem.contenders[it].role != Role::Earlier;
            !state.has_failed(it) && (is_here || problem.is_reference(it))
        });
        if cases.is_empty() || contenders.iter().filter(|&&it| is_closure(it)).count() < 2 {
            return Ok(());
        }
        let question = |case: &Case| {
            let mut contenders = contenders.clone();
            contenders.retain(|&it| {
                state.can_take(problem, it, case) && !state.abandoned.contains(&case.shape)
            });
            let case = case.clone();
            Question { case, contenders }
        };
        let (questions, setbacks) = (Vec::from_iter(cases.iter().map(question)), state.setbacks());
        check.runner.set_limits(problem.limits);
        let found = alone::find(&mut *check.runner, &questions, true)?;
        if let Some(origin) = found.first().map(|it| origin_of(&it.case)) {
            cases::deal_with_all(check, found, origin, [&mut Vec::new(), &mut Vec::new()])?;
        }
        // The others may have mistakes of their own.
        if check.state.setbacks() == setbacks {
            return Ok(());
        }
    }
}
