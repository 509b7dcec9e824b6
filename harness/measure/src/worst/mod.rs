//! Searching for inputs on which a contender is far slower than on the uniform ones that rank it.

mod patterns;

use std::collections::BTreeMap;
use std::slice;
use std::time::{Duration, Instant};

use protocol::{Case, Limits, Party, Random, Recipe, Stop, catch, derive_seed, text};
use results::{Verdict, Worst};
use wording::figure;

use super::{Meter, TimedPoint};
use patterns::{Choices, PATTERNS};

/// The search is made at the measured size nearest to this, where a quadratic cost shows and is
/// still soon paid, and where a usual call is no longer than this.
const BEST_SIZE: f64 = 4_096.0;
const LONGEST_USUAL_CALL: Duration = Duration::from_millis(2);
const LARGEST_SIZE: usize = 1 << 18;

/// A slowdown is reported from the first factor on, is a warning from the second, and ends the search at the third.
const NOTABLE: f64 = 3.0;
const ALARMING: f64 = 10.0;
const ENOUGH: f64 = 30.0;

/// After the patterns come so many awkward draws, and as many edits of the slowest inputs.
const DRAWS: usize = 32;

/// The slowest input is timed again up to so many times. Even a short search has so long for that.
const MOST_REPEATS: usize = 8;
const SHORTEST_CONFIRMING: Duration = Duration::from_millis(3);

/// The watchdog cannot see much less.
const SHORTEST_LIMIT: Duration = Duration::from_millis(25);

/// The most characters of an input that a warning shows.
const LONGEST_SHOWN: usize = 80;

/// A contender's search at one point.
struct Search {
    contender: usize,
    /// Its time on a usual input, taken in the same quick way as on the others.
    usual_ns: f64,
    slowest: Option<(Case, Time)>,
    is_over: bool,
}

#[derive(Clone, Copy)]
struct Time {
    ns: f64,
    was_stopped: bool,
}

impl Search {
    fn slowdown(&self) -> f64 {
        self.slowest
            .as_ref()
            .map_or(0.0, |it| it.1.ns / self.usual_ns)
    }
}

impl Meter<'_> {
    /// Gives each contender its `worst`, if it finds one in about this time.
    pub fn find_worst(&mut self, time: Duration) -> Result<(), Stop> {
        let (end, points) = (self.referee.runner().now() + time, self.points_to_search());
        let mut worst = BTreeMap::<usize, Worst>::new();
        let outcome = points.iter().enumerate().try_for_each(|(place, point)| {
            let left = end.saturating_duration_since(self.referee.runner().now());
            for (contender, found) in self.search(point, left / (points.len() - place) as u32)? {
                if (worst.get(&contender)).is_none_or(|it| it.slowdown < found.slowdown) {
                    worst.insert(contender, found);
                }
            }
            Ok(())
        });
        self.referee.runner_mut().restart();
        for (contender, worst) in worst {
            if worst.slowdown >= ALARMING {
                let shape = self.problem.shape_named(&worst.shape);
                let over = if worst.was_stopped { "over " } else { "" };
                let factor = figure::factor(worst.slowdown);
                let what = format!("takes {over}{factor} its usual time");
                let place = (shape.expect("it was measured"), worst.size);
                self.warn_of_input(place, contender, &what, &worst.input);
            }
            self.referee.set_worst(contender, worst);
        }
        outcome
    }

    /// For each drawn shape, each contender is in one of them.
    fn points_to_search(&self) -> Vec<TimedPoint> {
        let all = self.own.timed.iter();
        let mut points = Vec::from_iter(all.filter_map(|it| self.still_timed(it.index)));
        points.retain(|it| {
            self.problem.shapes[it.place().0].is_drawn() && it.place().1 <= LARGEST_SIZE
        });
        let mut best = BTreeMap::new();
        for point in &points {
            let (shape, size) = point.place();
            let distance = ((size.max(1) as f64 / BEST_SIZE).log2().abs() * 8.0) as u32;
            for it in (point.timed.iter()).filter(|it| self.problem.is_real(it.contender)) {
                let call = (it.call + it.setup).max(LONGEST_USUAL_CALL);
                let rank = (call, distance, point.index);
                let known = best.entry((shape, it.contender)).or_insert(rank);
                *known = rank.min(*known);
            }
        }
        for point in &mut points {
            let (shape, index) = (point.place().0, point.index);
            (point.timed).retain(|it| {
                best.get(&(shape, it.contender))
                    .is_some_and(|it| it.2 == index)
            });
        }
        points.retain(|it| !it.timed.is_empty());
        points
    }

    fn search(&mut self, point: &TimedPoint, time: Duration) -> Result<Vec<(usize, Worst)>, Stop> {
        // The rest is for a last slow call, and for confirming.
        let end = self.referee.runner().now() + time * 2 / 3;
        let limit = (time / 6).max(SHORTEST_LIMIT);
        let has_time = (point.timed.iter()).filter(|it| 16 * (it.call + it.setup) < time);
        let search = |contender| Search {
            contender,
            usual_ns: 0.0,
            slowest: None,
            is_over: false,
        };
        let mut searches = Vec::from_iter(has_time.map(|it| search(it.contender)));
        if searches.is_empty() {
            return Ok(Vec::new());
        }
        self.limit_calls(limit);
        let usual = &point.pool[0];
        let tape = catch(self.referee.runner_mut().tape(usual))?.unwrap_or(None);
        let choices = Choices::new(&tape.unwrap_or_default());
        if !choices.is_empty() {
            self.try_candidate(point, usual, limit, &mut searches)?;
        }
        for it in &mut searches {
            let ranked = self.ns(point.index, it.contender);
            let quick = it.slowest.take().filter(|it| !it.1.was_stopped);
            it.is_over = quick.is_none();
            it.usual_ns = quick.map_or(0.0, |it| it.1.ns).max(ranked).max(1.0);
        }
        self.try_candidates(point, &choices, (end, limit), &mut searches)?;
        searches.retain(|it| it.slowdown() >= NOTABLE);
        let mut found = Vec::new();
        for it in &searches {
            let share = (time / 6 / searches.len() as u32).max(SHORTEST_CONFIRMING);
            let worst = self.confirm(point, it, share, limit)?;
            found.extend(worst.map(|worst| (it.contender, worst)));
        }
        Ok(found)
    }

    fn try_candidates(
        &mut self,
        point: &TimedPoint,
        choices: &Choices,
        (end, limit): (Instant, Duration),
        searches: &mut [Search],
    ) -> Result<(), Stop> {
        let usual = &point.pool[0];
        let mut random = Random::new(derive_seed(self.own.seed, point.index as u64));
        for number in 0..PATTERNS.len() + 1 + 2 * DRAWS {
            let open = Vec::from_iter(searches.iter().filter(|it| !it.is_over));
            if open.is_empty() || self.referee.runner().now() >= end {
                break;
            }
            let recipe = match number.checked_sub(PATTERNS.len()) {
                None => Recipe::Tape(choices.all_with(PATTERNS[number])),
                Some(0) => Recipe::Tape(choices.alike_to_the_end()),
                Some(..=DRAWS) => Recipe::Proptest(random.word()),
                _ => {
                    let slowest = open[number % open.len()].slowest.as_ref();
                    let values = match slowest.map(|it| &it.0.recipe) {
                        Some(Recipe::Tape(values)) => values,
                        _ => &choices.values,
                    };
                    Recipe::Tape(choices.edited(values, &mut random))
                }
            };
            self.try_candidate(point, &usual.with(usual.size, recipe), limit, searches)?;
        }
        Ok(())
    }

    fn try_candidate(
        &mut self,
        point: &TimedPoint,
        case: &Case,
        limit: Duration,
        searches: &mut [Search],
    ) -> Result<(), Stop> {
        let mut is_loaded = false;
        for it in searches.iter_mut().filter(|it| !it.is_over) {
            let turn = (it.contender, Duration::ZERO);
            let Some(time) = self.time_on(point, case, turn, limit, &mut is_loaded)? else {
                it.is_over = !self.referee.verdict(it.contender).passes();
                continue;
            };
            if (it.slowest.as_ref()).is_none_or(|slowest| time.ns > slowest.1.ns) {
                it.slowest = Some((case.clone(), time));
            }
            it.is_over = time.was_stopped || (it.usual_ns > 0.0 && it.slowdown() >= ENOUGH);
        }
        Ok(())
    }

    /// The time of a call on `case`, unless the contender declines it or fails.
    fn time_on(
        &mut self,
        point: &TimedPoint,
        case: &Case,
        (contender, warm_up): (usize, Duration),
        limit: Duration,
        is_loaded: &mut bool,
    ) -> Result<Option<Time>, Stop> {
        let pool = slice::from_ref(case);
        let has_conditions = self.problem.contenders[contender].has_conditions;
        let runner = &mut self.referee.runner_mut();
        let mut time = || {
            if has_conditions && !runner.survey(pool, &[contender])?.concat().is_empty() {
                return Ok(None);
            } else if !std::mem::replace(is_loaded, true) {
                runner.load_pool(pool, None)?;
            }
            runner.repeat(point.repeat(contender, warm_up))?;
            let lap =
                runner.repeat(point.repeat(contender, warm_up.max(Duration::from_micros(10))))?;
            Ok(Some(lap.means()[0]))
        };
        let timed = |ns, was_stopped| Time { ns, was_stopped };
        let failure = match catch(time())? {
            Ok(ns) => return Ok(ns.map(|ns| timed(ns, false))),
            Err(failure) => failure,
        };
        *is_loaded = false;
        if failure.party != Party::Contender(contender) {
            // A generator that cannot take these choices is for the check to find.
        } else if failure.verdict == Verdict::Timeout {
            let ns = limit.min(self.problem.limits.time).as_nanos() as f64;
            return Ok(Some(timed(ns, true)));
        } else if !failure.verdict.ran_out() {
            let whole = self
                .still_timed(point.index)
                .unwrap_or_else(|| point.clone());
            self.record_at(&whole, contender, failure, pool)?;
            self.limit_calls(limit);
        } else if !self.problem.contenders[contender].may_run_out(failure.verdict, case.size)
            && self.own.ran_out_in_search.insert(contender)
        {
            let input = self.input_text(case)?.unwrap_or_default();
            self.warn_of_input((case.shape, case.size), contender, &failure.detail, &input);
        }
        Ok(None)
    }

    /// Times the slowest input again in a new process, beside a usual one. Whatever disturbs a time
    /// makes it longer, so the least of the one counts, and the greater of the other.
    fn confirm(
        &mut self,
        point: &TimedPoint,
        search: &Search,
        share: Duration,
        limit: Duration,
    ) -> Result<Option<Worst>, Stop> {
        let Some((case, first)) = &search.slowest else {
            return Ok(None);
        };
        self.referee.runner_mut().restart();
        let warm_up = Duration::from_micros(if first.ns < 1e5 { 200 } else { 0 });
        let mut time_on = |case, repeats| {
            let (turn, mut is_loaded) = ((search.contender, warm_up), false);
            let times =
                (0..repeats).map(|_| self.time_on(point, case, turn, limit, &mut is_loaded));
            let times = times.collect::<Result<Option<Vec<_>>, _>>()?;
            Ok::<_, Stop>(times.and_then(|it| it.into_iter().min_by(|a, b| a.ns.total_cmp(&b.ns))))
        };
        // A thread that waits for a busy core loses milliseconds, and often more than once.
        let repeats = ((share.as_nanos() as f64 / first.ns) as usize).clamp(1, MOST_REPEATS);
        let (Some(usual), Some(again)) = (time_on(&point.pool[0], 3)?, time_on(case, repeats)?)
        else {
            return Ok(None);
        };
        let ranked = self.ns(point.index, search.contender);
        let slowdown = again.ns.min(first.ns) / usual.ns.max(ranked).max(1.0);
        let input = self.input_text(case)?.filter(|_| slowdown >= NOTABLE);
        Ok(input.map(|input| Worst {
            shape: self.problem.shapes[case.shape].name.clone(),
            size: case.size,
            input,
            slowdown,
            was_stopped: again.was_stopped && first.was_stopped,
        }))
    }

    fn limit_calls(&mut self, time: Duration) {
        let limits = self.roomy_limits();
        let time = time.min(limits.time);
        self.referee
            .runner_mut()
            .set_limits(Limits { time, ..limits });
    }

    fn input_text(&mut self, case: &Case) -> Result<Option<String>, Stop> {
        let runner = &mut self.referee.runner_mut();
        let text = runner.load(case, 0).and_then(|_| runner.input_text());
        Ok(catch(text)?.ok().map(|it| it.text))
    }

    /// `what` is what the contender does on that input.
    fn warn_of_input(&mut self, place: (usize, usize), contender: usize, what: &str, input: &str) {
        let start = String::from_iter(input.chars().take(LONGEST_SHOWN));
        let rest = if start.len() < input.len() { "…" } else { "" };
        let input = text::brief(&start).replace('`', "'") + rest;
        let name = &self.problem.contenders[contender].name;
        let place = self.label(place.0, place.1);
        self.referee.warn(format!(
            "On {place}, `{name}` {what} on the input `{input}`. It is ranked on uniform inputs."
        ));
    }
}
