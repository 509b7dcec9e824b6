//! Many cases in one request. Nearly all cases pass, and a worker that runs them itself spares them every message.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Call, Description, Deviations, Role};

/// The terms on which a contender takes part in some cases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Participant {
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

    pub fn takes(&self, problem: &Description, size: usize) -> bool {
        size < self.ran_out_at && size <= problem.contenders[self.contender].max_size
    }
}

/// What became of one contender's cases.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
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
pub struct Batch {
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
    pub fn pass(&mut self, problem: &Description, size: usize, participants: &[Participant]) {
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
    pub fn add_passed(&mut self, later: &Self) {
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
}

/// Whether a contender's answer is held against anything, given how many have answered, and how many real ones.
pub fn is_compared(problem: &Description, contender: usize, [all, real]: [usize; 2]) -> bool {
    // Only the reference can be vouched for by nothing but a planted mistake.
    match problem.contenders[contender].role {
        _ if problem.checker_vouches() => true,
        Role::Reference => all > 1,
        Role::Contender => real > 1,
        Role::KnownWrong | Role::Earlier | Role::Unknown => real > 0,
    }
}
