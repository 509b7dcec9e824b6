//! Paired timing: every contender takes a short turn in each round, in a new order, so that
//! whatever the machine does to one it does to all.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Effort, Meter};
use crate::analysis::rounds_needed;
use crate::draw::{Random, derive_seed};
use crate::problem::Case;
use crate::run::{Failure, Party, Stop, Turn, catch};

/// A turn is one slice off the record, then one on it.
const SLICE: Duration = Duration::from_micros(500);

/// A call this long refills any cache in a small part of its time, so nothing precedes it.
const SELF_WARMING: Duration = Duration::from_millis(100);

/// By contender: the nanoseconds of a call in each round, or how it failed.
type Samples = BTreeMap<usize, Result<Vec<f64>, Failure>>;

impl Meter {
    /// Times contenders, each given with the time of its call. Equal indices in their samples are
    /// the same round. Rounds that are stopped still say who had failed.
    pub(super) fn rounds(
        &mut self,
        pool: &[Case],
        calls: &[(usize, Duration)],
        effort: Effort,
    ) -> (Samples, Result<(), Stop>) {
        let (fewest, workers) = (rounds_needed(calls.len()), effort.workers());
        let most = effort.most_rounds().max(fewest);
        let time_each = effort.time_each(calls.len()) / workers as u32;
        let mut random = Random::new(derive_seed(self.seed, self.points.len() as u64));
        let mut samples: Samples =
            (calls.iter().map(|it| (it.0, Ok(vec![f64::NAN; most])))).collect();
        let outcome = (0..workers).try_for_each(|worker| {
            let mut spent = vec![Duration::ZERO; self.problem.contenders.len()];
            let mut has_pool = false;
            // Dealt out in turn, so that even the first few rounds are spread over all workers.
            let mut rounds = (worker..most).step_by(workers).peekable();
            while let Some(&round) = rounds.peek() {
                let is_in = |&&(it, _): &&(usize, _)| {
                    samples[&it].is_ok() && (round < fewest || spent[it] < time_each)
                };
                let turns = shuffled_turns(calls.iter().filter(is_in), &mut random);
                if turns.is_empty() {
                    break;
                } else if !std::mem::replace(&mut has_pool, true) {
                    self.restart();
                    self.check.runner.load_pool(pool)?;
                }
                match catch(self.check.runner.round(&turns))? {
                    Ok(times) => {
                        for (turn, (ns, took)) in turns.iter().zip(times) {
                            spent[turn.contender] += took;
                            if let Some(Ok(samples)) = samples.get_mut(&turn.contender) {
                                samples[round] = ns;
                            }
                        }
                        rounds.next();
                    }
                    // The round is run again without it, and without what it left behind.
                    Err(
                        failure @ Failure {
                            party: Party::Contender(contender),
                            ..
                        },
                    ) => {
                        samples.insert(contender, Err(failure));
                        has_pool = false;
                    }
                    Err(failure) => return Err(failure.into()),
                }
            }
            Ok(())
        });
        for samples in samples.values_mut().flatten() {
            samples.truncate(samples.iter().take_while(|ns| !ns.is_nan()).count());
        }
        (samples, outcome)
    }
}

fn shuffled_turns<'a>(
    calls: impl Iterator<Item = &'a (usize, Duration)>,
    random: &mut Random,
) -> Vec<Turn> {
    let (shared_offset, mut turns) = (random.word(), Vec::new());
    for &(contender, call) in calls {
        let turn = Turn {
            contender,
            warm_up: if call < SELF_WARMING {
                SLICE
            } else {
                Duration::ZERO
            },
            sample: SLICE,
            own_offset: random.word(),
            shared_offset,
        };
        turns.insert(random.below(turns.len() + 1), turn);
    }
    turns
}
