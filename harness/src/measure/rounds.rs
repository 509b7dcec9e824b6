//! Paired timing: every contender takes a short turn in each round, in a new order, so that
//! whatever the machine does to one it does to all.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::service::Request;
use super::{Inputs, Meter};
use crate::draw::Dice;
use crate::worker::{Death, Party, Stop};

/// A turn is one slice off the record, then one on it.
pub(super) const SLICE: Duration = Duration::from_micros(500);

/// A call this long refills any cache in a small part of its time, so nothing precedes it.
const SELF_WARMING: Duration = Duration::from_millis(100);

/// How much timing a point gets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    /// The rounds of even the slowest contender.
    pub fewest_rounds: usize,
    pub most_rounds: usize,
    /// A contender leaves the rounds once it has had this long.
    pub time_each: Duration,
    /// The processes that share the rounds. In the odd one, some code is slow throughout.
    pub workers: usize,
}

/// A contender's part in the rounds.
#[derive(Debug)]
pub(crate) struct Series {
    pub contender: usize,
    /// Nanoseconds a call, by round; or how it died.
    pub samples: Result<Vec<f64>, Death>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub(super) contender: usize,
    pub(super) warms: bool,
    /// Where in the pool this turn starts.
    pub(super) own_offset: u64,
    /// A place in the pool that is the same for the whole round.
    pub(super) shared_offset: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Lap {
    pub ns: f64,
    /// The whole turn.
    pub spent: Duration,
}

struct Runner {
    contender: usize,
    warms: bool,
    samples: Result<Vec<Option<f64>>, Death>,
    /// In the current worker.
    spent: Duration,
}

impl Meter {
    /// Times contenders, each given with the time of its call. Equal indices in their samples are
    /// the same round. Rounds that are stopped still say who had died.
    pub fn rounds(
        &mut self,
        inputs: &Inputs,
        contenders: &[(usize, Duration)],
        schedule: Schedule,
        seed: u64,
    ) -> (Vec<Series>, Result<(), Stop>) {
        let rounds = schedule.most_rounds.max(schedule.fewest_rounds);
        let mut runners: Vec<_> = (contenders.iter())
            .map(|&(contender, call)| Runner {
                contender,
                warms: call < SELF_WARMING,
                samples: Ok(vec![None; rounds]),
                spent: Duration::ZERO,
            })
            .collect();
        let mut dice = Dice::new(seed);
        let time_each = schedule.time_each / schedule.workers as u32;
        let outcome = (0..schedule.workers).try_for_each(|worker| {
            self.worker.restart();
            (runners.iter_mut()).for_each(|runner| runner.spent = Duration::ZERO);
            // Dealt out in turn, so that even the first few rounds are spread over all workers.
            for round in (worker..rounds).step_by(schedule.workers) {
                let mut field: Vec<_> = (runners.iter_mut())
                    .filter(|runner| runner.samples.is_ok())
                    .filter(|runner| round < schedule.fewest_rounds || runner.spent < time_each)
                    .collect();
                for last in 1..field.len() {
                    field.swap(last, dice.below(last + 1));
                }
                self.round(inputs, round, field, &mut dice)?;
            }
            Ok(())
        });
        let unbroken = |samples: Vec<Option<f64>>| samples.into_iter().map_while(|ns| ns).collect();
        let series = runners.into_iter().map(|runner| Series {
            contender: runner.contender,
            samples: runner.samples.map(unbroken),
        });
        (series.collect(), outcome)
    }

    /// If a contender dies, the round is run again without it.
    fn round(
        &mut self,
        inputs: &Inputs,
        round: usize,
        mut field: Vec<&mut Runner>,
        dice: &mut Dice,
    ) -> Result<(), Stop> {
        while !field.is_empty() {
            let shared_offset = dice.word();
            let turns = field.iter().map(|runner| Turn {
                contender: runner.contender,
                warms: runner.warms,
                own_offset: dice.word(),
                shared_offset,
            });
            let request = Request::Round(inputs.clone(), turns.collect());
            match self.ask::<Vec<Lap>>(request, self.roomy()) {
                Ok(laps) => {
                    for (runner, lap) in field.drain(..).zip(laps) {
                        runner.spent += lap.spent;
                        if let Ok(samples) = &mut runner.samples {
                            samples[round] = Some(lap.ns);
                        }
                    }
                }
                Err(Stop::Died(death)) => {
                    let is_dead =
                        |runner: &&mut Runner| death.party == Party::Contender(runner.contender);
                    match field.iter().position(is_dead) {
                        Some(dead) => field.remove(dead).samples = Err(death),
                        None => return Err(Stop::Died(death)),
                    }
                }
                Err(Stop::Interrupted) => return Err(Stop::Interrupted),
            }
        }
        Ok(())
    }
}
