//! Timing a project's own criterion and divan benchmarks on both sides.

use std::time::{Duration, Instant};

use builds::Harness;
use builds::benches::{Bench, BuiltBench};
use builds::project::Side;
use driver::Progress;
use protocol::Random;
use results::{TimingSource, Untimed};

use super::channel::Lockstep;
use super::divan::Divan;
use super::{Contest, Effort, Entry, LONGEST_TURN, Timer, Times};
use crate::diff::changed::{NEW, OLD};

const EFFORT: Effort = Effort {
    turn: Duration::from_millis(1),
    due: Duration::from_millis(80),
    most: Duration::from_secs(2),
    most_rounds: 120,
    limit: LONGEST_TURN,
};

/// The seeds of the two sides' layouts are so far apart.
const SEEDS: usize = 1_000;

/// What a run asks of the benchmarks.
pub struct Request<'a> {
    pub is_wanted: &'a dyn Fn(&str) -> bool,
    pub is_allowed: &'a dyn Fn(&str, &str) -> bool,
    pub fail_above: f64,
    pub seed: u64,
    pub budget: Option<Duration>,
    /// Whether slowdowns are explained.
    pub explains: bool,
}

/// The timer of a built target, the benchmarks that it names, and how it fails if it cannot name all.
fn open<'a>(
    bench: &Bench,
    built: &'a BuiltBench,
) -> (Box<dyn Timer + 'a>, Vec<String>, Option<String>) {
    let (criterion, divan) = (
        Lockstep::of_criterion(&built.build),
        Divan::new(&built.build),
    );
    let ((names, failure), timer): (_, Box<dyn Timer>) = match bench.harness {
        Harness::Criterion => (criterion.names(), Box::new(criterion)),
        Harness::Divan => (divan.names(), Box::new(divan)),
    };
    (timer, names, failure)
}

/// Those of these `targets`, which each side lists. It also gives the targets in which something has regressed.
pub fn compare(
    sides: [&Side; 2],
    targets: [&[Bench]; 2],
    request: &Request,
) -> Result<(Times, Vec<Bench>), String> {
    let (mut times, mut built) = (Times::default(), Vec::new());
    let untimed = |bench: &Bench, name: &str, reason: String, fails: bool| Untimed {
        package: bench.package.clone(),
        name: name.to_owned(),
        reason,
        fails: fails && !(request.is_allowed)(&bench.package, name),
    };
    let only_at = |side: usize| format!("only `{}` has it", sides[side].name);
    for side in [OLD, NEW] {
        let lone = targets[side]
            .iter()
            .filter(|it| !targets[1 - side].contains(it) && (request.is_wanted)(&it.name));
        times
            .untimed
            .extend(lone.map(|it| untimed(it, &it.name, only_at(side), false)));
    }
    let common = Vec::from_iter(targets[NEW].iter().filter(|it| targets[OLD].contains(it)));
    let old = Vec::from_iter(common.iter().map(|it| sides[OLD].build_bench(it, 0)));
    sides[NEW].take_dependencies_from(sides[OLD])?;
    for (bench, old) in common.into_iter().zip(old) {
        match old.and_then(|old| Ok([old, sides[NEW].build_bench(bench, SEEDS)?])) {
            Ok(both) => built.push((bench, both)),
            Err(reason) => times
                .untimed
                .push(untimed(bench, &bench.name, reason, false)),
        }
    }

    let mut contests = Vec::new();
    for (bench, both) in &built {
        let [(old, old_names, old_failure), (new, new_names, new_failure)] =
            both.each_ref().map(|it| open(bench, it));
        let (names, failures) = ([old_names, new_names], [old_failure, new_failure]);
        for side in [OLD, NEW] {
            let reason = |it| format!("at `{}`, between its benchmarks, {it}", sides[side].name);
            times.untimed.extend(
                failures[side]
                    .as_ref()
                    .map(|it| untimed(bench, &bench.name, reason(it), failures[OLD].is_none())),
            );
            let lone = names[side].iter().filter(|it| {
                !names[1 - side].contains(it)
                    && failures[1 - side].is_none()
                    && (request.is_wanted)(it)
            });
            times
                .untimed
                .extend(lone.map(|it| untimed(bench, it, only_at(side), false)));
        }
        if names.iter().all(Vec::is_empty) && failures == [None, None] {
            times.untimed.push(untimed(
                bench,
                &bench.name,
                "it names no benchmark of a criterion or a divan that bakeoff knows".into(),
                false,
            ));
        }
        let source = if bench.harness == Harness::Divan {
            TimingSource::Divan
        } else {
            TimingSource::Criterion
        };
        let has_layouts = both.iter().all(|it| !it.build.layouts.is_empty());
        let mut entries = Vec::<Entry>::new();
        for name in names[NEW]
            .iter()
            .filter(|it| names[OLD].contains(it) && (request.is_wanted)(it))
        {
            let mut entry = Entry::new(
                name.clone(),
                &bench.package,
                source,
                request.fail_above,
                has_layouts,
            );
            entry.timing.allowed = (request.is_allowed)(&bench.package, name);
            entry.timing.was_edited = both[OLD].sources != both[NEW].sources;
            entries.extend(entries.iter().all(|it| it.key != *name).then_some(entry));
        }
        contests.push((
            *bench,
            Contest {
                timers: [old, new],
                entries,
                effort: EFFORT,
                random: Random::new(request.seed),
            },
        ));
    }

    let total: usize = contests.iter().map(|it| it.1.entries.len()).sum();
    let (mut progress, mut settled, mut regressed) = (Progress::of_check(), 0, Vec::new());
    progress.begin(driver::Step::Check, "timing the benchmarks");
    for (bench, mut contest) in contests {
        contest
            .entries
            .iter_mut()
            .for_each(|it| it.timing.comparisons = total);
        let (count, mut own) = (contest.entries.len(), Times::default());
        let deadline = request
            .budget
            .map(|it| Instant::now() + it.mul_f64(count as f64 / total.max(1) as f64));
        contest.run(deadline, &mut |open| {
            let done = settled + count - open;
            progress.relabel_at(
                done as f64 / total as f64,
                &format!("timing the benchmarks: {done} of {total} are settled"),
            );
        })?;
        settled += count;
        if request.explains {
            contest.explain();
        }
        for entry in contest.entries {
            match entry.failure {
                Some((side, how)) => own.untimed.push(untimed(
                    bench,
                    &entry.key,
                    format!("at `{}` {how}", sides[side].name),
                    side == NEW,
                )),
                None => own.timings.push(entry.timing),
            }
        }
        regressed.extend(own.have_regressed().then(|| bench.clone()));
        times.extend(own);
    }
    Ok((times, regressed))
}
