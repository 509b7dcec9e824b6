//! Timing two builds in turns, until each comparison is settled.
//!
//! In each round both builds get a new process and the next layout. They take short turns on one
//! benchmark after another, so what the machine does to one it does to the other a moment later.

pub mod benches;
mod channel;
mod divan;
pub mod generated;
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

/// A side that seems much the slower is paced again so often, unless it is slower than any pause could make it.
const SECOND_OPINIONS: usize = 4;
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// With one layout, a time may be off by this factor on each side. Copies of one function at other addresses have differed by 1.39.
const LAYOUT: f64 = 1.18;

/// One build's benchmarks.
trait Timer {
    /// Ends its process. The next has the layout of this round.
    fn begin(&mut self, round: usize);

    /// The error is a clause, such as "it panics".
    fn turn(&mut self, name: &str, iterations: u64, limit: Duration) -> Result<Turn, String>;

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
    /// For each side: the iterations of a turn, and how long that takes.
    paces: Option<[(u64, Duration); 2]>,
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
            self.round(round)?;
        }
        self.timers.iter_mut().for_each(|it| it.begin(0));
        Ok(())
    }

    fn round(&mut self, number: usize) -> Result<(), String> {
        self.timers.iter_mut().for_each(|it| it.begin(number));
        for place in 0..self.entries.len() {
            protocol::go_on().map_err(|_| "the run was stopped")?;
            if self.entries[place].is_open(self.effort) {
                self.entries[place].failure = self.take_turns(place).err();
            }
        }
        Ok(())
    }

    fn take_turns(&mut self, place: usize) -> Result<(), (usize, String)> {
        let paces = match self.entries[place].paces {
            Some(paces) => paces,
            None => self.find_paces(place)?,
        };
        let (entry, effort) = (&mut self.entries[place], self.effort);
        entry.paces = Some(paces);
        let longest = paces[OLD].1.max(paces[NEW].1);
        let count = (2 * TURNS as u32 * effort.turn)
            .div_duration_f64(longest)
            .clamp(1.0, TURNS as f64) as usize;
        let warm_ups =
            usize::from(!self.timers[OLD].is_always_new() && longest < 100 * effort.turn);
        // What a benchmark does once in many iterations comes at another place in each round.
        let (extra, first) = (self.random.below(32) as u64, self.random.below(2));
        let mut turns = [Vec::new(), Vec::new()];
        for turn in 0..2 * (warm_ups + count) {
            let side = (first + turn.div_ceil(2)) % 2;
            let iterations = paces[side].0 + paces[side].0 * extra / 128;
            let limit = effort.limit.max(HANG_FACTOR * paces[side].1);
            let taken = self.timers[side]
                .turn(&entry.key, iterations, limit)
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

    /// Sides of a like pace run the same number of iterations.
    fn find_paces(&mut self, place: usize) -> Result<[(u64, Duration); 2], (usize, String)> {
        let (key, effort) = (&self.entries[place].key, self.effort);
        let mut pace = |side: usize, limit| {
            pace(&mut *self.timers[side], key, effort.turn, limit).map_err(|it| (side, it))
        };
        let limit_after =
            |wall: Duration| (HANG_FACTOR * wall).max(SHORTEST_HANG.min(3 * effort.limit));
        let old = pace(OLD, effort.limit)?;
        let mut both = [old, pace(NEW, limit_after(old.1))?];
        let are_alike = |[old, new]: [(u64, _); 2]| old.0.max(new.0) < 4 * old.0.min(new.0);
        // A pause of the machine leaves a side with too few iterations. Those run cold, and would look slow in every round.
        for _ in 0..SECOND_OPINIONS {
            let slower = usize::from(both[NEW].0 < both[OLD].0);
            if !are_alike(both) && both[slower].1 < LONGEST_PAUSE {
                both[slower] = both[slower].max(pace(slower, limit_after(both[slower].1))?);
            }
        }
        // Unlike counts may only sharpen a gap that is there at like counts.
        let (fewer, mut least) = (both[OLD].0.min(both[NEW].0), [f64::MAX; 2]);
        let is_doubtful = !are_alike(both) && both.iter().all(|it| it.1 < LONGEST_PAUSE);
        for side in [OLD, NEW].repeat(SECOND_OPINIONS * usize::from(is_doubtful)) {
            let turn = self.timers[side]
                .turn(key, fewer, limit_after(both[side].1))
                .map_err(|it| (side, it))?;
            least[side] = least[side].min(turn.ns);
        }
        if are_alike(both)
            || (is_doubtful && least[OLD].max(least[NEW]) < 4.0 * least[OLD].min(least[NEW]))
        {
            both.iter_mut().for_each(|it| it.0 = fewer);
        }
        Ok(both)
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
            let iterations = entry.paces.map_or(1, |it| it[OLD].0.min(it[NEW].0));
            entry.timing.grew = why::grew(
                self.timers
                    .each_ref()
                    .map(|it| it.profile(&entry.key, iterations)),
                iterations,
            );
        }
    }
}

/// The iterations that fill a turn of the `wanted` length, and how long they take.
fn pace(
    timer: &mut dyn Timer,
    key: &str,
    wanted: Duration,
    limit: Duration,
) -> Result<(u64, Duration), String> {
    let (mut iterations, mut fixed) = (1, None);
    loop {
        let turn = timer.turn(key, iterations, limit)?;
        // What it does off its clock may be the same for any number of iterations, or grow with them.
        let most = *fixed.get_or_insert((2 * turn.wall).max(4 * wanted));
        let room = (wanted.as_nanos() as f64 / turn.ns.max(1.0)).min(
            most.div_duration_f64(turn.wall)
                .max(if iterations == 1 { 2.0 } else { 1.0 }),
        );
        if room < 1.5 || iterations >> 30 > 0 {
            return Ok((iterations, turn.wall));
        }
        iterations = (iterations as f64 * room.min(16.0)).ceil() as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A call takes `ns`, and a turn 400 ns more while caches fill. Its first turns meet a pause.
    struct Scripted {
        ns: f64,
        /// What an iteration takes off the clock, where the pauses then fall too.
        setup: f64,
        pauses: usize,
    }

    impl Timer for Scripted {
        fn begin(&mut self, _: usize) {}

        fn turn(&mut self, _: &str, iterations: u64, _: Duration) -> Result<Turn, String> {
            let has_waited = self.pauses > 0;
            self.pauses -= usize::from(has_waited);
            let (own, pause) = (
                self.ns * iterations as f64 + 400.0,
                4e6 * f64::from(has_waited),
            );
            let ns = if self.setup > 0.0 { own } else { own + pause };
            Ok(Turn {
                ns,
                wall: Duration::from_nanos((own + pause + self.setup * iterations as f64) as u64),
                has_waited,
            })
        }

        fn profile(&self, _: &str, _: u64) -> Option<String> {
            None
        }
    }

    #[test]
    fn a_pause_while_the_pace_is_found_does_not_move_the_ratio() {
        for (ns, setup, pauses) in [
            (70.0, 0.0, 1),
            (70.0, 0.0, 3),
            (7_000.0, 0.0, 1),
            (70.0, 5e4, 1),
        ] {
            let mut contest = Contest {
                timers: [
                    Box::new(Scripted {
                        ns: 70.0,
                        setup,
                        pauses: 0,
                    }),
                    Box::new(Scripted { ns, setup, pauses }),
                ],
                entries: vec![Entry::new(
                    "it".into(),
                    "",
                    TimingSource::Criterion,
                    10.0,
                    true,
                )],
                effort: Effort {
                    turn: Duration::from_micros(if setup > 0.0 { 100 } else { 1_000 }),
                    due: Duration::ZERO,
                    most: Duration::ZERO,
                    most_rounds: 5,
                    limit: LONGEST_TURN,
                },
                random: Random::new(0),
            };
            contest.run(None, &mut |_| {}).unwrap();
            let ratio = JudgedTiming::of(&contest.entries[0].timing)
                .unwrap()
                .ratio
                .estimate;
            assert!((ratio / (ns / 70.0) - 1.0).abs() < 0.01, "{ratio}");
        }
    }
}
