//! Finding a comparison that accepts anything, such as a `zip` that ignores lengths.
//!
//! The sign of one is a single output that would pass on every case, though the expected outputs differ.
//! One case on which it would fail clears the comparison, so a predicate that is rarely true passes.

use std::time::Duration;

use protocol::{Answerer, Case, Digest, Question, Runner, Stop, Universal, catch};
use wording::cases;

use crate::check::Check;
use crate::log::spread;
use crate::plan::CHEAP_SIZE;
use crate::stages::warnings::{MANY_CASES, shown};

/// The outputs of so many cases are tried as that one, first on so many others.
const CANDIDATES: usize = 6;
const FIRST_TRIED: usize = 32;

const SMALLER_TOLERANCE: &str = "Make the tolerance smaller than the outputs.";

/// If it accepts anything, that is a fault, and leaves nobody to rank on `shapes`.
pub(crate) fn test_the_comparison(check: &mut Check, shapes: &[usize]) -> Result<(), Stop> {
    // A checker judges each output by itself.
    if check.problem.has_checker {
        return Ok(());
    }
    let cause = match tolerance_above_every_output(check)? {
        None => output_that_always_passes(check)?,
        cause => cause,
    };
    if let Some(cause) = cause {
        let message = "the comparison of outputs accepts anything, so agreement shows nothing";
        check.state.fault(format!("{message}: {cause}"), None);
        check.state.abandoned.extend(shapes);
    }
    Ok(())
}

/// Outputs of unlike lengths never agree, and yet zeros of the right length may pass for each.
fn tolerance_above_every_output(check: &mut Check) -> Result<Option<String>, Stop> {
    let (Some(tolerance), mut largest) = (check.problem.tolerance, 0.0_f64) else {
        return Ok(None);
    };
    check.runner.set_limits(check.problem.limits);
    for count in [FIRST_TRIED, usize::MAX] {
        let question = |(case, contender)| Question {
            case,
            contenders: vec![contender],
        };
        let questions = Vec::from_iter(expected(check, count).into_iter().map(question));
        let answers =
            catch(check.runner.answers_afresh(&questions, Duration::MAX))?.unwrap_or_default();
        let floats = answers
            .iter()
            .flatten()
            .flatten()
            .flat_map(Digest::float_values);
        largest = floats.fold(largest, |most, it| most.max(it.abs()));
        if answers.len() < questions.len() || !tolerance.admits([largest, 0.0]) {
            return Ok(None);
        }
    }
    Ok((largest > 0.0).then(|| {
        format!("no expected float is further from 0 than {largest:e}, so zeros would pass on every case. {SMALLER_TOLERANCE}")
    }))
}

fn output_that_always_passes(check: &mut Check) -> Result<Option<String>, Stop> {
    // Outputs that are all alike get a warning, and a few cases may have one answer by chance.
    let found = (check.state.output_kinds.len() != 1)
        .then(|| universal_output(check))
        .transpose()?;
    let Some(found) = (found.flatten()).filter(|it| it.cases >= MANY_CASES || it.are_told_apart)
    else {
        return Ok(None);
    };
    let advice = match check.problem.tolerance {
        Some(_) => SMALLER_TOLERANCE,
        None => {
            "Compare all that counts: a `zip`, for one, ignores lengths. If those are one answer, add a shape whose inputs get others."
        }
    };
    let [one, first, second] =
        [&found.text, &found.unlike[0], &found.unlike[1]].map(|it| shown(it));
    let all = cases(found.cases);
    Ok(Some(format!(
        "the one output {one} would pass on all {all}, both where {first} is expected and where {second} is. {advice}"
    )))
}

/// A case with each contender that is sound and can take it, the reference first.
fn answerers<'a>(check: &'a Check, case: &'a Case) -> impl Iterator<Item = Answerer> + 'a {
    let is_sound =
        |&it: &usize| !check.state.has_failed(it) && check.state.can_take(&check.problem, it, case);
    (check.state.safe_to_call().into_iter().filter(is_sound)).map(|it| (case.clone(), it))
}

/// Up to `count` of the cases that have passed, each with the first of those.
fn expected(check: &Check, count: usize) -> Vec<Answerer> {
    let some = spread(&check.state.log.sample, count);
    some.filter_map(|it| answerers(check, it).next()).collect()
}

fn universal_output(check: &mut Check) -> Result<Option<Universal>, Stop> {
    let all = &check.state.log.sample;
    let Some(smallest) = all.iter().map(|it| it.size).min() else {
        return Ok(None);
    };
    let small = Vec::from_iter(all.iter().filter(|it| it.size <= smallest + CHEAP_SIZE));
    let mut sources = Vec::from_iter(spread(&small, CANDIDATES).chain(small.last()).copied());
    sources.extend(small.iter().find(|it| it.size == smallest));
    sources.sort_by_key(|it| it.size);
    let candidates = Vec::from_iter(sources.into_iter().flat_map(|it| answerers(check, it)));

    check.runner.set_limits(check.problem.limits);
    let find = |expected: Vec<Answerer>, runner: &mut dyn Runner| {
        // Whatever fails here has passed on its own case, so that is no verdict on anybody.
        catch(runner.universal_output(&candidates, &expected)).map(Result::ok)
    };
    let is_exact = check.problem.compares_exactly();
    // Under `==` it is not worth running every case again just because nearly all outputs are the same.
    if is_exact
        && find(expected(check, FIRST_TRIED), &mut *check.runner)?
            .flatten()
            .is_none()
    {
        return Ok(None);
    }
    Ok(find(expected(check, usize::MAX), &mut *check.runner)?.flatten())
}
