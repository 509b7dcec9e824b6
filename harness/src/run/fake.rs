//! A runner for tests. Its clock moves only when a contender says so, and a contender can have it
//! report a crash, so that no test has to wait or to start a process.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::{Call, Excerpt, Failure, InProcess, Output, Party, Runner, Stop};
use super::{CriterionJob, Inputs, Judging, Lap, Preview, Profile, Relation, Repeat, Timer, Turn};
use crate::Problem;
use crate::draw::Tape;
use crate::problem::{AnyProblem, Case, Limits, States};
use crate::results::{Setup, Verdict};

/// Making an input takes this long, so that a turn has few.
const MAKING: Duration = Duration::from_micros(20);

thread_local! {
    static SPENT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static CRASH: Cell<Option<Verdict>> = const { Cell::new(None) };
    static STAGE: Cell<&'static str> = const { Cell::new("check") };
    static IS_TOGETHER: Cell<bool> = const { Cell::new(false) };
    static PROCESSES: Cell<usize> = const { Cell::new(0) };
    static IS_BY_WALL: Cell<bool> = const { Cell::new(false) };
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

/// What the present call is for: `check`, `profile`, `repeat`, `round`, `criterion` or `callgrind`.
pub fn stage() -> &'static str {
    STAGE.get()
}

/// Whether other calls have been prepared with the present one.
pub fn is_together() -> bool {
    IS_TOGETHER.get()
}

/// Makes the present turn one that only the wall clock can time.
pub fn wait() {
    IS_BY_WALL.set(true);
}

/// A number that no other process has.
pub fn process() -> usize {
    PROCESS.get()
}

/// Makes the clock this many nanoseconds unsure of the present call.
pub fn blur(ns: f64) {
    CLOCK_ERROR.set(ns);
}

pub struct Fake {
    closures: InProcess,
    now: Rc<Cell<Instant>>,
    process: usize,
    /// That of the last input of a turn, for a contender with a set-up.
    states: States,
    limits: Limits,
    position: usize,
    pool: Vec<Case>,
}

impl Fake {
    pub fn new<I, O>(problem: Problem<I, O>) -> Box<Self> {
        Self::of(problem.erased.into(), Rc::new(Cell::new(Instant::now())))
    }

    fn of(problem: Rc<AnyProblem>, now: Rc<Cell<Instant>>) -> Box<Self> {
        Box::new(Self {
            limits: problem.limits,
            closures: InProcess::new(problem),
            now,
            process: PROCESSES.replace(PROCESSES.get() + 1),
            states: States::default(),
            position: 0,
            pool: Vec::new(),
        })
    }

    /// Sets up for the pool's input at `place`, or calls with the state that that made.
    fn with_state(
        &mut self,
        contender: usize,
        place: usize,
        is_new: bool,
    ) -> Result<Duration, Stop> {
        self.load(&self.pool[place].clone(), place)?;
        let (own, input) = (
            &self.closures.problem().contenders[contender],
            &self.closures.inputs[0],
        );
        PROCESS.set(self.process);
        if is_new {
            self.states = States::default();
            own.set_up(&mut self.states, input);
        } else {
            own.call_with(&mut self.states, input);
        }
        let took = SPENT.take().max(Duration::from_nanos(1));
        self.now.set(self.now.get() + took);
        Ok(took)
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

impl Timer for Fake {
    fn take(&mut self, turn: &Turn) -> Result<Lap, Stop> {
        let (start, contender) = (self.now(), turn.contender);
        let (places, is_new) = match turn.inputs {
            Inputs::Again(calls) => (vec![0; calls], false),
            _ => {
                self.pool = turn.inputs.cases().collect();
                (Vec::from_iter(0..self.pool.len()), true)
            }
        };
        let (has_setup, mut lap) = (
            self.problem().contenders[contender].has_setup(),
            Lap::default(),
        );
        for place in places {
            self.now.set(self.now.get() + MAKING);
            let setup = (has_setup && is_new).then(|| self.with_state(contender, place, true));
            let setup_ns = setup.transpose()?.map_or(0.0, |it| it.as_nanos() as f64);
            let mut call = || {
                IS_TOGETHER.set(turn.block > 1);
                let took = match has_setup {
                    true => self.with_state(contender, place, false),
                    false => self.timed("round", contender, place as u64),
                };
                IS_TOGETHER.set(false);
                took.map(|it| it.as_nanos() as f64)
            };
            let first_ns = call()?;
            let ns = if turn.repeats { call()? } else { first_ns };
            let (error_ns, is_by_wall) = (CLOCK_ERROR.take(), IS_BY_WALL.take());
            lap += Lap {
                inputs: 1,
                calls: 1,
                ns,
                error_ns,
                first_ns,
                setup_ns,
                is_by_wall,
                ..Lap::default()
            };
        }
        Ok(Lap {
            took: self.now() - start,
            ..lap
        })
    }
}

impl Runner for Fake {
    fn problem(&self) -> &Rc<AnyProblem> {
        self.closures.problem()
    }

    fn now(&self) -> Instant {
        self.now.get()
    }

    fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    fn restart(&mut self) {
        self.closures.restart();
        self.pool.clear();
        self.process = PROCESSES.replace(PROCESSES.get() + 1);
    }

    #[cfg(feature = "measure")]
    fn timer(&self, _: usize, _: usize) -> Box<dyn Timer> {
        Self::of(Rc::clone(self.problem()), Rc::clone(&self.now))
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
        PROCESS.set(self.process);
        let call = self.closures.call(contender)?;
        let took = SPENT.take().max(Duration::from_nanos(1));
        self.now.set(self.now.get() + took.min(self.limits.time));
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
        let has_setup = self.problem().contenders[contender].has_setup();
        let setup = has_setup
            .then(|| self.with_state(contender, 0, true))
            .transpose()?;
        Ok(Profile {
            time,
            setup: setup.map(|it| Setup {
                ns: it.as_nanos() as f64,
                heap_bytes: Some(0),
            }),
            has_prepare: self.problem().contenders[contender].has_prepare.get(),
            ..Profile::default()
        })
    }

    fn preview(&mut self, _: usize) -> Result<Preview, Stop> {
        Ok(Preview::default())
    }

    /// It makes a few calls at most.
    fn repeat(&mut self, repeat: Repeat) -> Result<Lap, Stop> {
        let (mut lap, start) = (Lap::default(), self.now());
        while lap.calls == 0
            || (lap.calls < repeat.calls.min(8) as u64 && self.now() - start < repeat.time)
        {
            IS_TOGETHER.set(repeat.block + repeat.only_prepared > 1);
            let took = self.timed("repeat", repeat.contender, lap.calls);
            IS_TOGETHER.set(false);
            lap += Lap {
                inputs: 1,
                calls: 1,
                ns: took?.as_nanos() as f64,
                ..Lap::default()
            };
        }
        Ok(lap)
    }

    fn criterion(&mut self, jobs: &[CriterionJob], _: &Path, _: &str) -> Result<(), Stop> {
        for job in jobs {
            self.pool = job.inputs.cases().take(1).collect();
            self.timed("criterion", job.contender, 0)?;
        }
        Ok(())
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
