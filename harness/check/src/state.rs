//! What a check has found so far.

use std::collections::BTreeMap;
use std::time::Duration;

use protocol::{Case, Description, Deviations, Listing, Participant, Party, Tally};
use results::{
    Allowed, AllowedExample, CaseReport, Checked, ContenderCheck, Exhaustive, FailureReport, Fault,
    Limit, MaxError, Role, Verdict, Worst,
};
use wording::cases;

use super::counterexample::Counterexample;
use super::log::Log;
use super::settings::Settings;
use super::token::ReplayToken;

#[derive(Default)]
pub(super) struct CheckState {
    /// For each of the problem's contenders.
    pub contenders: Vec<ContenderState>,
    /// The shapes that a fault made useless.
    pub abandoned: Vec<usize>,
    pub cases: u64,
    /// Those that have passed.
    pub log: Log,
    /// What has been saved, each with its verdict and its file.
    pub saved: Vec<((ReplayToken, Verdict), String)>,
    pub exhaustive: Vec<Exhaustive>,
    pub is_finished: bool,
    /// Whether its one contender has nothing to be compared with, and is only to be timed.
    pub is_alone: bool,
    /// Whether the contenders outside the filter were needed for something to compare with.
    pub uses_reserves: bool,
    /// Whether some contender needs to reserve more memory than it may use.
    pub allows_reserving: bool,
    /// See [`Batch::output_kinds`](protocol::Batch::output_kinds).
    pub output_kinds: Vec<String>,
    pub deviations: Deviations,
    /// For each known difference in those that has been looked into.
    pub examples: BTreeMap<(usize, usize), Option<AllowedExample>>,
    /// The shapes that are files which their parser declines.
    pub declined_files: Vec<usize>,
    pub warnings: Vec<String>,
    faults: Vec<Fault>,
    notes: Vec<String>,
    /// Whether a filter leaves some shapes out.
    lacks_shapes: bool,
}

pub(super) struct ContenderState {
    role: Role,
    /// If not, a filter left it out, and it is reported only if it fails.
    takes_part: bool,
    pub tally: Tally,
    pub failure: Option<(Verdict, FailureReport)>,
    /// What that failure was made from, if it was shrunk.
    pub counterexample: Option<Counterexample>,
    /// The case of each failure, shrunk or not.
    pub failed_on: Vec<Case>,
    pub other_failures: Vec<(Verdict, FailureReport)>,
    pub max_error: Option<MaxError>,
    pub worst: Option<Worst>,
    /// By shape: the size at which it ran out, and of what.
    pub limits: BTreeMap<usize, (usize, Verdict)>,
    /// By shape: the largest size at which it was compared.
    pub reach: BTreeMap<usize, usize>,
    /// The smallest size from which it was too slow for all of its cases.
    pub slow_from: Option<usize>,
}

impl CheckState {
    pub fn new(problem: &Description, settings: &Settings) -> Self {
        let lacks_shapes = settings.shapes_of(problem).len() < problem.shapes.len();
        let is_wanted = |index: usize, role: Role| match role {
            Role::Reference => true,
            // Its mistake may show only in a shape that is left out.
            Role::KnownWrong if lacks_shapes => false,
            _ => (settings.contenders.as_ref()).is_none_or(|wanted| wanted.contains(&index)),
        };
        let state = |(index, contender): (usize, &Listing)| ContenderState {
            role: contender.role,
            takes_part: is_wanted(index, contender.role),
            tally: Tally::default(),
            failure: None,
            counterexample: None,
            failed_on: Vec::new(),
            other_failures: Vec::new(),
            max_error: None,
            worst: None,
            limits: BTreeMap::new(),
            reach: BTreeMap::new(),
            slow_from: None,
        };
        let mut contenders: Vec<_> = problem.contenders.iter().enumerate().map(state).collect();
        // A filter must not leave a contender with nothing to be compared with.
        let is_rival = |it: &&ContenderState| it.takes_part && it.role != Role::KnownWrong;
        let is_alone = contenders.iter().filter(is_rival).count() < 2;
        if let Some(rival) = (contenders.iter_mut()).find(|it| it.role.is_real() && !it.takes_part)
        {
            rival.takes_part = problem.compares() && is_alone;
        }
        Self {
            contenders,
            lacks_shapes,
            ..Self::default()
        }
    }

    /// Those that still have a part to play in `shape`, each with `time` for its calls.
    pub fn participants(&self, shape: usize, time: Duration) -> Vec<Participant> {
        let mut participants = self.taking_part(shape);
        participants.iter_mut().for_each(|it| it.time = time);
        self.remove_failed(&mut participants);
        participants
    }

    /// All that a filter left in, whether or not they have failed.
    pub fn taking_part(&self, shape: usize) -> Vec<Participant> {
        self.select(shape, |it| {
            it.takes_part || (self.uses_reserves && it.role.is_real())
        })
    }

    /// The real contenders that a filter left out.
    pub fn reserves(&self, shape: usize) -> Vec<Participant> {
        self.select(shape, |it| !it.takes_part && it.role.is_real())
    }

    fn select(
        &self,
        shape: usize,
        is_wanted: impl Fn(&ContenderState) -> bool,
    ) -> Vec<Participant> {
        let participant = |(contender, it): (usize, &ContenderState)| Participant {
            ran_out_at: it.limits.get(&shape).map_or(usize::MAX, |limit| limit.0),
            ..Participant::new(contender)
        };
        let all = self.contenders.iter().enumerate();
        all.filter(|(_, it)| is_wanted(it))
            .map(participant)
            .collect()
    }

    /// A reference that only panics stays, exempt, so that its rivals can be judged on the other
    /// cases. So does one whose role outlasts any failure.
    pub fn remove_failed(&self, participants: &mut Vec<Participant>) {
        participants.retain_mut(|it| {
            let ContenderState { role, failure, .. } = &self.contenders[it.contender];
            it.is_exempt = failure.as_ref().is_some_and(|&(verdict, _)| {
                role.outlasts_failure() || (*role, verdict) == (Role::Reference, Verdict::Panic)
            });
            it.is_exempt || failure.is_none()
        });
    }

    /// The real contenders that have not crashed, hung or flaked.
    pub fn safe_to_call(&self) -> Vec<usize> {
        let safe = self.select(0, |it| {
            let is_safe = matches!(it.failure, None | Some((Verdict::WrongAnswer, _)));
            it.takes_part && it.role.is_real() && is_safe
        });
        safe.iter().map(|it| it.contender).collect()
    }

    /// Whether a contender can be called on a case without running out, as far as is known.
    pub fn can_take(&self, problem: &Description, contender: usize, case: &Case) -> bool {
        let (own, limits) = (
            &problem.contenders[contender],
            &self.contenders[contender].limits,
        );
        case.size <= own.max_size.min(own.may_run_out_above)
            && limits
                .get(&case.shape)
                .is_none_or(|limit| case.size < limit.0)
    }

    /// How many failures, limits and faults have been found.
    pub fn setbacks(&self) -> usize {
        let of = |it: &ContenderState| usize::from(it.failure.is_some()) + it.limits.len();
        self.contenders.iter().map(of).sum::<usize>() + self.faults.len()
    }

    pub fn has_failed(&self, contender: usize) -> bool {
        self.contenders[contender].failure.is_some()
    }

    /// As far as it bears on later stages: a failure that it outlasts does not count.
    pub fn verdict(&self, contender: usize) -> Verdict {
        let it = &self.contenders[contender];
        match it.failure {
            Some((verdict, _)) if !it.role.outlasts_failure() => verdict,
            _ if self.is_whole() && it.tally.compared > 0 => Verdict::Agrees,
            _ if self.is_whole() && self.is_alone => Verdict::Unverified,
            _ => Verdict::Skipped,
        }
    }

    /// Half a check is no ground for "agrees".
    fn is_whole(&self) -> bool {
        self.is_finished && self.abandoned.is_empty()
    }

    /// Takes note that a contender ran out on `case`, without that being a failure.
    pub fn limit(&mut self, contender: usize, case: &Case, verdict: Verdict) {
        let limits = &mut self.contenders[contender].limits;
        if limits
            .get(&case.shape)
            .is_none_or(|limit| limit.0 > case.size)
        {
            limits.insert(case.shape, (case.size, verdict));
        }
    }

    pub fn fault(&mut self, message: String, case: Option<CaseReport>) {
        self.fault_of(Party::Harness, message, case);
    }

    pub fn fault_of(&mut self, party: Party, message: String, case: Option<CaseReport>) {
        if self.faults.iter().all(|fault| fault.message != message) {
            self.faults.push(Fault {
                message,
                case,
                is_incomparable: party == Party::Runner,
            });
        }
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn checked(&self, problem: &Description) -> Checked {
        let (mut contenders, mut notes) = (Vec::new(), self.notes.clone());
        let was_anyone_compared =
            (self.contenders.iter()).any(|it| it.takes_part && it.tally.compared > 0);
        let all = self.contenders.iter().enumerate();
        for (index, it) in all.filter(|(_, it)| it.takes_part || it.failure.is_some()) {
            let (name, tally) = (problem.contenders[index].name.clone(), it.tally);
            let has_declined_all = tally.declined > 0
                && tally.compared + tally.alone + tally.sat_out == 0
                && it.failure.is_none()
                && it.limits.is_empty();
            // It may be meant for the shapes that are left out.
            if has_declined_all && self.lacks_shapes && self.is_whole() && was_anyone_compared {
                notes.push(format!(
                    "`{name}` declines every input that the filter leaves, and took no part."
                ));
                continue;
            }
            notes.extend(it.slow_from.map(|size| {
                format!("`{name}` is slow, and was given fewer cases from size {size} on.")
            }));
            if tally.alone.min(tally.compared) > 0
                && it.role == Role::Contender
                && it.failure.is_none()
            {
                let cases = cases(tally.alone);
                notes.push(format!(
                    "On {cases} there was nothing to compare `{name}` with."
                ));
            }
            let limit = |(&shape, &(size, verdict)): (&usize, _)| Limit {
                shape: problem.shapes[shape].name.clone(),
                size,
                verdict,
            };
            contenders.push(ContenderCheck {
                name,
                role: it.role,
                verdict: it.failure.as_ref().map_or(self.verdict(index), |it| it.0),
                cases_compared: tally.compared,
                cases_skipped: tally.declined + tally.sat_out,
                cases_too_slow: Some(tally.sat_out).filter(|&it| 9 * it > tally.compared),
                failure: it.failure.clone().map(|(_, failure)| failure),
                limits: it.limits.iter().map(limit).collect(),
                other_failures: it.other_failures.clone(),
                allowed: self.allowed(problem, index),
                max_error: it.max_error.clone().filter(|_| it.failure.is_none()),
                worst: it.worst.clone().filter(|_| it.failure.is_none()),
            });
        }
        Checked {
            contenders,
            cases: self.cases,
            stack_limit_bytes: Some(problem.limits.stack_bytes as u64),
            exhaustive: self.exhaustive.clone(),
            faults: self.faults.clone(),
            notes,
            declined_files: (self
                .declined_files
                .iter()
                .map(|&it| problem.shapes[it].name.clone()))
            .collect(),
            warnings: [
                self.warnings.clone(),
                self.unmatched_allows(problem),
                self.sweeping_allows(problem),
            ]
            .concat(),
        }
    }

    fn allowed(&self, problem: &Description, contender: usize) -> Vec<Allowed> {
        let allowed = |(allow, name): (usize, &String)| Allowed {
            name: name.clone(),
            cases: self
                .deviations
                .allowed
                .get(&(contender, allow))
                .map_or(0, |it| it.0),
            example: self.examples.get(&(contender, allow)).cloned().flatten(),
        };
        let allows = problem.allows.iter().enumerate();
        allows
            .filter(|_| self.contenders[contender].role == Role::Contender)
            .map(allowed)
            .collect()
    }

    /// Tells the reader of something that should make them doubt a green result, once.
    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// A warning for each contender that passed nearly every case by a known difference.
    fn sweeping_allows(&self, problem: &Description) -> Vec<String> {
        let warning = |(index, it): (usize, &ContenderState)| {
            let allowed: u64 = self.allowed(problem, index).iter().map(|it| it.cases).sum();
            (it.failure.is_none() && allowed > 0 && 20 * allowed >= 19 * it.tally.compared).then(|| format!(
                "`{}` passed {allowed} of {} only by a known difference, so agreement shows little. Narrow its `allow`.",
                problem.contenders[index].name,
                cases(it.tally.compared)
            ))
        };
        self.contenders
            .iter()
            .enumerate()
            .filter_map(warning)
            .collect()
    }

    /// A warning for each `allow` that covered no case, if everyone has met all of them.
    fn unmatched_allows(&self, problem: &Description) -> Vec<String> {
        let is_done =
            |it: &ContenderState| !it.role.is_real() || (it.takes_part && it.failure.is_none());
        let is_telling =
            self.is_whole() && !self.lacks_shapes && self.contenders.iter().all(is_done);
        let has_matched = |allow| self.deviations.allowed.keys().any(|it| it.1 == allow);
        let unmatched =
            (problem.allows.iter().enumerate()).filter(|&(it, _)| is_telling && !has_matched(it));
        let warning = |(_, name): (_, &String)| {
            format!(
                "The known difference `{name}` never matched. Remove its `allow`, or add a shape that shows it."
            )
        };
        unmatched.map(warning).collect()
    }
}
