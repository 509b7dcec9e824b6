//! Evidence for what a check let pass: a small example of each known difference, and the inputs of
//! the largest errors.

use protocol::{Case, Stop, text};
use results::{AllowedExample, MaxError};

use crate::check::Check;
use crate::difference::Difference;
use crate::minimize::Minimizer;
use crate::queries;

/// The most characters that are shown of the input of an error.
const LONGEST_INPUT: usize = 200;

/// Finds the evidence for whatever has none yet, or has outgrown its own.
pub(crate) fn illustrate_deviations(check: &mut Check) -> Result<(), Stop> {
    let allowed = check.state.deviations.allowed.iter();
    let new = allowed.filter(|(key, _)| !check.state.examples.contains_key(key));
    for (key, case) in Vec::from_iter(new.map(|(&key, (_, case))| (key, case.clone()))) {
        let example = example(check, key, case)?;
        check.state.examples.insert(key, example);
    }
    for (contender, errors) in check.state.deviations.errors.clone() {
        let known = check.state.contenders[contender]
            .max_error
            .take()
            .unwrap_or_default();
        let mut inputs = known.inputs;
        let before = [known.absolute, known.relative, known.ulps];
        for (place, (error, case)) in errors
            .iter()
            .enumerate()
            .filter(|(it, (error, _))| *error > before[*it])
        {
            let same =
                (0..place).find(|&it| errors[it].1 == *case && errors[it].0 > 0.0 && *error > 0.0);
            inputs[place] = match same {
                Some(same) => inputs[same].clone(),
                None => queries::input(&mut *check.runner, case)?
                    .map(|it| text::abridge(&it.text, LONGEST_INPUT)),
            };
        }
        let [absolute, relative, ulps] = errors.map(|(error, _)| error);
        check.state.contenders[contender].max_error = Some(MaxError {
            absolute,
            relative,
            ulps,
            up_to: check.state.deviations.errors_up_to[&contender],
            inputs,
        });
    }
    Ok(())
}

/// The smallest case like `case` on which a contender differs as an `allow` says.
fn example(
    check: &mut Check,
    (contender, allow): (usize, usize),
    case: Case,
) -> Result<Option<AllowedExample>, Stop> {
    let takes = |&it: &usize| case.size <= check.problem.contenders[it].max_size;
    let before = check
        .state
        .safe_to_call()
        .into_iter()
        .filter(|&it| it < contender)
        .filter(takes);
    let mut standard = None;
    for other in before {
        if queries::output(&mut *check.runner, &case, other)?.is_some() {
            standard = Some(other);
            break;
        }
    }
    let Some(standard) = standard else {
        return Ok(None);
    };
    let case = Minimizer::smallest_allowed(
        &check.problem,
        &mut *check.runner,
        [standard, contender],
        allow,
        case,
    )?;
    let runner = &mut *check.runner;
    let mut text = |who| queries::timed_output(runner, &case, who);
    let (Some(expected), Some(got)) = (text(standard)?, text(contender)?) else {
        return Ok(None);
    };
    let Difference { expected, got, .. } = Difference::new(&expected, &got, text::LONGEST_TIMED);
    Ok(queries::input(runner, &case)?.map(|input| AllowedExample {
        input: text::brief(&input.text),
        expected,
        got,
    }))
}
