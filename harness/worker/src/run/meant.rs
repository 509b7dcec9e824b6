//! Whether the problem lets an answer differ from that of another build.

use protocol::{Carried, Case, Digest, Party, Ruling, Stop, text};

use super::InProcess;
use crate::problem::Value;

impl InProcess {
    pub(super) fn carried(
        &mut self,
        case: &Case,
        contender: usize,
    ) -> Result<Option<Carried>, Stop> {
        self.load(case, 0)?;
        let output = self.call(contender)?.output;
        let carry = || {
            let output = self.output(output?);
            Some((
                (self.problem.transfer?.write)(output)?,
                self.whole_digest(output)?,
            ))
        };
        self.activity.guard(Party::Describer, carry)
    }

    /// That on a contender's answer to a case, given the one from `before`.
    pub(super) fn ruling(
        &mut self,
        case: &Case,
        contender: usize,
        before: Option<Carried>,
    ) -> Result<Ruling, Stop> {
        self.load(case, 0)?;
        let after = before.as_ref().map(|_| self.call(contender)).transpose()?;
        let (problem, input) = (&self.problem, (&self.inputs[0]).into());
        let rule = || {
            if let Some((name, _)) = problem.changes.iter().find(|it| (it.1)(input)) {
                return Some(Ruling::Allowed(name.clone()));
            }
            let ((bytes, printed), after) = (before?, self.output(after?.output?));
            // The type may have changed, and still be read from those bytes.
            let before = (problem.transfer?.read)(&bytes)
                .filter(|it| self.whole_digest(it) == Some(printed))?;
            if problem.has_own_comparison() && problem.agree(&before, after) {
                return Some(Ruling::Same);
            }
            let allow = problem.allow_for(input, (&before).into(), after.into());
            Some(allow.map_or(Ruling::Different, |it| {
                Ruling::Allowed(problem.allows[it].clone())
            }))
        };
        Ok((self.activity.guard(Party::Comparison, rule)?).unwrap_or(Ruling::Open))
    }

    fn whole_digest(&self, output: &Value) -> Option<Digest> {
        Digest::of(
            output,
            text::Extent::new(usize::MAX, self.problem.limits),
            false,
        )
    }
}
