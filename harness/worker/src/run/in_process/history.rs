//! What a contender has met before an input: the earlier inputs of its case, and its scratch state.

use protocol::{Case, Party, Stop, Verdict, catch};

use super::InProcess;
use crate::problem::Scratch;

impl InProcess {
    pub(in crate::run) fn keep_earlier_of(&mut self, case: &Case) {
        self.earlier.clone_from(&case.earlier);
        (self.earlier.iter_mut()).for_each(|it| it.placement = case.placement);
    }

    /// If the loaded case has earlier inputs, calls a contender on those, from a new scratch state.
    pub(super) fn meet_earlier(&self, contender: usize) -> Result<(), Stop> {
        if self.earlier.is_empty() {
            return Ok(());
        }
        self.forget_scratch_of(contender)?;
        let (own, party) = (
            &self.problem.functions[contender],
            Party::Contender(contender),
        );
        let max_size = self.problem.contenders[contender].max_size;
        for case in self.earlier.iter().filter(|it| it.size <= max_size) {
            if let Some((input, _)) = self.generate(case)?
                && self.accepts(contender, &input)?
                && let Err(failure) = catch(self.activity.guard(party, || drop(own.call(&input))))?
                // A panic on that input is the failure of another case.
                && failure.verdict != Verdict::Panic
            {
                return Err(failure.into());
            }
        }
        Ok(())
    }

    pub(super) fn forget_scratch(&self) -> Result<(), Stop> {
        (0..self.problem.contenders.len()).try_for_each(|it| self.forget_scratch_of(it))
    }

    fn forget_scratch_of(&self, contender: usize) -> Result<(), Stop> {
        let forget = |it: &_| {
            self.activity
                .guard(Party::Contender(contender), || Scratch::forget(it))
        };
        self.problem.functions[contender]
            .scratch
            .as_deref()
            .map_or(Ok(()), forget)
    }
}
