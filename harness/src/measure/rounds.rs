//! Paired timing: every contender takes a short turn in each round, in a new order, so that
//! whatever the machine does to one it does to all.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Meter, TimedContender, TimedPoint};
use crate::analysis::{median, rounds_needed};
use crate::draw::{Random, derive_seed};
use crate::problem::Started;
use crate::run::{Mode, Sample, Stop, Turn};

/// A turn is one slice off the record, then one on it.
const SLICE: Duration = Duration::from_micros(500);

/// A call this long refills any cache in a small part of its time, so nothing precedes it.
const SELF_WARMING: Duration = Duration::from_millis(100);

/// A slow contender has a turn in so many workers, if there are as many.
const FEWEST_WORKERS: usize = 10;

/// By contender, a sample for each round. Equal indices are the same round. Where rivals are timed
/// apart, the rounds between two restarts are not independent, and count as one.
pub(super) type Samples = BTreeMap<usize, Vec<Sample>>;

impl Meter {
    /// It leaves the point's pool loaded.
    pub(super) fn rounds(&mut self, point: &TimedPoint) -> Result<Samples, Stop> {
        let (effort, count) = (point.effort, point.timed.len());
        let is_apart = self.check.runner.times_apart();
        let (fewest, workers) = (rounds_needed(count), effort.workers(is_apart));
        let most = effort.most_rounds().max(fewest);
        let time_each = effort.time_each(count) / workers as u32;
        let mut random = Random::new(derive_seed(self.seed, point.index as u64));
        let mut samples: BTreeMap<_, _> = (point
            .timed
            .iter()
            .map(|it| (it.contender, vec![None; most])))
        .collect();
        let mut total = vec![Duration::ZERO; self.problem.contenders.len()];
        for worker in 0..workers {
            let mut spent = vec![Duration::ZERO; self.problem.contenders.len()];
            let has_time = |it: &&TimedContender| {
                worker < fewest.max(FEWEST_WORKERS)
                    || total[it.contender] < 2 * effort.time_each(count)
            };
            let timed: Vec<_> = point.timed.iter().filter(has_time).collect();
            if timed.is_empty() {
                break;
            }
            self.load_point(point, worker)?;
            // Dealt out in turn, so that even the first few rounds are spread over all workers.
            for round in (worker..most).step_by(workers) {
                let is_in =
                    |it: &&TimedContender| round < fewest || spent[it.contender] < time_each;
                let turns =
                    shuffled_turns(timed.iter().copied().filter(is_in), point.mode, &mut random);
                if turns.is_empty() {
                    break;
                }
                for (turn, sample) in turns.iter().zip(self.round(point, &turns)?) {
                    spent[turn.contender] += sample.took;
                    total[turn.contender] += sample.took;
                    samples.get_mut(&turn.contender).expect("it is timed")[round] = Some(sample);
                }
            }
        }
        let unbroken = |rounds: Vec<Option<Sample>>| match is_apart {
            true => (0..workers)
                .map_while(|it| middle(rounds[it..].iter().step_by(workers)))
                .collect(),
            false => rounds.into_iter().map_while(|it| it).collect(),
        };
        Ok((samples
            .into_iter()
            .map(|(it, rounds)| (it, unbroken(rounds))))
        .collect())
    }

    /// One round on the point's pool, which is loaded. It restarts before a leak can do harm.
    pub(super) fn round(
        &mut self,
        point: &TimedPoint,
        turns: &[Turn],
    ) -> Result<Vec<Sample>, Stop> {
        let samples = self.check.runner.round(turns)?;
        if samples.iter().any(|sample| sample.has_kept_memory) {
            self.load(&self.loaded.clone(), point.judging(), point.most_states)?;
        }
        Ok(samples)
    }
}

impl TimedContender {
    /// A turn of the usual length, from the input at `offset`.
    pub(super) fn turn(self, mode: Mode, offset: u64) -> Turn {
        Turn {
            contender: self.contender,
            mode,
            warm_up: if self.call < SELF_WARMING && self.started != Some(Started::ForEachCase) {
                SLICE
            } else {
                Duration::ZERO
            },
            sample: SLICE,
            own_offset: offset,
            shared_offset: offset,
        }
    }
}

/// One sample for all that were taken, with their median time.
fn middle<'a>(rounds: impl Iterator<Item = &'a Option<Sample>>) -> Option<Sample> {
    let samples: Vec<_> = rounds.flatten().copied().collect();
    Some(Sample {
        ns: typical(&samples, |it| it.ns),
        ..*samples.first()?
    })
}

/// The median of one figure of some samples.
pub(super) fn typical(samples: &[Sample], figure: fn(&Sample) -> f64) -> f64 {
    median(&Vec::from_iter(samples.iter().map(figure)))
}

fn shuffled_turns<'a>(
    timed: impl Iterator<Item = &'a TimedContender>,
    mode: Mode,
    random: &mut Random,
) -> Vec<Turn> {
    let (shared_offset, mut turns) = (random.word(), Vec::new());
    for it in timed {
        let turn = Turn {
            shared_offset,
            ..it.turn(mode, random.word())
        };
        turns.insert(random.below(turns.len() + 1), turn);
    }
    turns
}
