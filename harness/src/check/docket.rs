//! What a check has found so far.

use std::time::Duration;

use super::judging::{Seat, Tally};
use super::settings::Settings;
use crate::problem::{AnyContender, AnyProblem};
use crate::results::account::cases;
use crate::results::{
    Checked, ContenderCheck, Counterexample, Exhaustive, Failure, Fault, Limit, Role, Verdict,
};

pub(super) struct Docket {
    /// For each of the problem's contenders.
    records: Vec<Record>,
    /// The shapes that a fault made useless.
    abandoned: Vec<usize>,
    faults: Vec<Fault>,
    pub cases: u64,
    pub exhaustive: Vec<Exhaustive>,
    notes: Vec<String>,
    pub is_finished: bool,
    lacks_shapes: bool,
    /// Whether a comparison has needed the jurors.
    has_jury: bool,
}

struct Record {
    role: Role,
    takes_part: bool,
    tally: Tally,
    failure: Option<(Verdict, Failure)>,
    /// At most one for each shape.
    limits: Vec<RanOut>,
    /// The smallest size from which it was too slow for all of its cases.
    thinned_from: Option<usize>,
}

struct RanOut {
    shape: usize,
    size: usize,
    verdict: Verdict,
}

impl Record {
    /// A real contender that a filter left out. It is reported only if it fails.
    fn is_juror(&self) -> bool {
        !self.takes_part && self.role != Role::KnownWrong
    }
}

impl Docket {
    pub fn new(problem: &AnyProblem, settings: &Settings) -> Self {
        let lacks_shapes = settings.shapes_of(problem).len() < problem.shapes.len();
        let is_wanted = |index: usize, role: Role| match role {
            Role::Reference => true,
            // Its mistake may show only in a shape that is left out.
            Role::KnownWrong if lacks_shapes => false,
            _ => settings
                .contenders
                .as_ref()
                .is_none_or(|wanted| wanted.contains(&index)),
        };
        let record = |(index, contender): (usize, &AnyContender)| Record {
            role: contender.role,
            takes_part: is_wanted(index, contender.role),
            tally: Tally::default(),
            failure: None,
            limits: Vec::new(),
            thinned_from: None,
        };
        let mut records: Vec<_> = problem.contenders.iter().enumerate().map(record).collect();
        // A filter must not leave a contender with nothing to be compared with.
        let real = records
            .iter_mut()
            .filter(|record| record.role != Role::KnownWrong);
        let (present, mut absent): (Vec<_>, Vec<_>) = real.partition(|record| record.takes_part);
        if problem.checker.is_none()
            && present.len() < 2
            && let Some(record) = absent.first_mut()
        {
            record.takes_part = true;
        }
        Self {
            records,
            abandoned: Vec::new(),
            faults: Vec::new(),
            cases: 0,
            exhaustive: Vec::new(),
            notes: Vec::new(),
            is_finished: false,
            lacks_shapes,
            has_jury: false,
        }
    }

    /// A seat for each contender that still has a part to play in `shape`.
    pub fn seats(&self, shape: usize, time: Duration) -> Vec<Seat> {
        let seat = |(contender, record): (usize, &Record)| {
            let limit = record.limits.iter().find(|limit| limit.shape == shape);
            (record.takes_part || (self.has_jury && record.is_juror())).then(|| Seat {
                time,
                ran_out_at: limit.map_or(usize::MAX, |limit| limit.size),
                ..Seat::new(contender)
            })
        };
        let mut seats = self.records.iter().enumerate().filter_map(seat).collect();
        self.dismiss_failed(&mut seats);
        seats
    }

    /// Adds to `seats` the real contenders that a filter left out, and says whether any was missing.
    pub fn seat_jurors(&mut self, shape: usize, time: Duration, seats: &mut Vec<Seat>) -> bool {
        self.has_jury = true;
        let mut jurors = self.seats(shape, time);
        jurors.retain(|juror| {
            self.records[juror.contender].is_juror()
                && seats.iter().all(|seat| seat.contender != juror.contender)
        });
        let was_missing = !jurors.is_empty();
        seats.extend(jurors);
        seats.sort_by_key(|seat| seat.contender);
        was_missing
    }

    /// Takes away the seats of those that failed. A reference that only panics stays as a witness,
    /// so that its rivals can be judged on the other cases.
    pub fn dismiss_failed(&self, seats: &mut Vec<Seat>) {
        seats.retain_mut(|seat| {
            let record = &self.records[seat.contender];
            seat.is_witness = matches!(
                (record.role, &record.failure),
                (Role::Reference, Some((Verdict::Panic, _)))
            );
            seat.is_witness || record.failure.is_none()
        });
    }

    /// The real contenders whose outputs are safe to ask for, to see who sides with whom.
    pub fn bystanders(&self) -> Vec<usize> {
        let is_safe =
            |record: &Record| matches!(record.failure, None | Some((Verdict::WrongAnswer, _)));
        let is_bystander = |record: &Record| {
            record.takes_part && record.role != Role::KnownWrong && is_safe(record)
        };
        (0..self.records.len())
            .filter(|&index| is_bystander(&self.records[index]))
            .collect()
    }

    pub fn count(&mut self, contender: usize, tally: Tally) {
        self.records[contender].tally += tally;
    }

    /// Whether a contender has neither failed nor been compared yet.
    pub fn is_unjudged(&self, contender: usize) -> bool {
        !self.has_failed(contender) && self.records[contender].tally.compared == 0
    }

    pub fn convict(&mut self, contender: usize, verdict: Verdict, failure: Failure) {
        self.records[contender]
            .failure
            .get_or_insert((verdict, failure));
    }

    pub fn has_failed(&self, contender: usize) -> bool {
        self.records[contender].failure.is_some()
    }

    pub fn has_limit_by(&self, contender: usize, size: usize) -> bool {
        self.records[contender]
            .limits
            .iter()
            .any(|limit| limit.size <= size)
    }

    pub fn limit(&mut self, contender: usize, shape: usize, size: usize, verdict: Verdict) {
        let limits = &mut self.records[contender].limits;
        let new = RanOut {
            shape,
            size,
            verdict,
        };
        match limits.iter_mut().find(|limit| limit.shape == shape) {
            Some(limit) if limit.size <= size => {}
            Some(limit) => *limit = new,
            None => limits.push(new),
        }
    }

    pub fn thinned(&mut self, contender: usize, size: usize) {
        self.records[contender].thinned_from.get_or_insert(size);
    }

    pub fn fault(&mut self, message: String, case: Option<Counterexample>) {
        if self.faults.iter().all(|fault| fault.message != message) {
            self.faults.push(Fault { message, case });
        }
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn abandon(&mut self, shape: usize) {
        self.abandoned.push(shape);
    }

    pub fn is_abandoned(&self, shape: usize) -> bool {
        self.abandoned.contains(&shape)
    }

    pub fn checked(&self, problem: &AnyProblem) -> Checked {
        let mut checked = Checked {
            contenders: Vec::new(),
            cases: self.cases,
            exhaustive: self.exhaustive.clone(),
            faults: self.faults.clone(),
            notes: self.notes.clone(),
        };
        // Half a check is no ground for "agrees".
        let is_whole = self.is_finished && self.abandoned.is_empty();
        let was_anyone_compared =
            (self.records.iter()).any(|record| record.takes_part && record.tally.compared > 0);
        for (record, contender) in self
            .records
            .iter()
            .zip(&problem.contenders)
            .filter(|(record, _)| record.takes_part || record.failure.is_some())
        {
            let (name, tally) = (contender.name.clone(), record.tally);
            let has_declined_all = tally.declined > 0
                && tally.compared + tally.alone + tally.sat_out == 0
                && record.failure.is_none()
                && record.limits.is_empty();
            // It may be meant for the shapes that are left out.
            if has_declined_all && self.lacks_shapes && is_whole && was_anyone_compared {
                checked.notes.push(format!(
                    "`{name}` declines every input that the filter leaves, and took no part."
                ));
                continue;
            }
            if let Some(size) = record.thinned_from {
                checked.notes.push(format!(
                    "`{name}` is slow, and was given fewer cases from size {size} on."
                ));
            }
            if tally.alone > 0
                && tally.compared > 0
                && record.role == Role::Contender
                && record.failure.is_none()
            {
                checked.notes.push(format!(
                    "On {} there was nothing to compare `{name}` with.",
                    cases(tally.alone)
                ));
            }
            let limit = |&RanOut {
                             shape,
                             size,
                             verdict,
                         }| Limit {
                shape: problem.shapes[shape].name.clone(),
                size,
                verdict,
            };
            checked.contenders.push(ContenderCheck {
                name,
                role: record.role,
                verdict: match record.failure {
                    Some((verdict, _)) => verdict,
                    None if is_whole && tally.compared > 0 => Verdict::Agrees,
                    None => Verdict::Skipped,
                },
                cases_compared: tally.compared,
                cases_skipped: tally.declined + tally.sat_out,
                failure: record.failure.clone().map(|(_, failure)| failure),
                limits: record.limits.iter().map(limit).collect(),
            });
        }
        checked
    }
}
