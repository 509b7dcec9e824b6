//! One round: each contender gets a new process, and all take short turns on the same new inputs.
//!
//! So what the machine does to one it does to the others a moment later, and nobody meets an input
//! that it has met, unless the shape draws it again.

use std::time::Duration;

use protocol::{Case, Inputs, Lap, Random, Started, Stop, Timer, Turn, derive_seed};
use statistics::median;

use super::Variety;
use super::lane::{Lane, Taken};
use super::{LONG_CALL, Meter, TimedPoint};

/// A turn takes about so many nanoseconds, with the making of its inputs.
pub(super) const TURN_NS: f64 = 1e6;

/// A contender has so many turns in a row. Its rivals empty the caches, and filling them again has
/// taken a third of a turn.
const IN_A_ROW: usize = 4;

/// A program that stays alive is first called for so long, since it may compile itself as it runs.
const COMPILING: Duration = Duration::from_millis(100);

/// The inputs of a turn, and how many turns there are.
type Plan = [usize; 2];

/// A lane in one round.
struct Entrant<'a> {
    lane: &'a mut Lane,
    timer: Box<dyn Timer>,
    count: usize,
    turns: usize,
    taken: Taken,
    /// Where its next turn is to run.
    core: Option<usize>,
}

impl Entrant<'_> {
    fn end(mut self, planned_pace: f64, length: usize) -> Taken {
        // Not the mean, or a rare slow call would shorten the very rounds that have to meet more of them.
        let pace = median(&Vec::from_iter(self.taken.laps.iter().map(|it| it.pace())));
        (self.taken.paces, self.taken.length) = ([planned_pace, pace], length);
        self.taken.add_up();
        self.taken
    }
}

impl Meter<'_> {
    /// Finds out how many of a lane's inputs fill a turn.
    pub(super) fn find_pace(&mut self, point: &TimedPoint, lane: &mut Lane) -> Result<(), Stop> {
        if lane.pace >= TURN_NS {
            return Ok(());
        }
        let mut it = self.enter(lane, 0, [1, 1]);
        self.turn(point, &mut it, Inputs::Listed(point.some(1)))?;
        while !it.lane.is_lost {
            let inputs = match point.variety {
                Variety::One(_) => Inputs::Again(it.count),
                _ if point.is_sifted => {
                    Inputs::Listed(point.pool.iter().cycle().take(it.count).cloned().collect())
                }
                _ => Inputs::Drawn(point.draws, 0..it.count as u64),
            };
            let lap = self.turn(point, &mut it, inputs)?;
            it.lane.pace = lap.pace();
            if lap.took.as_nanos() as f64 > TURN_NS / 8.0 || lap.has_kept_memory {
                break;
            }
            it.count *= 8;
        }
        Ok(())
    }

    /// What each of `lanes` measures in the round with this number, of so many turns. If it has had
    /// that round, it meets the same inputs.
    pub(super) fn round(
        &mut self,
        point: &TimedPoint,
        lanes: &mut [&mut Lane],
        (number, cycles): (usize, usize),
    ) -> Result<Vec<Taken>, Stop> {
        let pace = |it: &Lane| it.rounds.get(number).map_or(it.pace, |it| it.paces[0]);
        let paces = Vec::from_iter(lanes.iter().map(|it| pace(it)));
        let mut all = Vec::from_iter(lanes.iter_mut().zip(&paces).map(|(lane, &pace)| {
            // Rivals of a like pace take the very same inputs, so that the luck of the draw cancels.
            let alike = paces.iter().filter(|&&it| 2.0 * it > pace);
            let turns = TURN_NS / alike.fold(pace, |a, &b| a.min(b));
            let plan =
                [turns, cycles as f64 * turns.min(1.0)].map(|it| it.round().max(1.0) as usize);
            self.enter(lane, number, plan)
        }));
        let (first, start) = ((number as u64) << 32, self.referee.runner().now());
        let mut places = (all.iter().map(|it| it.count * (it.turns + 1))).fold(2, usize::max);
        let is_one = point.has_one_input();
        let sifted = (point.is_sifted && !is_one).then(|| self.sift(point, first, places));
        let sifted = sifted.transpose()?.inspect(|it| places = it.len());
        let place = |number: usize| first + number as u64;
        let inputs = |it: &Entrant, from: usize| match &sifted {
            _ if is_one && it.taken.opening.is_some() => Inputs::Again(it.count),
            Some(cases) => Inputs::Listed(cases[from..from + it.count].to_vec()),
            None => Inputs::Drawn(point.draws, place(from)..place(from + it.count)),
        };
        let sifted_at = self.referee.runner().now();
        // Side by side, and all before any is timed.
        all.iter_mut().for_each(|it| it.timer.begin_to_start());
        all.iter_mut().for_each(|it| it.timer.wait_for_start());
        let starting = (self.referee.runner().now() - sifted_at) / all.len() as u32;
        for it in &mut all {
            it.lane.spent += sifted_at - start + starting;
            it.count = it.count.min(places / 2);
            it.turns = it.turns.min(places / it.count - 1);
        }
        let mut random = Random::new(derive_seed(self.own.seed, first + point.index as u64));
        for cycle in (0..cycles).step_by(IN_A_ROW) {
            // The scheduler picks a core for the first, and the others follow it there.
            let mut core = None;
            for next in shuffled(all.len(), &mut random) {
                let it = &mut all[next];
                it.core = core;
                if cycle == 0 && it.lane.timed.started != Some(Started::ForEachCase) {
                    self.open(point, it, number)?;
                    self.warm_up(point, it, inputs(it, places - it.count))?;
                }
                // A slow contender's few turns are spread over the round.
                let due = (it.turns * cycles.min(cycle + IN_A_ROW)).div_ceil(cycles);
                while it.taken.laps.len() < due && !it.taken.lap.has_kept_memory && !it.lane.is_lost
                {
                    let lap = self.turn(point, it, inputs(it, it.taken.laps.len() * it.count))?;
                    it.taken.lap += lap;
                    it.taken.laps.push(lap);
                }
                core = it.core;
            }
        }
        all.iter().for_each(|it| it.timer.hang_up());
        let ended = all
            .into_iter()
            .zip(paces)
            .map(|(it, pace)| it.end(pace, cycles));
        Ok(ended.collect())
    }

    fn enter<'a>(&self, lane: &'a mut Lane, round: usize, [count, turns]: Plan) -> Entrant<'a> {
        let build =
            (lane.baseline).map_or(self.referee.runner(), |it| &*self.own.baselines[it].runner);
        Entrant {
            timer: build.timer(lane.timed.contender, round),
            lane,
            count,
            turns,
            taken: Taken::default(),
            core: None,
        }
    }

    /// Times a new process's first meeting with the inputs that will come again.
    fn open(&mut self, point: &TimedPoint, it: &mut Entrant, round: usize) -> Result<(), Stop> {
        let (warm_up, new): (Vec<Case>, _) = match &point.variety {
            Variety::Endless => return Ok(()),
            Variety::One(unlike) => (unlike.iter().cloned().collect(), point.some(1)),
            Variety::Few(all, _) => {
                let count = all.len().min(2 * it.count);
                let warm = count.div_ceil(4);
                let some = all.iter().cycle().skip(round * warm % all.len());
                let mut some = some.take(count).cloned();
                (some.by_ref().take(warm).collect(), some.collect())
            }
        };
        if !warm_up.is_empty() {
            self.turn(point, it, Inputs::Listed(warm_up))?;
        }
        let turn = Turn {
            repeats: matches!(point.variety, Variety::Few(..)),
            ..point.turn(it, Inputs::Listed(new))
        };
        it.taken.opening = Some(self.take(point, it, &turn)?);
        Ok(())
    }

    /// Whatever a contender builds once, and the first growth of its heap, stay off the record.
    fn warm_up(&mut self, point: &TimedPoint, it: &mut Entrant, on: Inputs) -> Result<(), Stop> {
        let end =
            self.referee.runner().now() + COMPILING * u32::from(it.lane.timed.started.is_some());
        let mut is_warm = it.taken.opening.is_some() && it.lane.pace >= TURN_NS;
        // glibc maps a large block the first time, and grows its heap for it only the second.
        let mut is_second_due = it.count == 1 && it.lane.pace < LONG_CALL.as_nanos() as f64;
        while !is_warm {
            self.turn(point, it, on.clone())?;
            is_warm = !std::mem::take(&mut is_second_due) && self.referee.runner().now() >= end;
            is_warm |= it.lane.is_lost;
        }
        Ok(())
    }

    fn turn(&mut self, point: &TimedPoint, it: &mut Entrant, inputs: Inputs) -> Result<Lap, Stop> {
        self.take(point, it, &point.turn(it, inputs))
    }

    /// After a failure, the turn's inputs are the loaded ones. A baseline's failure only ends its own lane.
    fn take(&mut self, point: &TimedPoint, it: &mut Entrant, turn: &Turn) -> Result<Lap, Stop> {
        if it.lane.is_lost {
            return Ok(Lap::default());
        }
        let start = self.referee.runner().now();
        let outcome = it.timer.take(turn);
        it.lane.spent += self.referee.runner().now() - start;
        match outcome {
            Err(stop) if it.lane.baseline.is_some() => {
                it.lane.is_lost = true;
                self.note_lost_baseline(stop).map(|()| Lap::default())
            }
            Err(Stop::Failed(mut failure)) => {
                self.own.loaded = match turn.inputs {
                    Inputs::Again(_) => point.some(1),
                    _ => turn.inputs.cases().collect(),
                };
                failure.inputs = 0..self.own.loaded.len();
                Err(Stop::Failed(failure))
            }
            outcome => outcome.inspect(|lap| it.core = lap.core),
        }
    }
}

impl TimedPoint {
    fn turn(&self, it: &Entrant, inputs: Inputs) -> Turn {
        let timed = it.lane.timed;
        let repeats = timed.has_setup() && !self.has_one_input();
        Turn {
            contender: timed.contender,
            inputs,
            block: match () {
                _ if self.is_singly => 1,
                _ if repeats => self.most_states,
                // What is prepared may hold files or threads.
                _ if timed.has_prepare => it.count.div_ceil(8),
                _ => it.count,
            },
            repeats,
            core: it.core,
        }
    }
}

fn shuffled(count: usize, random: &mut Random) -> Vec<usize> {
    let mut order = Vec::new();
    (0..count).for_each(|it| order.insert(random.below(it + 1), it));
    order
}
