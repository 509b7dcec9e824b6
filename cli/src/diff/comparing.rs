//! The search for changed answers. Each build is searched by its own coverage, and every case is put to the other too.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use calls::{Plan, Script};
use protocol::search::{Job, Start, Trace};
use protocol::{Build, Case, Failure, Participant, Request, Stop, catch, derive_seed};

use super::blame::Judge;
use super::causes::{Causes, Finding};
use super::changed::{Changed, Line, NEW, OLD};
use super::driver::Driver;
use super::pair::{self, Marks, Pair};
use super::standing::Standing;
use super::suspects::Suspects;
use crate::coverage::Counts;
use crate::search::{Kept, Search};

/// One round in so many is the old side's. What a change has removed shows only in its coverage.
const OLD_ROUNDS: u64 = 4;

/// The work of each call's first job, and so many of those are a round.
const FIRST_WORK: u64 = 60_000;
const FIRST_JOBS: usize = 64;

/// The most work of a later job. A library has thousands of cases to keep, and each should get its turn.
const MOST_WORK: u64 = 150_000;

/// A call gets up to so many first jobs, until it has been compared.
const VISITS: u32 = 4;

/// The share of the time that may go to looking into differences, while the search is on.
const SHARE_OF_CAUSES: f64 = 0.4;

/// Of the cases that run a changed line, the first at any of them is worth this many times more.
const AIM: f64 = 6.0;

/// A job that does this much work has met a slow case.
const HEAVY_WORK: u64 = 20_000_000;

/// So many of a round's agreeing cases show which changed lines are innocent.
const SAMPLE: usize = 48;

pub struct Comparison<'a> {
    driver: &'a Driver,
    changed: &'a Changed,
    /// The file from which each new worker reads the plan.
    plan_file: &'a Path,
    searches: [Search; 2],
    causes: Causes<'a>,
    /// The calls with which scripts begin.
    roots: Vec<usize>,
    /// Those of them that have led to a changed line.
    aimed: BTreeSet<usize>,
    reached: BTreeSet<Line>,
    suspects: Suspects,
    /// The time that has gone to looking into differences.
    on_causes: Duration,
    /// The time that has gone to looking into crashes and slow cases.
    on_mishaps: Duration,
    outcome: Compared,
}

#[derive(Default)]
pub struct Compared {
    pub cases: u64,
    pub calls: Standing,
    pub findings: Vec<Finding>,
    /// Those whose last steps are worth timing.
    pub to_time: Vec<Script>,
    /// What the new side has run.
    pub counts: Counts,
}

/// Which calls are to be timed.
pub struct Timed<'a> {
    pub is_wanted: &'a dyn Fn(&str) -> bool,
    /// Whether the builds differ in more than their lines, so that any call may have become slower.
    pub may_all_differ: bool,
}

fn cast(_: usize) -> Vec<Participant> {
    vec![Participant::new(0)]
}

impl<'a> Comparison<'a> {
    pub fn new(
        driver: &'a Driver,
        changed: &'a Changed,
        plan: Plan,
        plan_file: &'a Path,
        builds: &[Build; 2],
        roots: Vec<usize>,
        seed: u64,
    ) -> Self {
        let pair = Pair::new(&plan, builds);
        let search = |side: usize| {
            Search::new(
                || pair::worker(&pair.problem, &builds[side]),
                plan.vocabulary.clone(),
                derive_seed(seed, side as u64),
                MOST_WORK,
            )
        };
        Self {
            searches: [OLD, NEW].map(search),
            outcome: Compared {
                calls: Standing::new(plan),
                ..Compared::default()
            },
            causes: Causes::new(
                pair,
                Judge {
                    driver,
                    changed,
                    innocent: BTreeSet::new(),
                },
            ),
            driver,
            changed,
            plan_file,
            roots,
            aimed: BTreeSet::new(),
            reached: BTreeSet::new(),
            suspects: Suspects::default(),
            on_causes: Duration::ZERO,
            on_mishaps: Duration::ZERO,
        }
    }

    /// Searches for about so long. It tells `progress` the share of that which has passed, the cases, and the changes.
    pub fn run(
        mut self,
        time: Duration,
        timed: Option<Timed>,
        progress: &mut dyn FnMut(f64, u64, usize),
    ) -> Result<Compared, Stop> {
        self.publish_plan()?;
        let (start, mut unvisited, mut visits) = (Instant::now(), Vec::new(), 0);
        // Each call is tried, however short the time is.
        for round in (1..).take_while(|_| protocol::go_on().is_ok()) {
            if unvisited.is_empty() && visits < VISITS {
                // Some values are hard to come by.
                unvisited.extend(self.roots.iter().filter(|it| {
                    !self.outcome.calls.is_compared[**it]
                        && !self.outcome.calls.reasons.contains_key(it)
                }));
            }
            if unvisited.is_empty() && self.share_done(start, time) >= 1.0 {
                break;
            }
            let side = if unvisited.is_empty() && round % OLD_ROUNDS == 0 {
                OLD
            } else {
                NEW
            };
            let (jobs, is_first) = (self.jobs(side, &unvisited), !unvisited.is_empty());
            let done = self.round(side, jobs)?;
            // A crash leaves the later jobs of its worker undone.
            unvisited.retain(|it| !done.is_empty() && !done.contains(it));
            visits += u32::from(is_first && unvisited.is_empty());
            while self.on_causes < start.elapsed().mul_f64(SHARE_OF_CAUSES) {
                let begun = Instant::now();
                if !self.look_into_one(|_| true)? {
                    break;
                }
                self.on_causes += begun.elapsed();
            }
            progress(
                self.share_done(start, time).min(1.0),
                self.outcome.cases,
                self.causes.findings.len(),
            );
        }
        protocol::go_on()?;
        // No difference that has been seen may pass for agreement.
        self.causes.hurry();
        while self.look_into_one(|it| it == 0)? {}
        let cases = Vec::from_iter(
            self.searches
                .iter()
                .flat_map(|it| it.corpus.kept())
                .map(|it| it.case.clone()),
        );
        for cases in cases.chunks(256) {
            self.outcome
                .counts
                .add(&self.causes.pair.trace(NEW, cases)?);
        }
        (self.causes.findings.iter()).for_each(|it| self.outcome.counts.add(&it.trace));
        for &call in &self.causes.varying {
            self.outcome
                .calls
                .reasons
                .insert(call, "its answer varies between runs of one build");
        }
        if let Some(timed) = timed {
            let mut kept = Vec::from_iter(self.searches.iter().flat_map(|it| it.corpus.kept()));
            kept.sort_by_key(|it| it.rating.is_none_or(|it| it == 0.0));
            let kept = Vec::from_iter(kept.into_iter().map(|it| it.case.clone()));
            let (findings, changed) = (
                &self.causes.findings,
                Some(self.changed).filter(|_| !timed.may_all_differ && !self.reached.is_empty()),
            );
            let is_wanted = |item: &str| {
                (timed.is_wanted)(item) && findings.iter().all(|it| it.is_minor || !it.is_of(item))
            };
            self.outcome.to_time = super::subjects::choose(
                &kept,
                &mut self.causes.pair,
                self.driver,
                changed,
                &is_wanted,
            )?;
        }
        Ok(Compared {
            findings: self.causes.findings,
            ..self.outcome
        })
    }

    /// What was spent aside does not shorten the search, unless it is more than the search has.
    fn share_done(&self, start: Instant, time: Duration) -> f64 {
        let aside = self.on_causes + self.on_mishaps;
        (start.elapsed() - aside.min(time)).div_duration_f64(time)
    }

    fn publish_plan(&mut self) -> Result<(), Stop> {
        let bytes = postcard::to_extend(&self.outcome.calls.plan, Vec::new())
            .expect("a plan is plain data");
        fs::write(self.plan_file, bytes)?;
        self.searches.iter_mut().for_each(Search::renew_all);
        self.causes.pair.restart();
        Ok(())
    }

    fn jobs(&mut self, side: usize, unvisited: &[usize]) -> Vec<Job> {
        let (search, calls) = (&mut self.searches[side], &self.outcome.calls);
        if !unvisited.is_empty() {
            let some = unvisited.iter().copied().take(FIRST_JOBS);
            return some
                .map(|it| Job {
                    work: FIRST_WORK,
                    ..search.job(it, Start::Fresh, &cast)
                })
                .collect();
        }
        let weight = |it: usize| 1 + 2 * usize::from(!calls.is_compared[it]);
        let free = self.roots.iter().copied().filter(|&it| calls.is_free(it));
        let all = Vec::from_iter(free.clone().flat_map(|it| vec![it; weight(it)]));
        let aimed = Vec::from_iter(free.filter(|it| self.aimed.contains(it)));
        let mut jobs = Vec::new();
        // Half of the jobs stay near the change, however large the rest of the library is.
        for is_near in [true, false, true, false] {
            let (shapes, worth): (_, fn(&Kept) -> f64) = match is_near && !aimed.is_empty() {
                true => (&aimed, |it| it.rating.unwrap_or(0.0)),
                false => (&all, |_| 1.0),
            };
            // A changed answer often takes no new branch, so random cases keep a large share.
            jobs.extend(search.next_jobs(shapes, 3, &worth, &cast));
        }
        jobs
    }

    /// Gives the calls whose jobs were done.
    fn round(&mut self, side: usize, jobs: Vec<Job>) -> Result<Vec<usize>, Stop> {
        let (mut done, mut slow) = (Vec::new(), Vec::new());
        let (mut cases, mut own, mut crashes) = (Vec::new(), Vec::new(), Vec::new());
        for (job, explored) in self.searches[side].round(jobs)? {
            done.push(job.shape);
            slow.extend(
                explored
                    .marked
                    .last()
                    .filter(|_| explored.work > HEAVY_WORK)
                    .map(|it| it.0.clone()),
            );
            explored
                .marked
                .into_iter()
                .for_each(|(case, marks)| _ = (cases.push(case), own.push(marks)));
            crashes.extend(
                explored
                    .failure
                    .and_then(|mut it| Some((side, it.1.pop()?))),
            );
        }
        let mut agreeing = Vec::new();
        for ((case, own), other) in cases.iter().zip(&own).zip(self.marks_of(1 - side, &cases)?) {
            match other {
                Some(Ok(other))
                    if self.agrees(
                        case,
                        if side == OLD {
                            [own, &other]
                        } else {
                            [&other, own]
                        },
                    ) =>
                {
                    agreeing.push(case)
                }
                Some(Err(_)) => crashes.push((1 - side, case.clone())),
                _ => {}
            }
        }
        if !self.changed.is_empty() && !self.suspects.is_empty() {
            let sample = Vec::from_iter(
                agreeing
                    .iter()
                    .step_by(agreeing.len() / SAMPLE + 1)
                    .map(|&it| it.clone()),
            );
            self.acquit(&sample)?;
        }
        let begun = Instant::now();
        for (side, case) in crashes {
            if (self.outcome.calls).look_into_crash(&mut self.causes, self.driver, side, &case)? {
                self.publish_plan()?;
            }
        }
        for case in slow.iter().take(2) {
            if (self.outcome.calls).look_into_slow(&mut self.causes, self.driver, side, case)? {
                self.publish_plan()?;
            }
        }
        self.on_mishaps += begun.elapsed();
        self.rate(side).map(|()| done)
    }

    fn acquit(&mut self, agreeing: &[Case]) -> Result<(), Stop> {
        for side in [OLD, NEW].into_iter().filter(|_| !agreeing.is_empty()) {
            let trace = self.causes.pair.trace(side, agreeing)?;
            (self.causes.judge.innocent).extend(self.changed.changed_that_ran(side, &trace));
        }
        Ok(())
    }

    /// There are none for the cases that a worker had left when it crashed.
    fn marks_of(
        &mut self,
        side: usize,
        cases: &[Case],
    ) -> Result<Vec<Option<Result<Marks, Failure>>>, Stop> {
        let search = &mut self.searches[side];
        let parts =
            Vec::from_iter(cases.chunks(cases.len().div_ceil(search.workers().count()).max(1)));
        for (worker, part) in search.workers().zip(&parts) {
            worker.begin(&Request::marks(Cow::Borrowed(part)))?;
        }
        let mut all = Vec::new();
        for (place, part) in parts.iter().enumerate() {
            let (mut crash, mut count, end) = (None, part.len(), all.len() + part.len());
            let marks: Vec<Vec<u64>> = loop {
                let worker = search.workers().nth(place).expect("each part has one");
                match catch(worker.hear())? {
                    Ok(marks) => break marks,
                    Err(failure) => {
                        count = failure.inputs.start.min(count.saturating_sub(1));
                        crash = Some(failure);
                        worker.begin(&Request::marks(Cow::Borrowed(&part[..count])))?;
                    }
                }
            };
            crash.iter().for_each(|_| search.renew(place));
            all.extend(marks.into_iter().map(Ok).chain(crash.map(Err)).map(Some));
            all.resize(end, None);
        }
        Ok(all)
    }

    /// Takes note of where it does not.
    fn agrees(&mut self, case: &Case, marks: [&[u64]; 2]) -> bool {
        self.outcome.cases += 1;
        let partings = pair::partings(marks, &|it| self.causes.varying.contains(&it), |it| {
            self.outcome.calls.add_agreement(it)
        });
        partings.iter().for_each(|&it| self.suspects.add(case, it));
        partings.iter().all(|it| it.is_minor)
    }

    /// Looks into the difference that is least known, if the number of its looks `is_few`. It says whether there was one.
    fn look_into_one(&mut self, is_few: impl Fn(u32) -> bool) -> Result<bool, Stop> {
        let Some((case, parting)) = self.suspects.take_least_known(is_few) else {
            return Ok(false);
        };
        let is_real = self.causes.look_into(&case, parting)?;
        self.outcome.calls.is_compared[parting.call] |= is_real;
        Ok(true)
    }

    /// Sees which changed lines the newly kept cases run. One that is the first at some line and differs may well have a cause of its own.
    fn rate(&mut self, side: usize) -> Result<(), Stop> {
        let (mut differing, mut agreeing) = (Vec::new(), Vec::new());
        for kept in self.searches[side].corpus.kept_mut() {
            let may_be_near = kept.is_first || self.aimed.contains(&kept.case.shape);
            if kept.rating.is_some() || !may_be_near || self.changed.is_empty() {
                continue;
            }
            kept.rating = Some(0.0);
            let trace: Trace = self
                .causes
                .pair
                .trace(side, std::slice::from_ref(&kept.case))?;
            let lines = self.changed.changed_that_ran(side, &trace);
            if lines.is_empty() {
                continue;
            }
            let is_first = !lines.is_subset(&self.reached);
            kept.rating = Some(if is_first { AIM } else { 1.0 });
            self.aimed.insert(kept.case.shape);
            self.reached.extend(&lines);
            if kept.is_first
                && let Some([old, new]) = self.causes.pair.marks(&kept.case, 1)?
            {
                let all = pair::partings([&old[0], &new[0]], &|_| false, |_| {});
                match all.into_iter().find(|it| !it.is_minor) {
                    Some(parting) => {
                        differing.extend(is_first.then(|| (kept.case.clone(), parting)))
                    }
                    None => agreeing.push(kept.case.clone()),
                }
            }
        }
        for (case, parting) in differing {
            self.suspects.put_first(case, parting);
        }
        self.acquit(&agreeing)
    }
}
