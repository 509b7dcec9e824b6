//! Timing the generated calls that run changed lines, on small inputs and on large ones.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use analysis::JudgedTiming;
use calls::{Plan, Script, Subject};
use driver::Progress;
use protocol::Random;
use results::TimingSource;

use super::channel::Lockstep;
use super::{Contest, Effort, Entry, Timer, Times};
use crate::diff::changed::NEW;
use crate::diff::compiling::{self, Goal, Target};
use crate::diff::driver::Driver;
use crate::diff::printing;

/// These inputs are nobody's workload, so a call may take up to twice as long.
const FAIL_ABOVE: f64 = 100.0;

const EFFORT: Effort = Effort {
    turn: Duration::from_micros(100),
    due: Duration::ZERO,
    most: Duration::from_millis(300),
    most_rounds: 20,
    limit: Duration::from_millis(500),
};

/// Some calls, with all that it takes to time them against any build.
#[derive(Clone)]
pub struct Trial {
    package: String,
    /// The source of their driver.
    lines: Vec<String>,
    plan: Plan,
    subjects: Vec<Subject>,
    /// For each subject, its name and its code. Those of one name are ways to time one thing.
    labels: Vec<(String, Vec<String>)>,
}

impl Trial {
    /// The last step of each of `scripts` is timed, and has an item.
    pub fn new(package: &str, scripts: Vec<Script>, driver: &Driver, plan: Plan) -> Self {
        let (mut subjects, mut labels) = (Vec::new(), Vec::new());
        for script in scripts {
            let item = script
                .steps
                .last()
                .and_then(|it| driver.calls[it.call].item.clone())
                .unwrap_or_default();
            let small = Subject { script, timed: 1 };
            let large = small
                .enlarged(&plan)
                .into_iter()
                .map(|it| (format!("{item}, on a large input"), it));
            for (name, subject) in [(item.clone(), small.clone())].into_iter().chain(large) {
                labels.push((name, printing::timed(&subject, driver)));
                subjects.push(subject);
            }
        }
        let used = BTreeSet::from_iter(
            subjects
                .iter()
                .flat_map(|it| &it.script.steps)
                .map(|it| it.call),
        );
        Self {
            package: package.to_owned(),
            lines: driver.lines_for_timing(&used),
            plan,
            subjects,
            labels,
        }
    }

    /// Gives their times, and keeps only those that have regressed. If the driver does not compile, the error says why.
    pub fn run(
        &mut self,
        both: &[Target; 2],
        is_allowed: &dyn Fn(&str) -> bool,
        explains: bool,
    ) -> Result<Times, String> {
        if let Some(error) = compiling::compile(both, &self.lines, Goal::Timed)?
            .into_values()
            .next()
        {
            return Err(error);
        }
        let scratch = compiling::Scratch::new()?;
        let bytes = |is_sandboxed| {
            postcard::to_extend(
                &(
                    Plan {
                        is_sandboxed,
                        ..self.plan.clone()
                    },
                    &self.subjects,
                ),
                Vec::new(),
            )
            .expect("they are plain data")
        };
        fs::write(scratch.plan(), bytes(self.plan.is_sandboxed)).map_err(|it| it.to_string())?;
        let builds = both
            .each_ref()
            .map(|it| it.build(Goal::Timed, &scratch.plan()));
        let timers = builds.each_ref().map(|it| {
            Box::new(Lockstep::of_generated(
                it,
                bytes(false),
                self.plan.is_sandboxed,
            )) as Box<dyn Timer>
        });
        let entry = |(place, (name, code)): (usize, &(String, Vec<String>))| {
            let mut entry = Entry::new(
                place.to_string(),
                &self.package,
                TimingSource::Generated,
                FAIL_ABOVE,
                false,
            );
            (entry.timing.name, entry.timing.code, entry.timing.allowed) =
                (name.clone(), code.clone(), is_allowed(name));
            entry
        };
        let mut contest = Contest {
            timers,
            entries: self.labels.iter().enumerate().map(entry).collect(),
            effort: EFFORT,
            random: Random::new(0),
        };
        let (mut progress, ways) = (Progress::of_check(), contest.entries.len() as f64);
        progress.begin(driver::Step::Check, "timing the generated calls");
        // One round picks, of each name, the way that has slowed down most. It is no part of the evidence.
        contest.round(0, &mut |done| progress.advance(0.5 * done as f64 / ways))?;
        let mut hangs = Vec::from_iter(contest.entries.extract_if(.., |it| it.failure.is_some()));
        hangs.retain(|it| {
            it.failure
                .as_ref()
                .is_some_and(|it| it.0 == NEW && it.1.starts_with("it hangs"))
        });
        let ratio = |it: &Entry| JudgedTiming::of(&it.timing).map_or(0.0, |it| it.ratio.estimate);
        contest.entries.sort_by(|a, b| {
            a.timing
                .name
                .cmp(&b.timing.name)
                .then(ratio(b).total_cmp(&ratio(a)))
        });
        contest
            .entries
            .dedup_by(|a, b| a.timing.name == b.timing.name);
        contest
            .entries
            .sort_by_key(|it| it.key.parse::<usize>().ok());
        let count = contest.entries.len();
        for entry in &mut contest.entries {
            entry.timing.comparisons = count;
            entry
                .timing
                .rounds
                .iter_mut()
                .for_each(|it| (it.samples, it.weights) = Default::default());
        }
        contest.run(None, &mut |open| {
            progress.advance(1.0 - 0.5 * open as f64 / count as f64)
        })?;
        if explains {
            contest.explain();
        }
        let (mut times, mut regressed) = (Times::default(), BTreeSet::new());
        hangs.dedup_by(|a, b| a.timing.name == b.timing.name);
        for Entry {
            key,
            timing,
            failure,
            ..
        } in hangs.into_iter().chain(
            contest
                .entries
                .into_iter()
                .filter(|it| it.failure.is_none()),
        ) {
            let mut own = Times::default();
            match failure {
                Some((_, how)) => own.untimed.push(results::Untimed {
                    reason: format!(
                        "at `{}` {how}: `{}`",
                        both[NEW].side.name,
                        timing.code.join(" ")
                    ),
                    fails: !timing.allowed,
                    package: timing.package,
                    name: timing.name,
                }),
                None => own.timings.push(timing),
            }
            regressed.extend(key.parse::<usize>().ok().filter(|_| own.have_regressed()));
            times.extend(own);
        }
        (self.subjects, self.labels) = regressed
            .into_iter()
            .map(|it| (self.subjects[it].clone(), self.labels[it].clone()))
            .unzip();
        Ok(times)
    }

    pub fn is_empty(&self) -> bool {
        self.subjects.is_empty()
    }
}
