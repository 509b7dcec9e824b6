//! Reasons why a check that passes may mean little.
//!
//! One output throughout counts above size 0, as do outputs that are all an `Err`. A shape varies
//! if the same choices give another `Debug` text, at a small size or at the largest, or other
//! outputs where every case was tried. Warnings of equal outputs, of a reference that declines and
//! of an unused `allow` are given only if nothing failed, and the last only without a filter.

use std::ops::RangeInclusive;
use std::time::Duration;

use protocol::{Case, Recipe, Stop, catch, text};
use wording::cases;

use crate::check::Check;
use crate::plan::Plan;

/// A shape makes this many inputs twice, to see whether it varies, or as many as fit in this time.
const STEADY_CASES: usize = 16;
const STEADY_TIME: Duration = Duration::from_millis(50);

/// Fewer cases than this may have one output by chance.
pub(crate) const MANY_CASES: u64 = 16;

/// The most characters of an output that a warning shows.
const LONGEST_SHOWN: usize = 60;

/// Outputs that say nothing, however few the cases.
const BLANK: [&str; 5] = ["None", "Err", "[]", "{}", "\"\""];

/// An output, for the middle of a sentence.
pub(crate) fn shown(output: &str) -> String {
    format!(
        "`{}`",
        text::abridge(output, LONGEST_SHOWN).replace('`', "'")
    )
}

/// Warns, and says so, if a shape gives two inputs for the same choices at some of `sizes`.
pub(crate) fn warn_if_it_varies(
    check: &mut Check,
    shape: usize,
    sizes: RangeInclusive<usize>,
) -> Result<bool, Stop> {
    check.runner.set_limits(check.problem.limits);
    let (mut start, mut made) = (None, Vec::new());
    // A generator that fails here is blamed when a random case makes it fail again.
    for (seed, size) in (0..STEADY_CASES).zip(sizes.rev().cycle()) {
        let case = Case::new(shape, size, Recipe::Uniform(seed as u64));
        let Ok(Some(fingerprint)) = catch(check.runner.fingerprint(&case))? else {
            break;
        };
        made.push((case, fingerprint));
        // Timed from the first, which may have waited for a process to start.
        let now = check.runner.now();
        if now - *start.get_or_insert(now) > STEADY_TIME {
            break;
        }
    }
    // It may have a generator of its own that each process seeds once.
    check.runner.restart();
    // Backwards, or one that counts its calls would give the same again.
    for (case, first) in made.into_iter().rev() {
        if matches!(catch(check.runner.fingerprint(&case))?, Ok(Some(again)) if again != first) {
            warn_of_varying(check, shape);
            return Ok(true);
        }
    }
    Ok(false)
}

/// The same for a `Debug` that hides what varies, on a case on which the contenders agreed.
pub(crate) fn warn_if_outputs_vary(check: &mut Check, case: Case) -> Result<bool, Stop> {
    let (shape, cases) = (case.shape, vec![case; STEADY_CASES / 2]);
    let varies =
        check.problem.compares() && !catch(have_one_output(check, &cases))?.unwrap_or(true);
    if varies {
        warn_of_varying(check, shape);
    }
    Ok(varies)
}

fn warn_of_varying(check: &mut Check, shape: usize) {
    check.state.warn(format!(
        "Shape `{}` varies without drawing, so its failures cannot be shrunk or replayed. Take all of its randomness from `Draw`.",
        check.problem.shapes[shape].name
    ));
}

/// The same at the largest size that a shape has been checked at.
pub(crate) fn warn_if_it_varies_when_large(check: &mut Check, plan: &Plan) -> Result<(), Stop> {
    let (shape, largest) = (plan.shape, *plan.sizes.end());
    if check.problem.shapes[shape].is_drawn()
        && !check.state.abandoned.contains(&shape)
        && warn_if_it_varies(check, shape, largest..=largest)?
    {
        let name = &check.problem.shapes[shape].name;
        check.state.exhaustive.retain(|it| it.shape != *name);
    }
    Ok(())
}

/// Warns if agreement was had for nothing. `samples` are some of the cases that passed.
pub(crate) fn warn_if_vacuous(check: &mut Check, samples: &[Case]) -> Result<(), Stop> {
    let (reference, tally) = (
        &check.problem.contenders[0],
        check.state.contenders[0].tally,
    );
    let offered = tally.declined + tally.compared + tally.alone + tally.sat_out;
    if check.problem.is_reference(0) && check.problem.compares() && 2 * tally.declined > offered {
        check.state.warn(format!(
            "The reference `{}` declined {} of {}, so it vouches for little. Give the problem shapes and sizes that it accepts.",
            reference.name,
            tally.declined,
            cases(offered)
        ));
    }
    let [kind] = &check.state.output_kinds.clone()[..] else {
        return Ok(());
    };
    let is_telling = check.state.cases >= MANY_CASES || BLANK.contains(&&**kind);
    if is_telling && (kind == "Err" || catch(have_one_output(check, samples))?.unwrap_or(false)) {
        let what = match &**kind {
            "Err" => "an `Err`".to_owned(),
            kind => format!("the same, {}", shown(kind)),
        };
        let advice = check.problem.advice(
            "Add a shape whose inputs get other answers.",
            "Use inputs that get other answers.",
        );
        check.state.warn(format!(
            "Every output was {what}, so agreement shows little. {advice}"
        ));
    }
    Ok(())
}

/// Whether `cases` give outputs that compare as equal. Unequal ones may well print alike.
fn have_one_output(check: &mut Check, cases: &[Case]) -> Result<bool, Stop> {
    let (safe, mut first) = (check.state.safe_to_call(), None);
    check.runner.set_limits(check.problem.limits);
    check.runner.drop_outputs(0)?;
    for case in cases.iter().filter(|case| case.size > 0) {
        let takes = |&&it: &&usize| case.size <= check.problem.contenders[it].max_size;
        let Some(&contender) = safe.iter().find(takes) else {
            continue;
        };
        check.runner.reload(case)?;
        if let Some(output) = check.runner.call(contender)?.output {
            let first = *first.get_or_insert(output);
            if first != output && !check.runner.agree(first, output)? {
                return Ok(false);
            }
            check.runner.drop_outputs(1)?;
        }
    }
    Ok(true)
}
