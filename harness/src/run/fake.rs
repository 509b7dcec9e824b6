//! A runner for tests. Its clock moves only when a contender says so, and a contender can have it
//! report a crash, so that no test has to wait or to start a process.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::{Call, Excerpt, Failure, InProcess, Output, Party, Runner, Stop};
use super::{Judging, Mode, Preview, Profile, Relation, Sample, Turn};
use crate::Problem;
use crate::draw::Tape;
use crate::problem::{AnyProblem, Case, Limits};
use crate::results::Verdict;

thread_local! {
    static SPENT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static CRASH: Cell<Option<Verdict>> = const { Cell::new(None) };
    static STAGE: Cell<&'static str> = const { Cell::new("check") };
    static MODE: Cell<Mode> = const { Cell::new(Mode::Singly) };
    static PROCESS: Cell<usize> = const { Cell::new(0) };
    static CLOCK_ERROR: Cell<f64> = const { Cell::new(0.0) };
}

/// Makes the present call take this much longer.
pub fn spend(time: Duration) {
    SPENT.set(SPENT.get().saturating_add(time));
}

/// Makes the present call never end.
pub fn hang() {
    spend(Duration::MAX);
}

/// Makes the present call end its process.
pub fn crash(verdict: Verdict) {
    CRASH.set(Some(verdict));
}

/// What the present call is for: `check`, `profile`, `round`, `criterion` or `callgrind`.
pub fn stage() -> &'static str {
    STAGE.get()
}

/// How the present call is made.
pub fn mode() -> Mode {
    MODE.get()
}

/// A number that changes with each restart.
pub fn process() -> usize {
    PROCESS.get()
}

/// Makes the clock this many nanoseconds unsure of the present call.
pub fn blur(ns: f64) {
    CLOCK_ERROR.set(ns);
}

pub struct Fake {
    closures: InProcess,
    now: Instant,
    limits: Limits,
    position: usize,
    pool: Vec<Case>,
}

impl Fake {
    pub fn new<I, O>(problem: Problem<I, O>) -> Box<Self> {
        Box::new(Self {
            limits: problem.erased.limits,
            closures: InProcess::new(problem.erased.into()),
            now: Instant::now(),
            position: 0,
            pool: Vec::new(),
        })
    }

    /// How long a call on the pool's input at `place` takes.
    fn timed(
        &mut self,
        stage: &'static str,
        contender: usize,
        place: u64,
    ) -> Result<Duration, Stop> {
        let place = (place % self.pool.len() as u64) as usize;
        self.load(&self.pool[place].clone(), place)?;
        STAGE.set(stage);
        let call = self.call(contender);
        STAGE.set("check");
        match call? {
            Call {
                panic: Some(message),
                ..
            } => Err(self.failure(contender, Verdict::Panic, &message)),
            call => Ok(call.took),
        }
    }

    fn failure(&self, contender: usize, verdict: Verdict, detail: &str) -> Stop {
        Stop::from(Failure {
            inputs: self.position..self.position + 1,
            ..Failure::new(Party::Contender(contender), verdict, detail)
        })
    }
}

impl Runner for Fake {
    fn problem(&self) -> &Rc<AnyProblem> {
        self.closures.problem()
    }

    fn now(&self) -> Instant {
        self.now
    }

    fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    fn restart(&mut self) {
        self.closures.restart();
        self.pool.clear();
        PROCESS.set(PROCESS.get() + 1);
    }

    fn tape(&mut self, case: &Case) -> Result<Option<Tape>, Stop> {
        self.closures.tape(case)
    }

    fn load(&mut self, case: &Case, position: usize) -> Result<Option<usize>, Stop> {
        self.position = position;
        self.closures.load(case, position)
    }

    fn reload(&mut self, case: &Case) -> Result<(), Stop> {
        self.closures.reload(case)
    }

    fn watch_whole_input(&mut self, case: &Case) -> Result<(), Stop> {
        self.closures.watch_whole_input(case)
    }

    fn fingerprint(&mut self, case: &Case) -> Result<Option<u64>, Stop> {
        self.closures.fingerprint(case)
    }

    fn input_text(&mut self) -> Result<Excerpt, Stop> {
        self.closures.input_text()
    }

    fn input_hash(&mut self) -> Result<u64, Stop> {
        self.closures.input_hash()
    }

    fn call(&mut self, contender: usize) -> Result<Call, Stop> {
        let call = self.closures.call(contender)?;
        let took = SPENT.take().max(Duration::from_nanos(1));
        self.now += took.min(self.limits.time);
        match CRASH
            .take()
            .or((took > self.limits.time).then_some(Verdict::Timeout))
        {
            Some(verdict) => {
                self.restart();
                Err(self.failure(contender, verdict, "was ended"))
            }
            None => Ok(Call { took, ..call }),
        }
    }

    fn relate(&mut self, expected: Output, other: Output) -> Result<Relation, Stop> {
        self.closures.relate(expected, other)
    }

    fn output_text(&mut self, output: Output, bytes: usize) -> Result<String, Stop> {
        self.closures.output_text(output, bytes)
    }

    fn picture(&mut self, output: Output, picture: usize) -> Result<String, Stop> {
        self.closures.picture(output, picture)
    }

    fn drop_outputs(&mut self, from: usize) -> Result<(), Stop> {
        self.closures.drop_outputs(from)
    }

    fn digest(&mut self, case: &Case) -> Result<u64, Stop> {
        self.closures.digest(case)
    }

    fn survey(&mut self, cases: &[Case], contenders: &[usize]) -> Result<Vec<Vec<usize>>, Stop> {
        // So few that the real clock never cuts them short.
        self.closures
            .survey(&cases[..cases.len().min(64)], contenders)
    }

    fn distinct(&mut self, cases: &[Case]) -> Result<Vec<Case>, Stop> {
        self.closures.distinct(cases)
    }

    fn load_pool(&mut self, cases: &[Case], _: Option<Judging>) -> Result<(), Stop> {
        self.pool = cases.to_vec();
        Ok(())
    }

    fn limit_states(&mut self, _: usize) -> Result<(), Stop> {
        Ok(())
    }

    fn time_call(&mut self, contender: usize) -> Result<Duration, Stop> {
        self.timed("profile", contender, 0)
    }

    fn profile(&mut self, contender: usize) -> Result<Profile, Stop> {
        let time = self.timed("profile", contender, 0)?;
        Ok(Profile {
            time,
            has_prepare: self.problem().contenders[contender].has_prepare.get(),
            ..Profile::default()
        })
    }

    fn preview(&mut self, _: usize) -> Result<Preview, Stop> {
        Ok(Preview::default())
    }

    fn round(&mut self, turns: &[Turn]) -> Result<Vec<Sample>, Stop> {
        let take = |turn: &Turn| {
            let places = match turn.mode {
                Mode::Pass { start, end, .. } => Vec::from_iter(start as u64..end as u64),
                // As in a real turn, an input that is timed has been met before.
                _ => vec![turn.shared_offset; 2],
            };
            MODE.set(match turn.mode {
                Mode::Pass {
                    is_singly: true, ..
                } => Mode::Singly,
                Mode::Pass { .. } => Mode::Blocks,
                mode => mode,
            });
            let time = |&place| self.timed("round", turn.contender, place);
            let times: Result<Vec<_>, _> = places.iter().map(time).collect();
            MODE.set(Mode::Singly);
            let took = match (turn.mode, times?) {
                (Mode::Pass { .. }, times) => times.iter().sum::<Duration>() / times.len() as u32,
                (_, times) => times[1],
            };
            Ok(Sample {
                ns: took.as_nanos() as f64,
                error_ns: CLOCK_ERROR.take(),
                took: turn.warm_up + turn.sample.max(took),
                page_faults: Some(0),
                has_kept_memory: false,
            })
        };
        turns.iter().map(take).collect()
    }

    fn criterion(&mut self, contenders: &[usize], _: &Path, _: &str, _: Mode) -> Result<(), Stop> {
        (contenders.iter()).try_for_each(|&it| self.timed("criterion", it, 0).map(drop))
    }

    #[cfg(feature = "measure")]
    fn instructions(
        &mut self,
        jobs: &[super::CountJob],
        _: &mut dyn FnMut(usize),
    ) -> Vec<Vec<super::Counted>> {
        let mut count = |cases, contender| {
            self.load_pool(cases, None)?;
            Ok(Some((
                self.timed("callgrind", contender, 0)?.as_nanos() as u64,
                Vec::new(),
            )))
        };
        let all = jobs.iter().map(|job| {
            job.contenders
                .iter()
                .map(|&it| count(&job.cases, it))
                .collect()
        });
        all.collect()
    }
}
