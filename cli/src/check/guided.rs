//! One problem's search by coverage: a short part before the check's own cases, and the rest after them.

use std::time::{Duration, Instant};

use check::{Check, guided};
use driver::News;
use protocol::search::{Job, Vocabulary};
use protocol::{Case, Description, Stop, catch, derive_seed};
use remote::Worker;

use super::{kept, kinds};
use crate::coverage::Counts;
use crate::search::{Kept, Search};

/// Without a budget, the search ends after so much work, which takes a few seconds on two cores.
const WORK: u64 = 1_200_000_000;

/// Code that is not instrumented counts for no work, so it also ends after this long.
const TIME: Duration = Duration::from_secs(6);

/// The first part is this share of the whole. So is what follows once every contender has failed.
const SHARE: u32 = 8;

/// The most work of one job. Long ones waste less in waiting.
const MOST_WORK: u64 = 1_000_000;

/// One job in so many starts from random cases.
const FRESH: usize = 8;

/// So many of the check's own cases are looked at.
const SAMPLE: usize = 2_048;

type Tell<'a> = &'a mut dyn FnMut(News);

pub(super) struct Guided {
    search: Search,
    kept: kept::File,
    /// Where it ends. With a budget only the time does.
    work: u64,
    deadline: Instant,
}

impl Guided {
    pub fn new(
        worker: impl Fn() -> Worker,
        vocabulary: &Vocabulary,
        seed: u64,
        kept: kept::File,
        until: Option<Instant>,
    ) -> Self {
        Self {
            // A later run would otherwise try the same edits again.
            search: Search::new(
                worker,
                vocabulary.clone(),
                derive_seed(seed, kept.runs),
                MOST_WORK,
            ),
            kept,
            work: until.map_or(WORK, |_| u64::MAX),
            deadline: until.unwrap_or(Instant::now() + TIME),
        }
    }

    pub fn begin(&mut self, check: &mut Check, tell: Tell) -> Result<(), Stop> {
        let (problem, shapes) = (check.runner.problem().clone(), shapes_of(check));
        let mut cases = check::fixed_cases(check, &shapes);
        cases.extend(self.kept.take_cases(&problem, &shapes));
        self.try_cases(cases, check, tell)?;
        let time = self
            .deadline
            .saturating_duration_since(Instant::now())
            .min(TIME)
            / SHARE;
        self.go_on(WORK / u64::from(SHARE), Instant::now() + time, check, tell)
    }

    /// Adds what the kept cases run to `counts`, and saves them.
    pub fn end(mut self, check: &mut Check, tell: Tell, counts: &mut Counts) -> Result<(), Stop> {
        tell(News::Checked(check));
        self.try_cases(guided::sample_of_cases(check, SAMPLE), check, tell)?;
        let deadline = self
            .deadline
            .max(Instant::now() + TIME / SHARE * u32::from(self.work == WORK));
        self.go_on(self.work, deadline, check, tell)?;
        let (problem, corpus) = (check.runner.problem().clone(), &self.search.corpus);
        let mut cases = Vec::from_iter(corpus.kept().map(|it| it.case.clone()));
        cases.sort_by_key(|it| it.shape);
        self.kept.save(&problem, &cases);
        kinds::tell_apart(check, corpus)?;
        for cases in cases.chunk_by(|a, b| a.shape == b.shape) {
            // The check has the strict allocator, and looks for changed inputs.
            guided::try_searched(check, cases)?;
            trace(check, cases, counts)?;
        }
        Ok(())
    }

    fn try_cases(&mut self, cases: Vec<Case>, check: &mut Check, tell: Tell) -> Result<(), Stop> {
        let jobs = self
            .search
            .jobs_for(cases, &|it| guided::searchable(check, it));
        self.round(jobs, check, tell)
    }

    fn go_on(
        &mut self,
        mut work: u64,
        deadline: Instant,
        check: &mut Check,
        tell: Tell,
    ) -> Result<(), Stop> {
        let problem = check.runner.problem().clone();
        while self.search.work < work && Instant::now() < deadline {
            let shapes = shapes_of(check);
            if !shapes.iter().any(|&it| guided::has_suspects(check, it)) {
                work = work.min(self.search.work + WORK / u64::from(SHARE));
            }
            let fresh = Vec::from_iter(
                shapes
                    .iter()
                    .copied()
                    .filter(|&it| !problem.shapes[it].is_fixed()),
            );
            let worth = |it: &Kept| {
                f64::from(
                    shapes.binary_search(&it.case.shape).is_ok() && is_editable(&problem, &it.case),
                )
            };
            let jobs = self
                .search
                .next_jobs(&fresh, FRESH, &worth, &|it| guided::searchable(check, it));
            if jobs.is_empty() {
                break;
            }
            self.round(jobs, check, tell)?;
        }
        Ok(())
    }

    fn round(&mut self, jobs: Vec<Job>, check: &mut Check, tell: Tell) -> Result<(), Stop> {
        for (job, explored) in self.search.round(jobs)? {
            guided::count_searched(check, job.shape, explored.batch, &job.participants);
            if let Some((failure, cases)) = explored.failure {
                guided::look_into(check, failure, &cases, |it| tell(News::Met(it)))?;
                tell(News::Checked(check));
            }
        }
        Ok(())
    }
}

/// Those in which some answer can still be held against something.
fn shapes_of(check: &Check) -> Vec<usize> {
    let problem = check.runner.problem();
    let mut shapes = check.settings.shapes_of(problem);
    shapes.retain(|&it| {
        guided::searchable(check, it).len() > usize::from(!problem.checker_vouches())
    });
    shapes
}

fn is_editable(problem: &Description, case: &Case) -> bool {
    let shape = &problem.shapes[case.shape];
    (shape.is_drawn() || shape.file().is_some())
        && problem.edited_sizes(case.shape).contains(&case.size)
}

/// It begins in a new process, so that what is done only once in each counts too.
fn trace(check: &mut Check, mut cases: &[Case], counts: &mut Counts) -> Result<(), Stop> {
    let mut participants = guided::searchable(check, cases[0].shape);
    participants.iter_mut().for_each(|it| it.is_exempt = false);
    check.runner.restart();
    check.runner.set_limits(check.runner.problem().limits);
    let mut count = cases.len();
    while !cases.is_empty() {
        match catch(check.runner.trace(&cases[..count], &participants))? {
            Err(failure) if (1..count).contains(&failure.inputs.start) => {
                count = failure.inputs.start
            }
            outcome => {
                outcome.iter().for_each(|it| counts.add(it));
                // One that crashes has no answer, and so has run no line.
                cases = &cases[outcome.map_or(1, |_| count)..];
                count = cases.len();
            }
        }
    }
    Ok(())
}
