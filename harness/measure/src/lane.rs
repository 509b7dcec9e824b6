//! A contender's way through the rounds of a point, and the times that it comes to.

use std::time::Duration;

use protocol::Lap;
use results::Rounds;
use statistics::{FLOOR, LOOKS, Series, median};

use super::Variety;
use super::{TimedContender, TimedPoint};

/// A process's first call finds the caches and the branch predictor cold, which costs any code up to so many
/// nanoseconds.
const COLD_START_NS: f64 = 2_000.0;

pub(super) struct Lane {
    pub timed: TimedContender,
    /// The baseline whose executable it runs, if not today's.
    pub baseline: Option<usize>,
    /// The nanoseconds that an input typically takes, with all that is off the clock.
    pub pace: f64,
    pub rounds: Vec<Taken>,
    /// The time of its rounds, with that of starting their processes.
    pub spent: Duration,
    /// Whether a baseline's executable has failed, and so has no times.
    pub is_lost: bool,
}

/// What one process measured.
#[derive(Clone, Default)]
pub(super) struct Taken {
    /// Each turn, and their sum.
    pub laps: Vec<Lap>,
    pub lap: Lap,
    /// Its first meeting with inputs that come again.
    pub opening: Option<Lap>,
    /// The nanoseconds of a call, in the turns that had no long pause.
    pub typical_ns: f64,
    /// The pace that it was planned by, and the pace that it had.
    pub paces: [f64; 2],
    /// The turns that it was planned to have.
    pub length: usize,
    /// How often it was taken again, and whether it came out the same.
    pub retakes: usize,
    pub is_confirmed: bool,
}

impl Taken {
    /// A neighbour on the core slows a turn up to twofold. More than that is the contender's own pause.
    fn longest_unpaused_ns(&self) -> f64 {
        2.0 * median(&Vec::from_iter(self.laps.iter().map(|it| it.means()[0])))
    }

    pub fn add_up(&mut self) {
        let most = self.longest_unpaused_ns();
        let usual = (self.laps.iter().map(|it| it.means()[0])).filter(|&it| it <= most);
        self.typical_ns = usual.clone().sum::<f64>() / usual.count() as f64;
        self.lap = Lap::default();
        self.laps.iter().for_each(|&it| self.lap += it);
    }

    /// Keeps the quicker take of each turn. What is due to the inputs comes `again`, and what is due to
    /// the machine does not. A pause that is sure to be the contender's own stays either way.
    pub fn keep_the_quicker(&mut self, again: Self) {
        let most = self.longest_unpaused_ns();
        let openings = self.opening.iter_mut().zip(again.opening);
        for (own, other) in self.laps.iter_mut().zip(again.laps).chain(openings) {
            let is_pause = !own.is_by_wall && own.means()[0] > most;
            if own.inputs == other.inputs && other.ns < own.ns && !is_pause {
                *own = other;
            }
        }
        self.retakes += 1;
        self.add_up();
    }

    /// The nanoseconds of a call, without any pause that is sure to be the contender's own.
    pub fn unexplained_ns(&self) -> f64 {
        [self.typical_ns, self.lap.means()[0]][usize::from(self.lap.is_by_wall)]
    }
}

/// The times so far of each of a point's lanes.
pub(super) fn times(point: &TimedPoint, lanes: &[Lane]) -> Vec<Rounds> {
    let of = |(place, lane): (usize, &Lane)| {
        let others = lanes.iter().enumerate().filter(|it| it.0 != place);
        let shared = others.map(|it| it.1.rounds.len()).max();
        lane.times(point, shared.unwrap_or(usize::MAX))
    };
    lanes.iter().enumerate().map(of).collect()
}

impl Lane {
    pub fn new(point: &TimedPoint, timed: TimedContender, baseline: Option<usize>) -> Self {
        let setup = timed.setup * u32::from(!point.has_one_input());
        Self {
            timed,
            baseline,
            pace: (timed.call + setup).as_nanos() as f64,
            rounds: Vec::new(),
            spent: Duration::ZERO,
            is_lost: false,
        }
    }

    pub fn total(&self) -> Lap {
        let mut total = Lap::default();
        self.rounds.iter().for_each(|it| total += it.lap);
        total
    }

    /// The time of a call in its quicker rounds.
    pub fn quiet_ns(&self) -> f64 {
        let mut all = Vec::from_iter(self.rounds.iter().map(Taken::unexplained_ns));
        all.sort_by(f64::total_cmp);
        all[all.len() / 4]
    }

    /// Its rivals have been in the first `shared` rounds.
    fn times(&self, point: &TimedPoint, shared: usize) -> Rounds {
        let (total, has_setup) = (self.total(), self.timed.has_setup());
        let mut times = Rounds {
            looks: Some(LOOKS),
            calls: Some(total.calls),
            inputs: Some(match &point.variety {
                Variety::One(_) => 1,
                Variety::Few(all, true) => total.inputs.min(all.len() as u64),
                _ => total.inputs,
            }),
            ..Rounds::default()
        };
        let typical = self.rounds.iter().take(shared).map(|it| it.typical_ns);
        let (usual, mut cold) = (median(&Vec::from_iter(typical)), 0.0);
        for (number, it) in self.rounds.iter().enumerate() {
            // Alone, it has no rival to show that the machine's speed has changed, as it may twofold. Its
            // typical turn has to show that, and the round counts for its slow calls.
            let scale = (usual / it.typical_ns).clamp(0.5, 2.0);
            let scale = if number < shared { 1.0 } else { scale };
            let [later, _, making] = it.lap.means();
            times.samples.push(later * scale);
            times.weights.push(it.lap.inputs);
            let Some(new) = it.opening.or(has_setup.then_some(it.lap)) else {
                continue;
            };
            let [again, mut first, first_making] = new.means();
            if matches!(point.variety, Variety::Few(..)) {
                // The inputs that differ may be dearer than those that the shape mostly draws.
                first = first.min(later + (first - again).max(0.0));
            }
            times.first.push(first * scale);
            let making = if making > 0.0 { making } else { first_making };
            times.setups.extend(has_setup.then_some(making * scale));
            cold = (it.opening).map_or(0.0, |it| COLD_START_NS / it.inputs as f64);
        }
        let [first, later] = [Series::of(&times).first(), Series::of(&times)].map(Series::ns);
        times.gains = first > (later * FLOOR).max(later + cold);
        // A smaller error is lost in the noise. None takes a time to 0, so that ratios stay finite.
        let error = total.error_ns / total.ns;
        times.uncertainty = (error > 0.01).then_some([(1.0 - error).max(0.001), 1.0 + error]);
        times
    }
}
