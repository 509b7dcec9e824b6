//! Checking a contender that keeps state between its calls on an input.

use protocol::{Expected, Failure, Party, Stop, Verdict, text};

use super::InProcess;
use crate::problem::{States, Value};

/// It is called so many more times with the same state.
const LATER_CALLS: usize = 2;

impl InProcess {
    /// A contender's output for the loaded input. If it has a set-up, that is the first of several
    /// calls, or else one that the checker refuses. Calls that disagree are a failure.
    pub(super) fn output_of(&self, contender: usize) -> Result<Value, Stop> {
        let (problem, input, party) = (&self.problem, &self.inputs[0], Party::Contender(contender));
        let own = &problem.functions[contender];
        if !problem.contenders[contender].has_setup {
            return self.activity.guard(party, || own.call(input));
        }
        let mut states = States::default();
        self.activity
            .guard(party, || own.set_up(&mut states, input))?;
        let mut call = || {
            self.activity
                .guard(party, || own.call_with(&mut states, input))
        };
        let (first, mut refused) = (call()?, None);
        for _ in 0..LATER_CALLS {
            let later = call()?;
            // A first output that differs even from itself is found out when it meets the others.
            let is_stale = || {
                problem.compares()
                    && !problem.agree(&first, &later)
                    && problem.agree(&first, &first)
            };
            if self.activity.guard(Party::Comparison, is_stale)? {
                let extent = text::Extent::new(text::LONGEST_TIMED, problem.limits);
                let texts = || [&first, &later].map(|it| text::start(it, extent).0);
                let [expected, detail] = self.activity.guard(Party::Describer, texts)?;
                return Err(Stop::from(Failure {
                    detail,
                    expected: Some(Expected::Output(contender, expected)),
                    ..self.activity.failure(party, Verdict::WrongAnswer, "")
                }));
            }
            let is_refused = || {
                problem
                    .checker
                    .as_ref()
                    .is_some_and(|it| it(input.into(), (&later).into()).is_err())
            };
            if self.activity.guard(Party::Checker(contender), is_refused)? {
                refused = Some(later);
                break;
            }
        }
        self.activity.guard(party, || drop(states))?;
        Ok(refused.unwrap_or(first))
    }
}
