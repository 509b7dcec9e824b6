//! How many iterations each side runs in a turn.
//!
//! Few iterations run cold, and look slow. So both sides run as many, unless one is far slower even then.

use std::time::Duration;

use super::{Effort, HANG_FACTOR, NEW, OLD, SHORTEST_HANG, Timer, Turn};

/// A side is far slower from this factor.
const FAR: u64 = 4;

/// A turn that may have met a pause of the machine is taken so often, unless it is longer than any pause.
const OPINIONS: usize = 4;
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Pace {
    pub iterations: u64,
    /// How long a turn of those takes.
    pub wall: Duration,
}

/// The error has the side on which the benchmark fails, and how.
pub fn of_both(
    timers: &mut [Box<dyn Timer + '_>; 2],
    key: &str,
    effort: Effort,
) -> Result<[Pace; 2], (usize, String)> {
    let limit_after = |it: Pace| (HANG_FACTOR * it.wall).max(SHORTEST_HANG.min(3 * effort.limit));
    let mut pace = |side: usize, limit| {
        of_one(&mut *timers[side], key, effort.turn, limit).map_err(|it| (side, it))
    };
    let old = pace(OLD, effort.limit)?;
    let both = [old, pace(NEW, limit_after(old))?];
    let [old, new] = both.map(|it| it.iterations);
    let iterations = old.min(new);
    if old.max(new) >= FAR * iterations {
        let mut ns = |side: usize| {
            let turn = || timers[side].turn(key, iterations, None, limit_after(both[side]));
            quickest(turn, |_| true)
                .map(|it| it.ns)
                .map_err(|it| (side, it))
        };
        let (old, new) = (ns(OLD)?, ns(NEW)?);
        if old.max(new) >= FAR as f64 * old.min(new) {
            return Ok(both);
        }
    }
    Ok(both.map(|it| Pace { iterations, ..it }))
}

/// The iterations that fill a turn of the `wanted` length.
fn of_one(
    timer: &mut dyn Timer,
    key: &str,
    wanted: Duration,
    limit: Duration,
) -> Result<Pace, String> {
    let (mut iterations, mut fixed) = (1, None);
    loop {
        let Turn { ns, wall, .. } = quickest(
            || timer.turn(key, iterations, None, limit),
            |it| it.has_waited,
        )?;
        // What it does off its clock may be the same for any number of iterations, or grow with them.
        let most = *fixed.get_or_insert((2 * wall).max(4 * wanted));
        let room = (wanted.as_nanos() as f64 / ns.max(1.0)).min(
            most.div_duration_f64(wall)
                .max(if iterations == 1 { 2.0 } else { 1.0 }),
        );
        if room < 1.5 || iterations >> 30 > 0 {
            return Ok(Pace { iterations, wall });
        }
        iterations = (iterations as f64 * room.min(16.0)).ceil() as u64;
    }
}

/// Takes a turn again for as long as the quickest so far `is_doubtful`.
fn quickest(
    mut turn: impl FnMut() -> Result<Turn, String>,
    is_doubtful: fn(&Turn) -> bool,
) -> Result<Turn, String> {
    let mut best = turn()?;
    for _ in 1..OPINIONS {
        if is_doubtful(&best) && best.wall < LONGEST_PAUSE {
            best = std::cmp::min_by_key(best, turn()?, |it| it.wall);
        }
    }
    Ok(best)
}

#[cfg(test)]
mod tests {
    use analysis::JudgedTiming;
    use protocol::Random;
    use results::TimingSource;

    use super::super::{Contest, Entry, LONGEST_TURN};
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

        fn turn(
            &mut self,
            _: &str,
            iterations: u64,
            _: Option<usize>,
            _: Duration,
        ) -> Result<Turn, String> {
            let is_paused = self.pauses > 0;
            self.pauses -= usize::from(is_paused);
            let (own, pause) = (
                self.ns * iterations as f64 + 400.0,
                4e6 * f64::from(is_paused),
            );
            let ns = if self.setup > 0.0 { own } else { own + pause };
            Ok(Turn {
                ns,
                wall: Duration::from_nanos((own + pause + self.setup * iterations as f64) as u64),
                has_waited: ns > own,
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
