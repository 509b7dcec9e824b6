//! The check's work inside a worker.

use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::exhaustive;
use super::judge::{Care, Finding, Judge, Outcome};
use super::meddling::Imprint;
use super::sketch::Sketch;
use crate::draw::Tape;
use crate::problem::{AnyProblem, Case, Recipe, Value};
use crate::results::{Role, Verdict};
use crate::worker::{Beacon, Party, Service, memory_in_use};

/// A worker that has kept this share of its memory limit is replaced. It is looked at after 1, 2,
/// 4, 8… cases of a hearing, so a steady leak gets at most twice as far.
const BLOATED: usize = 4;

pub(crate) struct Judging {
    pub(super) problem: Rc<AnyProblem>,
    /// The memory that this process had before its first case.
    resting_bytes: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// Judge cases in turn, up to the first finding.
    Hear {
        cases: Vec<Case>,
        seats: Vec<Seat>,
        care: Care,
    },
    Tape(Case),
    Sketch(Case),
    /// The output of the contender with this index.
    Answer(Case, usize),
    /// Every case of a shape at a size, unless there are more than `most`.
    Enumerate {
        shape: usize,
        size: usize,
        most: usize,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Heard(Hearing),
    Tape(Tape),
    Sketch(Sketch),
    Cases(Vec<Case>),
    /// The problem's code failed or declined, or there are too many cases.
    Nothing,
}

/// The terms on which a contender takes part in some cases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub contender: usize,
    /// It ran out at this size, and skips it and all above.
    pub ran_out_at: usize,
    /// Once its calls have taken this long, it sits out the remaining cases.
    pub time: Duration,
    /// It is there to be compared with, and its own failures are not of interest.
    pub is_witness: bool,
}

impl Seat {
    pub fn new(contender: usize) -> Self {
        Self {
            contender,
            ran_out_at: usize::MAX,
            time: Duration::MAX,
            is_witness: false,
        }
    }
}

/// What became of one contender's cases.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub compared: u64,
    /// It answered, with nothing to hold the answer against.
    pub alone: u64,
    pub declined: u64,
    /// Its time was used up.
    pub sat_out: u64,
    pub took: Duration,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.compared += other.compared;
        self.alone += other.alone;
        self.declined += other.declined;
        self.sat_out += other.sat_out;
        self.took += other.took;
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hearing {
    /// How many cases passed.
    pub passed: usize,
    /// The choices that those cases made.
    pub draws: usize,
    /// For each seat, over the cases that passed.
    pub tallies: Vec<Tally>,
    /// What went wrong. If there is nothing and cases remain, the next lies past a shrinking path's end.
    pub findings: Vec<Finding>,
    /// The case that the findings are about. It follows those that passed, unless a crash lost them.
    pub stopped_at: usize,
    /// That case's input.
    pub input: Option<Sketch>,
    /// It ended early, before a leak could make an innocent call run out of memory.
    pub is_bloated: bool,
}

impl Service for Judging {
    const NAME: &'static str = "judging";
    type Request = Request;
    type Reply = Reply;

    fn new(problem: Rc<AnyProblem>) -> Self {
        Self {
            problem,
            resting_bytes: memory_in_use(),
        }
    }

    fn handle(&mut self, request: Request, beacon: &Beacon) -> Reply {
        let generate = |case: &Case| self.generate(case, beacon).ok().flatten();
        let reply = match request {
            Request::Hear { cases, seats, care } => {
                Some(Reply::Heard(self.hear(&cases, &seats, care, beacon)))
            }
            Request::Tape(case) => generate(&case).map(|(_, tape)| Reply::Tape(tape)),
            Request::Sketch(case) => self.sketch(&case, beacon, |judge| judge.sketch().ok()),
            Request::Answer(case, contender) => {
                self.sketch(&case, beacon, |judge| judge.answer(contender))
            }
            Request::Enumerate { shape, size, most } => {
                exhaustive::enumerate(shape, size, most, |case| {
                    generate(case).map(|(_, tape)| tape)
                })
                .map(Reply::Cases)
            }
        };
        reply.unwrap_or(Reply::Nothing)
    }
}

impl Judging {
    pub(super) fn hear(
        &self,
        cases: &[Case],
        seats: &[Seat],
        care: Care,
        beacon: &Beacon,
    ) -> Hearing {
        let mut hearing = Hearing {
            tallies: vec![Tally::default(); seats.len()],
            ..Hearing::default()
        };
        for case in cases {
            hearing.stopped_at = hearing.passed;
            beacon.set_case(hearing.passed as u64);
            match self.input(case, beacon) {
                Ok(Some((input, draws))) => {
                    let judge = Judge {
                        problem: &self.problem,
                        beacon,
                        input: &input,
                        care,
                    };
                    // Printing costs more than most calls, so only cases 1, 2, 4, 8… are watched.
                    let is_watched = care == Care::Full
                        && (hearing.passed + 1).is_power_of_two()
                        && !matches!(case.recipe, Recipe::Bytes(_));
                    let before = is_watched.then(|| Imprint::of(&input, beacon));
                    self.hear_one(&judge, case.size, seats, &mut hearing);
                    let is_reported = care == Care::Full && !hearing.findings.is_empty();
                    let after = (is_watched || is_reported).then(|| Imprint::of(&input, beacon));
                    hearing.input = is_reported.then(|| judge.sketch().ok()).flatten();
                    if let Some(fault) = self.meddling(case, seats, input, before, after, beacon) {
                        (hearing.findings, hearing.input) = (vec![fault], None);
                    }
                    if !hearing.findings.is_empty() {
                        break;
                    }
                    hearing.passed += 1;
                    hearing.draws += draws;
                    hearing.is_bloated = hearing.passed.is_power_of_two() && self.is_bloated();
                    if hearing.is_bloated {
                        break;
                    }
                }
                Ok(None) => break,
                Err(message) => {
                    hearing
                        .findings
                        .push(Finding::new(Party::Generator, Verdict::Panic, &message));
                    break;
                }
            }
        }
        hearing
    }

    pub(super) fn fits(&self, seat: &Seat, size: usize) -> bool {
        size < seat.ran_out_at && size <= self.problem.contenders[seat.contender].max_size
    }

    fn is_bloated(&self) -> bool {
        memory_in_use().saturating_sub(self.resting_bytes)
            > self.problem.limits.memory_bytes / BLOATED
    }

    fn hear_one(&self, judge: &Judge<'_>, size: usize, seats: &[Seat], hearing: &mut Hearing) {
        let fits = |seat: &Seat| self.fits(seat, size);
        let (mut panel, mut spared) = (Vec::with_capacity(seats.len()), Vec::new());
        for (seat, tally) in seats
            .iter()
            .zip(&hearing.tallies)
            .filter(|(seat, _)| fits(seat))
        {
            if tally.took < seat.time {
                panel.push(seat.contender);
            } else if self.problem.contenders[seat.contender].role != Role::KnownWrong {
                spared.push(seat.contender);
            }
        }
        let turns = match judge.hear_sparing(&panel, &spared) {
            Ok(turns) => turns,
            Err(fault) => return hearing.findings.push(*fault),
        };
        for turn in &turns {
            if let Outcome::Failed(finding) = &turn.outcome
                && seats
                    .iter()
                    .any(|seat| seat.contender == turn.contender && !seat.is_witness)
            {
                hearing.findings.push((**finding).clone());
            }
        }
        if !hearing.findings.is_empty() {
            return;
        }
        let mut turns = turns.iter().peekable();
        for (seat, tally) in seats.iter().zip(&mut hearing.tallies) {
            let Some(turn) = turns.next_if(|turn| turn.contender == seat.contender) else {
                *if fits(seat) {
                    &mut tally.sat_out
                } else {
                    &mut tally.declined
                } += 1;
                continue;
            };
            tally.took += turn.took;
            match turn.outcome {
                Outcome::Declined => tally.declined += 1,
                Outcome::Alone | Outcome::Failed(_) => tally.alone += 1,
                Outcome::Compared => tally.compared += 1,
            }
        }
    }

    fn sketch(
        &self,
        case: &Case,
        beacon: &Beacon,
        subject: impl FnOnce(&Judge<'_>) -> Option<Sketch>,
    ) -> Option<Reply> {
        let (input, _) = self.input(case, beacon).ok()??;
        let judge = Judge {
            problem: &self.problem,
            beacon,
            input: &input,
            care: Care::Full,
        };
        subject(&judge).map(Reply::Sketch)
    }

    /// A case's input, and how many choices it took.
    pub(super) fn input(
        &self,
        case: &Case,
        beacon: &Beacon,
    ) -> Result<Option<(Value, usize)>, String> {
        // A measured input may be so large that its tape would dwarf it.
        if let Recipe::Uniform(seed) = case.recipe {
            return beacon.guard(Party::Generator, || {
                Some((self.problem.shapes[case.shape].uniform(case.size, seed), 0))
            });
        }
        Ok(self
            .generate(case, beacon)?
            .map(|(input, tape)| (input, tape.choices.len())))
    }

    fn generate(&self, case: &Case, beacon: &Beacon) -> Result<Option<(Value, Tape)>, String> {
        beacon.guard(Party::Generator, || {
            self.problem.shapes[case.shape].generate(case.size, &case.recipe)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Problem;

    fn blamed(problem: Problem<usize, usize>, seats: &[Seat]) -> Vec<Party> {
        let case = Case {
            shape: 0,
            size: 1,
            recipe: Recipe::Uniform(0),
        };
        let judging = Judging::new(Rc::new(problem.erased));
        let hearing = judging.hear(&[case], seats, Care::Full, &Beacon::private());
        hearing
            .findings
            .iter()
            .map(|finding| finding.party)
            .collect()
    }

    #[test]
    fn a_reference_that_is_sitting_out_still_settles_a_quarrel() {
        let problem = Problem::new("p")
            .shape("size", |_, n| n)
            .reference("slow", |&n| n)
            .contender("right", |&n| n)
            .contender("wrong", |&n| n + 1)
            .contender("also-wrong", |&n| n + 1);
        let mut seats = [0, 1, 2, 3].map(Seat::new);
        seats[0].time = Duration::ZERO;
        assert_eq!(blamed(problem, &seats), [2, 3].map(Party::Contender));
    }

    #[test]
    fn rivals_that_are_each_close_to_a_reference_that_is_sitting_out_are_not_blamed() {
        let problem = Problem::new("p")
            .shape("size", |_, n| n)
            .compare(|a: &usize, b| a.abs_diff(*b) <= 1)
            .reference("slow", |&n| n)
            .contender("low", |&n| n - 1)
            .contender("high", |&n| n + 1);
        let mut seats = [0, 1, 2].map(Seat::new);
        seats[0].time = Duration::ZERO;
        assert_eq!(blamed(problem, &seats), []);
    }

    #[test]
    fn contenders_that_are_sitting_out_still_have_a_vote() {
        let problem = Problem::new("p")
            .shape("size", |_, n| n)
            .contender("slow", |&n| n)
            .contender("wrong", |&n| n + 1)
            .contender("right", |&n| n);
        let mut seats = [0, 1, 2].map(Seat::new);
        seats[0].time = Duration::ZERO;
        assert_eq!(blamed(problem, &seats), [Party::Contender(1)]);
    }
}
