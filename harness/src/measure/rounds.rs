//! Paired timing: every contender takes a short turn in each round, in a new order, so that
//! whatever the machine does to one it does to all.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use super::{Meter, TimedContender, TimedPoint};
use crate::analysis::{Ratio, Series, Standing, median, rounds_needed, standings};
use crate::draw::{Random, derive_seed};
use crate::problem::Started;
use crate::results::Purpose;
use crate::run::{Mode, Sample, Stop, Turn};

/// A turn is one slice off the record, then one on it.
const SLICE: Duration = Duration::from_micros(500);

/// A call this long refills any cache in a small part of its time, so nothing precedes it.
const SELF_WARMING: Duration = Duration::from_millis(20);

/// A ratio whose interval is wider than this factor gets a second look, though it shows who is
/// slower, if its calls are so short that this costs little.
const ROUGH: f64 = 1.5;
const CHEAP_CALL: Duration = Duration::from_millis(5);

/// A contender makes so many calls in one process, if they fit in this time. Each takes this much longer to judge.
const MANY_CALLS: f64 = 100_000.0;
const LONGEST_RUN_OF_CALLS: Duration = Duration::from_millis(30);
const JUDGING_NS: f64 = 40.0;

/// A slow contender has a turn in so many workers, if there are as many.
const FEWEST_WORKERS: usize = 10;

/// By contender, a sample for each round. Equal indices are the same round. Where rivals are timed
/// apart, the rounds between two restarts are not independent, and count as one.
pub(super) type Samples = BTreeMap<usize, Vec<Sample>>;

/// The rounds of a point so far.
struct Rounds {
    /// By contender, with a place for each round that there may be.
    samples: BTreeMap<usize, Vec<Option<Sample>>>,
    /// By contender, the time of its turns.
    spent: BTreeMap<usize, Duration>,
    random: Random,
    /// How many workers have had their share.
    workers: usize,
}

impl Rounds {
    /// Those of a contender up to the first that it missed.
    fn unbroken(&self, contender: usize) -> Vec<Sample> {
        self.samples[&contender]
            .iter()
            .map_while(|&it| it)
            .collect()
    }
}

impl Meter {
    /// The numbers of rounds after which a point's ranking is looked at.
    pub(super) fn looks(&self, point: &TimedPoint) -> Vec<usize> {
        let (effort, count) = (point.effort, point.timed.len());
        if !self.ends_early || self.check.runner.times_apart() {
            return vec![effort.usual_rounds().max(rounds_needed(count, 1))];
        }
        // Every worker has two rounds at least, so that no verdict rests on one process.
        let (later, workers) = (effort.later_looks(), effort.workers(false));
        let first = rounds_needed(count, later.len() + 1)
            .next_multiple_of(workers)
            .max(2 * workers);
        // Near a crossover no number of rounds settles anything, and it is placed by the medians.
        let is_declared = self.points[point.index].purpose == Purpose::Declared;
        let later = if is_declared { later } else { &later[..1] };
        [first]
            .into_iter()
            .chain(later.iter().map(|&it| it.max(first)))
            .collect()
    }

    /// It leaves the point's pool loaded.
    pub(super) fn rounds(&mut self, point: &TimedPoint) -> Result<Samples, Stop> {
        let (looks, contenders) = (self.looks(point), point.contenders());
        let most = *looks.last().expect("there is a look");
        let mut rounds = Rounds {
            samples: contenders
                .iter()
                .map(|&it| (it, vec![None; most]))
                .collect(),
            spent: contenders.iter().map(|&it| (it, Duration::ZERO)).collect(),
            random: Random::new(derive_seed(self.seed, point.index as u64)),
            workers: 0,
        };
        let (mut timed, mut done) = (point.timed.clone(), 0);
        for &end in &looks {
            self.take_rounds(point, &timed, done..end, &mut rounds)?;
            (timed, done) = (unsettled(point, &rounds, end, looks.len()), end);
        }
        let workers = point.effort.workers(true);
        let samples = |&it: &usize| match self.check.runner.times_apart() {
            true => (0..workers)
                .map_while(|worker| {
                    middle(rounds.samples[&it].iter().skip(worker).step_by(workers))
                })
                .collect(),
            false => rounds.unbroken(it),
        };
        Ok(contenders.iter().map(|it| (*it, samples(it))).collect())
    }

    /// Deals the rounds with these numbers out to new workers, so that even the first few are spread over all.
    fn take_rounds(
        &mut self,
        point: &TimedPoint,
        timed: &[TimedContender],
        numbers: Range<usize>,
        rounds: &mut Rounds,
    ) -> Result<(), Stop> {
        let (effort, count) = (point.effort, point.timed.len());
        let (fewest, workers) = (
            rounds_needed(count, 1),
            effort.workers(self.check.runner.times_apart()),
        );
        let (time_each, before) = (effort.time_each(count), rounds.spent.clone());
        for worker in 0..workers.min(numbers.len()) {
            let at_start = rounds.spent.clone();
            let has_time = |it: &&TimedContender| {
                worker < fewest.max(FEWEST_WORKERS) || at_start[&it.contender] < 2 * time_each
            };
            let timed: Vec<_> = timed.iter().filter(has_time).collect();
            if timed.is_empty() {
                break;
            }
            self.load_point(point, rounds.workers)?;
            rounds.workers += 1;
            for round in numbers.clone().skip(worker).step_by(workers) {
                let is_in = |it: &&TimedContender| {
                    let (spent, left) = (
                        rounds.spent[&it.contender],
                        time_each.saturating_sub(before[&it.contender]),
                    );
                    round < fewest || spent - at_start[&it.contender] < left / workers as u32
                };
                let turns = shuffled_turns(
                    timed.iter().copied().filter(is_in),
                    point.mode,
                    &mut rounds.random,
                );
                if turns.is_empty() {
                    break;
                }
                for (turn, sample) in turns.iter().zip(self.round(point, &turns)?) {
                    *rounds.spent.get_mut(&turn.contender).expect("it is timed") += sample.took;
                    rounds
                        .samples
                        .get_mut(&turn.contender)
                        .expect("it is timed")[round] = Some(sample);
                }
            }
        }
        Ok(())
    }

    /// A few rounds may not show what a contender does on inputs that it has met, or once a counter
    /// has wrapped. So one that is quick enough goes through the pool, which is loaded, or makes many
    /// calls, and then meets its first input again. It gives the nanoseconds of a call after that.
    pub(super) fn call_at_length(
        &mut self,
        point: &TimedPoint,
        samples: &Samples,
    ) -> Result<BTreeMap<usize, f64>, Stop> {
        let is_declared = self.points[point.index].purpose == Purpose::Declared;
        let is_affordable = |it: &&TimedContender| {
            is_declared && it.call < SELF_WARMING && it.started != Some(Started::ForEachCase)
        };
        let mut times = BTreeMap::new();
        for it in point.timed.iter().filter(is_affordable) {
            let ns = typical(&samples[&it.contender], |it| it.ns) + JUDGING_NS;
            let [many, pool] = [MANY_CALLS, 1.5 * point.pool.len() as f64]
                .map(|calls| Duration::from_nanos((ns * calls) as u64));
            let needed = if many <= LONGEST_RUN_OF_CALLS {
                many
            } else {
                pool.min(LONGEST_RUN_OF_CALLS)
            };
            let turn = it.turn(point.mode, 0);
            let turns = [
                Turn {
                    warm_up: needed,
                    ..turn
                },
                turn,
            ];
            times.insert(it.contender, self.round(point, &turns)?[1].ns);
        }
        Ok(times)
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

/// Those that take part in the next rounds, after so many: all whose place is open, and the best with them.
fn unsettled(
    point: &TimedPoint,
    rounds: &Rounds,
    done: usize,
    looks: usize,
) -> Vec<TimedContender> {
    let times =
        |it: &TimedContender| Vec::from_iter(rounds.unbroken(it.contender).iter().map(|it| it.ns));
    let times = Vec::from_iter(point.timed.iter().map(times));
    let series = times.iter().map(|samples| Series {
        samples,
        looks,
        uncertainty: [1.0; 2],
    });
    let timings = standings(&Vec::from_iter(series));
    let best = timings
        .iter()
        .position(|it| it.standing == Standing::Best)
        .unwrap_or(0);
    let is_open = |it: usize| {
        // At the first look the interval is the whole range, which one disturbed round widens.
        let rough = Ratio::of(&times[it], &times[best], 1).interval;
        let is_rough = rough.is_none_or(|[low, high]| high > low * ROUGH);
        let is_cheap = point.timed[it].call < CHEAP_CALL && done < point.effort.later_looks()[0];
        timings[it].standing == Standing::Undecided || (is_rough && is_cheap)
    };
    let present = (0..times.len()).filter(|&it| times[it].len() == done);
    let next = Vec::from_iter(present.filter(|&it| it == best || is_open(it)));
    next.iter()
        .filter(|_| next.len() > 1)
        .map(|&it| point.timed[it])
        .collect()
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
