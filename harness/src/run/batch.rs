//! Many cases in one request. Nearly all cases pass, and a worker that runs these loops itself
//! spares them every message.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Call, Deviations, Relation, Runner, Stop, catch};
use crate::draw::derive_seed;
use crate::problem::{AnyProblem, Case, Placement, Recipe};
use crate::results::Role;

/// A batch ends when the runner has kept this share of the memory limit. It looks after 1, 2, 4,
/// 8… cases, so a steady leak gets at most twice as far.
const MOST_KEPT: usize = 4;

/// So much of an output's text tells its kind.
const KIND_BYTES: usize = 4 << 10;

/// The terms on which a contender takes part in some cases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Participant {
    pub contender: usize,
    /// It ran out at this size, and skips it and all above.
    pub ran_out_at: usize,
    /// Once its calls have taken this long, it sits out the remaining cases.
    pub time: Duration,
    /// It is there only to be compared with, and its own failures are of no interest.
    pub is_exempt: bool,
}

impl Participant {
    pub fn new(contender: usize) -> Self {
        Self {
            contender,
            ran_out_at: usize::MAX,
            time: Duration::MAX,
            is_exempt: false,
        }
    }

    pub fn takes(&self, problem: &AnyProblem, size: usize) -> bool {
        size < self.ran_out_at && size <= problem.contenders[self.contender].max_size
    }
}

/// What became of one contender's cases.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub compared: u64,
    /// The largest size among those.
    pub up_to: usize,
    /// It answered, with nothing to hold the answer against.
    pub alone: u64,
    pub declined: u64,
    /// Its time was used up.
    pub sat_out: u64,
    pub took: Duration,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.compared += other.compared;
        self.up_to = self.up_to.max(other.up_to);
        self.alone += other.alone;
        self.declined += other.declined;
        self.sat_out += other.sat_out;
        self.took += other.took;
    }
}

/// How far a batch of cases got.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Batch {
    /// How many cases passed.
    pub passed: usize,
    /// The choices that the cases made.
    pub draws: usize,
    /// For each participant, over the cases that passed.
    pub tallies: Vec<Tally>,
    /// The calls of the next case, if it ended the batch and has yet to be judged.
    pub calls: Vec<Call>,
    /// Whether that case's input was seen to change.
    pub has_input_changed: bool,
    /// The starts of up to two outputs that differ, at sizes above 0. All errors count as `Err`.
    pub output_kinds: Vec<String>,
    /// Those of the cases that passed.
    pub deviations: Deviations,
    /// It ended at a case that has no input.
    pub lacks_input: bool,
    /// It ended early, before a leak could make an innocent call run out of memory.
    pub has_kept_memory: bool,
}

impl Batch {
    /// Counts the case whose calls it holds as passed.
    pub fn pass(&mut self, problem: &AnyProblem, size: usize, participants: &[Participant]) {
        let answers = || self.calls.iter().filter(|call| call.output.is_some());
        let real_answers = answers().filter(|call| problem.is_real(call.contender));
        let answers = [answers().count(), real_answers.count()];
        let is_compared = |call: &Call| is_compared(problem, call.contender, answers);
        let mut calls = self.calls.iter().peekable();
        for (participant, tally) in participants.iter().zip(&mut self.tallies) {
            let call = calls.next_if(|call| call.contender == participant.contender);
            tally.took += call.map_or(Duration::ZERO, |call| call.took);
            match call {
                None if problem.contenders[participant.contender].twin_of.is_some() => {}
                None if participant.takes(problem, size) => tally.sat_out += 1,
                Some(call) if call.output.is_some() && is_compared(call) => {
                    (tally.compared, tally.up_to) = (tally.compared + 1, tally.up_to.max(size));
                }
                Some(call) if call.output.is_some() || call.panic.is_some() => tally.alone += 1,
                _ => tally.declined += 1,
            }
        }
        self.calls.clear();
        self.passed += 1;
    }

    /// Adds the cases that passed in a later batch of the same participants.
    pub(super) fn add_passed(&mut self, later: &Self) {
        self.tallies.resize(later.tallies.len(), Tally::default());
        (self.tallies.iter_mut().zip(&later.tallies)).for_each(|(tally, &more)| *tally += more);
        self.deviations.merge(&later.deviations);
        self.passed += later.passed;
        self.draws += later.draws;
        for kind in &later.output_kinds {
            if !self.output_kinds.contains(kind) {
                self.output_kinds.push(kind.clone());
            }
        }
    }

    /// The places in its tallies of those that were compared, and never too slow.
    pub fn compared_throughout(&self) -> Vec<usize> {
        let has_kept_up = |tally: &Tally| tally.compared > 0 && tally.sat_out == 0;
        let places = 0..self.tallies.len();
        places
            .filter(|&it| has_kept_up(&self.tallies[it]))
            .collect()
    }

    fn note_output_kind(&mut self, runner: &mut (impl Runner + ?Sized)) -> Result<(), Stop> {
        let Some(output) = self.calls.iter().find_map(|call| call.output) else {
            return Ok(());
        };
        let kind = match catch(runner.output_text(output, KIND_BYTES))? {
            Ok(text) if text.starts_with("Err(") => "Err".to_owned(),
            Ok(text) => text,
            // A `Debug` that panics is a fault only where the output has to be shown.
            Err(_) => return Ok(()),
        };
        if !self.output_kinds.contains(&kind) {
            self.output_kinds.push(kind);
        }
        Ok(())
    }
}

/// Whether a contender's answer is held against anything, given how many have answered, and how many real ones.
pub(super) fn is_compared(problem: &AnyProblem, contender: usize, [all, real]: [usize; 2]) -> bool {
    // Only the reference can be vouched for by nothing but a planted mistake.
    match problem.contenders[contender].role {
        _ if problem.checker_vouches() => true,
        Role::Reference => all > 1,
        Role::Contender => real > 1,
        Role::KnownWrong | Role::Earlier | Role::Unknown => real > 0,
    }
}

pub(super) fn has_kept_memory(runner: &(impl Runner + ?Sized)) -> bool {
    runner.kept_bytes() > runner.problem().limits.memory_bytes / MOST_KEPT
}

/// See [`Runner::batch`]. The participants are in the order of their contenders.
pub(super) fn run(
    runner: &mut (impl Runner + ?Sized),
    cases: &[Case],
    participants: &[Participant],
    watches: bool,
) -> Result<Batch, Stop> {
    let problem = runner.problem().clone();
    let mut batch = Batch {
        tallies: vec![Tally::default(); participants.len()],
        ..Batch::default()
    };
    for (position, case) in cases.iter().enumerate() {
        let Some(draws) = runner.load(case, position)? else {
            batch.lacks_input = true;
            break;
        };
        batch.draws += draws;
        // Looking at the input or the memory costs more than most calls.
        let is_last = position + 1 == cases.len();
        let is_sampled = watches && (is_last || (position + 1).is_power_of_two());
        if watches && is_last {
            runner.watch_whole_input(case)?;
        }
        let before = is_sampled.then(|| runner.input_hash()).transpose()?;
        let mut is_plain = true;
        for (participant, tally) in participants.iter().zip(&batch.tallies) {
            if participant.takes(&problem, case.size) && tally.took < participant.time {
                let call = runner.call(participant.contender)?;
                is_plain &= participant.is_exempt || call.panic.is_none();
                is_plain &= call.objection.is_none();
                batch.calls.push(call);
            }
        }
        if let Some(before) = before {
            let after = runner.input_hash()?;
            // A `Debug` that differs from call to call shows nothing.
            batch.has_input_changed = after != before && after == runner.input_hash()?;
        }
        if !is_plain || batch.has_input_changed || !all_agree(runner, &problem, case, &mut batch)? {
            break;
        }
        if watches && case.size > 0 && batch.output_kinds.len() < 2 {
            batch.note_output_kind(runner)?;
        }
        runner.drop_outputs(0)?;
        batch.pass(&problem, case.size, participants);
        if is_sampled && has_kept_memory(runner) {
            batch.has_kept_memory = true;
            break;
        }
    }
    Ok(batch)
}

/// Whether every output of the batch's calls agrees with the first that is not from a planted
/// mistake. If so, it adds their deviations.
fn all_agree(
    runner: &mut (impl Runner + ?Sized),
    problem: &AnyProblem,
    case: &Case,
    batch: &mut Batch,
) -> Result<bool, Stop> {
    let outputs = || batch.calls.iter().filter_map(|call| call.output);
    let first = outputs().find(|first| problem.is_real(first.contender));
    let mut deviations = Vec::new();
    if let Some(first) = first.filter(|_| problem.compares()) {
        for other in outputs().filter(|&other| other != first) {
            match runner.relate(first, other)? {
                Relation::Different => return Ok(false),
                Relation::Same(None) => {}
                relation => deviations.push((other.contender, relation)),
            }
        }
    }
    for (contender, relation) in deviations.into_iter().filter(|it| problem.is_real(it.0)) {
        batch.deviations.add(contender, relation, case);
    }
    Ok(true)
}

/// See [`Runner::enumerate`]. It gives no cases if there are too many.
pub(super) fn enumerate(
    runner: &mut (impl Runner + ?Sized),
    shape: usize,
    size: usize,
    most: usize,
) -> Result<Vec<Case>, Stop> {
    let (mut cases, mut values) = (Vec::new(), Vec::new());
    while cases.len() < most {
        let case = Case {
            placement: Placement::of(derive_seed(size as u64, cases.len() as u64)),
            ..Case::new(shape, size, Recipe::Counting(values))
        };
        let tape = runner.tape(&case)?.unwrap_or_default();
        cases.push(case);
        // Each other value of a choice is at least one more case.
        let mut spans = tape.choices.iter().map(|choice| choice.domain.span());
        if spans.try_fold(most as u128, u128::checked_sub).is_none() {
            break;
        }
        // Like an odometer: the last choice that can go up does, and all after it start again.
        let mut choices = tape.choices.iter();
        let Some(last) = choices.rposition(|choice| choice.value < choice.domain.hi) else {
            return Ok(cases);
        };
        values = tape.values();
        values.truncate(last + 1);
        values[last] += 1;
    }
    Ok(Vec::new())
}
