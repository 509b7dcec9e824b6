//! The search by coverage, as the command leads it: in rounds of jobs, which a worker on each core shares.
//!
//! What a round is given depends on the seed and on earlier rounds, and never on the clock.

mod corpus;
mod vocabulary;

pub use corpus::{Corpus, Kept};
pub use vocabulary::Literals;

use std::borrow::Cow;
use std::num::NonZero;
use std::thread;

use protocol::search::{CASES_OF_A_JOB, Explored, Job, Round, Start, Vocabulary};
use protocol::{Case, Failure, Participant, Party, Random, Request, Runner, Stop, catch};
use remote::Worker;

/// The work of a job in the first round. Short rounds find a shallow bug sooner.
const LEAST_WORK: u64 = 20_000;

/// So many other cases give pieces to each that is edited.
const DONORS: usize = 3;

/// So many given cases are one job.
const GIVEN: usize = 64;

pub struct Search {
    /// Each with how much of the corpus's news it has been told.
    workers: Vec<(Worker, usize)>,
    vocabulary: Vocabulary,
    pub random: Random,
    pub corpus: Corpus,
    /// The work of each job in the next round.
    pace: u64,
    fastest_pace: u64,
    /// That of all rounds so far.
    pub work: u64,
}

/// Who takes part in a shape.
pub type Cast<'a> = &'a dyn Fn(usize) -> Vec<Participant>;

impl Search {
    /// No job gets more work than `fastest_pace`.
    pub fn new(
        worker: impl Fn() -> Worker,
        vocabulary: Vocabulary,
        seed: u64,
        fastest_pace: u64,
    ) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            workers: Vec::from_iter((0..cores).map(|_| (worker(), 0))),
            vocabulary,
            random: Random::new(seed),
            corpus: Corpus::default(),
            pace: LEAST_WORK,
            fastest_pace,
            work: 0,
        }
    }

    pub fn workers(&mut self) -> impl Iterator<Item = &mut Worker> {
        self.workers.iter_mut().map(|it| &mut it.0)
    }

    pub fn job(&mut self, shape: usize, start: Start, cast: Cast) -> Job {
        Job {
            shape,
            start,
            participants: cast(shape),
            seed: self.random.word(),
            work: self.pace,
            halts_at: None,
        }
    }

    /// Those that try these cases as they are.
    pub fn jobs_for(&mut self, mut cases: Vec<Case>, cast: Cast) -> Vec<Job> {
        cases.sort_by_key(|it| it.shape);
        // Cases of a like size are neighbours, so each job takes some from all over.
        let spread = |all: &[Case]| {
            let count = all.len().div_ceil(GIVEN);
            Vec::from_iter(
                (0..count).map(|first| Vec::from_iter(all[first..].iter().step_by(count).cloned())),
            )
        };
        let parts = cases.chunk_by(|a, b| a.shape == b.shape).flat_map(spread);
        Vec::from_iter(parts.map(|it| self.job(it[0].shape, Start::Given(it), cast)))
    }

    /// Those of the next round. One in `fresh` starts afresh with any of `shapes`, and the rest edit the kept
    /// cases that have had the least of their due, which goes by their `worth`.
    pub fn next_jobs(
        &mut self,
        shapes: &[usize],
        fresh: usize,
        worth: &dyn Fn(&Kept) -> f64,
        cast: Cast,
    ) -> Vec<Job> {
        let count = 2 * self.workers.len().max(8);
        let mut starts = Vec::new();
        for parent in self.corpus.parents(count - count / fresh, worth) {
            let donors = (0..DONORS).filter_map(|_| self.corpus.donor(&mut self.random));
            starts.push((
                parent.shape,
                Start::Edits([parent].into_iter().chain(donors).collect()),
            ));
        }
        while starts.len() < count && !shapes.is_empty() {
            starts.push((self.random.pick(shapes), Start::Fresh));
        }
        let jobs = Vec::from_iter(
            starts
                .into_iter()
                .map(|(shape, start)| self.job(shape, start, cast)),
        );
        self.pace = self.fastest_pace.min(self.pace + self.pace / 8);
        jobs
    }

    /// Has the jobs done, and keeps what they find. A crash or a hang is the failure of its job, and
    /// leaves the later jobs of that worker undone.
    pub fn round(&mut self, jobs: Vec<Job>) -> Result<Vec<(Job, Explored)>, Stop> {
        let count = self.workers.len();
        let mut shares = vec![Vec::new(); count];
        (jobs.into_iter().enumerate()).for_each(|(place, job)| shares[place % count].push(job));
        for (place, share) in shares.iter().enumerate() {
            self.begin(place, share)?;
        }
        let mut done = Vec::new();
        for (place, share) in shares.into_iter().enumerate() {
            let own = self.finish(place, share)?.into_iter().enumerate();
            done.extend(own.map(|(turn, it)| (turn * count + place, it)));
        }
        done.sort_by_key(|it| it.0);
        for (_, (_, explored)) in &mut done {
            self.work += explored.work;
            (explored.finds.drain(..)).for_each(|it| self.corpus.add(it));
        }
        Ok(done.into_iter().map(|it| it.1).collect())
    }

    fn begin(&mut self, place: usize, jobs: &[Job]) -> Result<(), Stop> {
        let (worker, told) = &mut self.workers[place];
        let known = std::mem::replace(told, self.corpus.news().len());
        let is_new = known == 0 || worker.is_new();
        worker.begin(&Request::explore(Cow::Owned(Round {
            vocabulary: is_new.then(|| self.vocabulary.clone()),
            features: self.corpus.news()[if is_new { 0 } else { known }..].to_vec(),
            jobs: jobs.to_vec(),
        })))
    }

    fn finish(&mut self, place: usize, mut jobs: Vec<Job>) -> Result<Vec<(Job, Explored)>, Stop> {
        let mut crash: Option<Failure> = None;
        loop {
            let worker = &mut self.workers[place].0;
            let failure = match catch(worker.hear::<Vec<Explored>>())? {
                Err(failure) => failure,
                Ok(mut all) => {
                    if all.iter().any(|it| it.batch.has_kept_memory) {
                        self.renew(place);
                    }
                    if let Some(last) = all.last_mut().filter(|it| !it.halted.is_empty()) {
                        last.failure = crash.map(|it| (it, std::mem::take(&mut last.halted)));
                    }
                    return Ok(jobs.into_iter().zip(all).collect());
                }
            };
            // The case is lost with the process. The same jobs lead to it again, and stop just before.
            let (job, case) = (
                failure.inputs.start / CASES_OF_A_JOB,
                failure.inputs.start % CASES_OF_A_JOB,
            );
            jobs.truncate(job + 1);
            match jobs.last_mut() {
                Some(job)
                    if failure.party != Party::Generator
                        && job.halts_at.is_none_or(|it| case < it) =>
                {
                    job.halts_at = Some(case);
                }
                Some(_) => drop(jobs.pop()),
                None => return Err(Stop::Unavailable(format!("a worker {}", failure.detail))),
            }
            crash = Some(failure);
            self.renew(place);
            self.begin(place, &jobs)?;
        }
    }

    pub fn renew_all(&mut self) {
        (0..self.workers.len()).for_each(|it| self.renew(it));
    }

    /// Ends a worker's process, so that its next request starts another.
    pub fn renew(&mut self, place: usize) {
        self.workers[place].0.restart();
        self.workers[place].1 = 0;
    }
}
