//! Timing two builds in turns, until each comparison is settled.
//!
//! In each round both builds get a new process and the next layout. They take short turns on one core,
//! benchmark after benchmark, so what the machine does to one it does to the other a moment later.

pub mod benches;
mod channel;
mod divan;
pub mod generated;
mod pacing;
mod why;

use std::time::{Duration, Instant};

use analysis::{JudgedTiming, Speed};
use protocol::Random;
use results::{Rounds, Timing, TimingSource, Untimed};
use statistics::LOOKS;

use super::changed::{NEW, OLD};

const FEWEST_ROUNDS: usize = 5;

/// Each side has at most so many turns in a round.
const TURNS: usize = 4;

/// A turn is a hang if it takes longer than this on the old side, and on the new side longer than the
/// least of these and so many times the old one's.
const LONGEST_TURN: Duration = Duration::from_secs(30);
const SHORTEST_HANG: Duration = Duration::from_secs(5);
const HANG_FACTOR: u32 = 30;

/// With one layout, a time may be off by this factor on each side. Copies of one function at other addresses have differed by 1.39.
const LAYOUT: f64 = 1.18;

/// One build's benchmarks.
trait Timer {
    /// Ends its process. The next has the layout of this round.
    fn begin(&mut self, round: usize);

    /// The error is a clause, such as "it panics".
    fn turn(
        &mut self,
        name: &str,
        iterations: u64,
        core: Option<usize>,
        limit: Duration,
    ) -> Result<Turn, String>;

    /// Whether a turn is a new process, which warms itself up.
    fn is_always_new(&self) -> bool {
        false
    }

    /// A file of callgrind's, for about so many iterations.
    fn profile(&self, name: &str, iterations: u64) -> Option<String>;
}

#[derive(Clone, Copy)]
struct Turn {
    /// What the benchmark's own loop measured, for all iterations.
    ns: f64,
    /// With all that it keeps off its clock.
    wall: Duration,
    /// Whether it spent a part of that time off the processor.
    has_waited: bool,
}

/// How much a kind of benchmark gets.
#[derive(Clone, Copy)]
struct Effort {
    turn: Duration,
    /// On each side: what it gets before it passes, and at most.
    due: Duration,
    most: Duration,
    most_rounds: usize,
    /// The longest turn of the old side.
    limit: Duration,
}

/// Some benchmarks that both builds have.
struct Contest<'a> {
    timers: [Box<dyn Timer + 'a>; 2],
    entries: Vec<Entry>,
    effort: Effort,
    random: Random,
}

struct Entry {
    /// What its timers call it.
    key: String,
    timing: Timing,
    paces: Option<[pacing::Pace; 2]>,
    spent: Duration,
    /// The side on which it has failed, and how.
    failure: Option<(usize, String)>,
}

#[derive(Default)]
pub struct Times {
    pub timings: Vec<Timing>,
    pub untimed: Vec<Untimed>,
}

impl Times {
    pub fn extend(&mut self, other: Self) {
        self.timings.extend(other.timings);
        self.untimed.extend(other.untimed);
    }

    pub fn have_regressed(&self) -> bool {
        self.untimed.iter().any(|it| it.fails)
            || self
                .timings
                .iter()
                .filter_map(JudgedTiming::of)
                .any(|it| it.fails())
    }
}

impl Entry {
    fn new(
        key: String,
        package: &str,
        source: TimingSource,
        fail_above: f64,
        has_layouts: bool,
    ) -> Self {
        let rounds = Rounds {
            looks: Some(LOOKS),
            uncertainty: (!has_layouts).then_some([LAYOUT.recip(), LAYOUT]),
            ..Rounds::default()
        };
        Self {
            timing: Timing {
                package: package.to_owned(),
                name: key.clone(),
                source,
                rounds: [rounds.clone(), rounds],
                fail_above,
                comparisons: 1,
                allowed: false,
                was_edited: false,
                code: Vec::new(),
                grew: Vec::new(),
            },
            key,
            paces: None,
            spent: Duration::ZERO,
            failure: None,
        }
    }

    fn is_open(&self, effort: Effort) -> bool {
        let rounds = self.timing.rounds[OLD].samples.len();
        let is_unsettled = |it: JudgedTiming| {
            // Whether it is the same or only nearly so fails nothing, and gets a few more rounds only.
            let is_nameless = it.speed == Speed::Undecided
                && it.timing.rounds[OLD].uncertainty.is_none()
                && rounds < 3 * FEWEST_ROUNDS;
            it.is_open || is_nameless || (!it.has_regressed && self.spent < 2 * effort.due)
        };
        let can_go_on = rounds < effort.most_rounds
            && (self.spent < 2 * effort.most
                || rounds < 3 * FEWEST_ROUNDS && self.may_have_regressed());
        self.failure.is_none()
            && (rounds < FEWEST_ROUNDS
                || (can_go_on && JudgedTiming::of(&self.timing).is_some_and(is_unsettled)))
    }

    fn may_have_regressed(&self) -> bool {
        JudgedTiming::of(&self.timing).is_some_and(|it| {
            !it.has_regressed && it.ratio.estimate > 1.0 + self.timing.fail_above / 100.0
        })
    }
}

impl Contest<'_> {
    /// It tells `progress` how many are still open. After a `deadline` each gets only the fewest rounds.
    fn run(
        &mut self,
        deadline: Option<Instant>,
        progress: &mut dyn FnMut(usize),
    ) -> Result<(), String> {
        for round in 1.. {
            let is_late = round > FEWEST_ROUNDS && deadline.is_some_and(|it| Instant::now() > it);
            let open = self
                .entries
                .iter()
                .filter(|it| it.is_open(self.effort))
                .count();
            if open == 0 || is_late {
                break;
            }
            progress(open);
            self.round(round, &mut |_| {})?;
        }
        self.timers.iter_mut().for_each(|it| it.begin(0));
        Ok(())
    }

    /// It tells `progress` how many have had their turns.
    fn round(&mut self, number: usize, progress: &mut dyn FnMut(usize)) -> Result<(), String> {
        self.timers.iter_mut().for_each(|it| it.begin(number));
        for place in 0..self.entries.len() {
            protocol::go_on().map_err(|_| "the run was stopped")?;
            progress(place);
            if self.entries[place].is_open(self.effort) {
                self.entries[place].failure = self.take_turns(place).err();
            }
        }
        Ok(())
    }

    fn take_turns(&mut self, place: usize) -> Result<(), (usize, String)> {
        let paces = match self.entries[place].paces {
            Some(paces) => paces,
            None => pacing::of_both(&mut self.timers, &self.entries[place].key, self.effort)?,
        };
        let (entry, effort) = (&mut self.entries[place], self.effort);
        entry.paces = Some(paces);
        let longest = paces[OLD].wall.max(paces[NEW].wall);
        let count = (2 * TURNS as u32 * effort.turn)
            .div_duration_f64(longest)
            .clamp(1.0, TURNS as f64) as usize;
        let warm_ups =
            usize::from(!self.timers[OLD].is_always_new() && longest < 100 * effort.turn);
        // What a benchmark does once in many iterations comes at another place in each round.
        let (extra, first) = (self.random.below(32) as u64, self.random.below(2));
        // Two cores can differ twofold for seconds on end, and the system would keep each side on its own.
        let (mut turns, core) = ([Vec::new(), Vec::new()], sys::core());
        for turn in 0..2 * (warm_ups + count) {
            let side = (first + turn.div_ceil(2)) % 2;
            let iterations = paces[side].iterations + paces[side].iterations * extra / 128;
            let limit = effort.limit.max(HANG_FACTOR * paces[side].wall);
            let taken = self.timers[side]
                .turn(&entry.key, iterations, core, limit)
                .map_err(|it| (side, it))?;
            entry.spent += taken.wall;
            turns[side].extend((turn >= 2 * warm_ups).then_some(Turn {
                ns: taken.ns / iterations as f64,
                ..taken
            }));
        }
        for (rounds, mut turns) in entry.timing.rounds.iter_mut().zip(turns) {
            // If every turn waits, that is the benchmark's own doing.
            if turns.iter().any(|it| !it.has_waited) {
                turns.retain(|it| !it.has_waited);
            }
            rounds
                .samples
                .push((turns.iter().map(|it| it.ns).sum::<f64>() / turns.len() as f64).max(0.01));
            rounds.weights.push(1);
        }
        Ok(())
    }

    /// Says for each that has regressed which functions have grown.
    fn explain(&mut self) {
        let regressed = self
            .entries
            .iter_mut()
            .filter(|it| JudgedTiming::of(&it.timing).is_some_and(|it| it.fails()));
        for entry in regressed
            .take(why::MOST_EXPLAINED)
            .filter(|_| remote::has_valgrind())
        {
            let iterations = entry
                .paces
                .map_or(1, |it| it[OLD].iterations.min(it[NEW].iterations));
            entry.timing.grew = why::grew(
                self.timers
                    .each_ref()
                    .map(|it| it.profile(&entry.key, iterations)),
                iterations,
            );
        }
    }
}
