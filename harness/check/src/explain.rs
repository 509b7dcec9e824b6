//! Running the smallest case once more, to show what its contenders print and where one panics.

use std::time::Duration;

use protocol::{Limits, Stop, Verdict};
use results::Printed;

use crate::check::Check;
use crate::counterexample::Counterexample;

/// So many of those that have not failed on the case are run too.
const MOST_OTHERS: usize = 4;

/// One that runs out has printed enough after this long, and no other is waited for much longer.
const RUNNING_OUT: Duration = Duration::from_millis(100);
const LONGEST_CALL: Duration = Duration::from_secs(1);

/// What each has printed on a failure's case, and the backtrace of the one that failed.
pub(crate) fn explain(
    check: &mut Check,
    suspect: usize,
    found: &Counterexample,
) -> Result<(Vec<Printed>, Option<String>), Stop> {
    let (problem, verdict) = (check.problem.clone(), found.failure.verdict);
    let is_at_ease = |it: usize| {
        let contender = &problem.contenders[it];
        it != suspect && found.case.size <= contender.max_size.min(contender.may_run_out_above)
    };
    let others = found.standard.into_iter().chain(check.state.safe_to_call());
    let mut all = vec![suspect];
    for other in others.filter(|&it| is_at_ease(it)) {
        all.extend((!all.contains(&other) && all.len() <= MOST_OTHERS).then_some(other));
    }
    let (mut printed, mut backtrace) = (Vec::new(), None);
    for contender in all {
        let time = if verdict.ran_out() {
            RUNNING_OUT
        } else {
            LONGEST_CALL
        };
        let time = time.min(problem.limits.time);
        check.runner.set_limits(Limits {
            time,
            ..problem.limits
        });
        let traces = check.settings.backtraces && contender == suspect && verdict == Verdict::Panic;
        let shown = check.runner.show(&found.case, contender, traces)?;
        backtrace = backtrace.or(shown.backtrace);
        printed.extend((!shown.printed.is_empty()).then(|| Printed {
            contender: problem.contenders[contender].name.clone(),
            text: shown.printed,
        }));
    }
    check.runner.set_limits(problem.limits);
    Ok((printed, backtrace))
}
