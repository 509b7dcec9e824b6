//! Looking into a fuzzer's case, in the fuzzer's own process.

use std::fs;

use protocol::{Case, Failure, Participant, Party, Stop};
use wording::Account;

use super::{Check, Origin};

impl Check {
    /// The account of a case on which a `failure` was seen. It is shrunk and saved.
    pub fn fuzzed(&mut self, case: Case, failure: Failure) -> Option<String> {
        (self.look_into_fuzzed(case, failure)).expect("nothing stops a runner in this process");
        self.account_of_failures()
    }

    fn look_into_fuzzed(&mut self, case: Case, failure: Failure) -> Result<(), Stop> {
        let mut participants = self.unlimited_at(case.size);
        let found = self.judge_again(failure, &[case], &participants)?;
        let first = &found[0];
        // Nothing survives a crash in this process, so save the case before shrinking risks one.
        let unshrunk = match first.failure.party {
            Party::Contender(contender) => self.save(contender, &mut first.clone())?,
            _ => None,
        };
        self.deal_with_all(found, &Origin::Fuzzed, [&mut participants, &mut Vec::new()])?;
        let failures = (self.state.contenders.iter()).filter_map(|it| it.failure.as_ref());
        let shrunk = Vec::from_iter(failures.filter_map(|(_, failure)| failure.saved.as_ref()));
        if let Some(unshrunk) = unshrunk.filter(|it| !shrunk.is_empty() && !shrunk.contains(&it)) {
            // If it stays, it is only one more case to replay.
            let _ = fs::remove_file(unshrunk);
        }
        Ok(())
    }

    /// The real contenders that may not run out at this size.
    pub(super) fn unlimited_at(&self, size: usize) -> Vec<Participant> {
        let is_unlimited = |&it: &usize| {
            self.problem.is_real(it) && size <= self.problem.contenders[it].may_run_out_above
        };
        let all = 0..self.problem.contenders.len();
        all.filter(is_unlimited).map(Participant::new).collect()
    }

    /// What has failed, with no word on those that one case has left unjudged.
    pub(super) fn account_of_failures(&self) -> Option<String> {
        let mut checked = self.checked();
        checked.contenders.retain(|it| it.failure.is_some());
        (!checked.passed()).then(|| checked.account(&self.problem.name))
    }
}
