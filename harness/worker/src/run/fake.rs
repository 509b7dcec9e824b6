//! A runner for tests. Its clock moves only when a contender says so, and a contender can have it
//! report a crash, so that no test has to wait or to start a process.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use protocol::{
    Call, Case, CountJob, Counted, CriterionJob, Description, Inputs, Lap, Limits, Party, Preview,
    Profile, Repeat, Reply, Request, Runner, Setup, Shown, Stop, Timer, Turn, Verdict,
};

use super::InProcess;
use crate::Problem;
use crate::problem::{AnyProblem, States};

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
    /// The time that a call may take.
    limit: Rc<Cell<Duration>>,
    pool: Vec<Case>,
}

impl Fake {
    pub fn new<I, O>(problem: Problem<I, O>) -> Box<Self> {
        Self::of(problem.erased.into(), Rc::new(Cell::new(Instant::now())))
    }

    fn of(problem: Rc<AnyProblem>, now: Rc<Cell<Instant>>) -> Box<Self> {
        let limit = Rc::new(Cell::new(problem.limits.time));
        let (mut closures, clock, most) =
            (InProcess::new(problem), Rc::clone(&now), Rc::clone(&limit));
        closures.script = Some(Box::new(move || {
            let took = SPENT.take().max(Duration::from_nanos(1));
            clock.set(clock.get() + took.min(most.get()));
            CRASH
                .take()
                .or((took > most.get()).then_some(Verdict::Timeout))
                .map_or(Ok(took), Err)
        }));
        Box::new(Self {
            closures,
            now,
            process: PROCESSES.replace(PROCESSES.get() + 1),
            states: States::default(),
            limit,
            pool: Vec::new(),
        })
    }

    /// Asks the closures. A failure that is no panic has ended the process.
    fn run<T>(
        &mut self,
        request: impl FnOnce(&mut InProcess) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        PROCESS.set(self.process);
        let outcome = request(&mut self.closures);
        if matches!(&outcome, Err(Stop::Failed(it)) if it.detail == "was ended") {
            self.restart();
        }
        outcome
    }

    /// Sets up for the pool's input at `place`, or calls with the state that that made.
    fn with_state(
        &mut self,
        contender: usize,
        place: usize,
        is_new: bool,
    ) -> Result<Duration, Stop> {
        self.closures.load(&self.pool[place].clone(), place)?;
        let (own, input) = (
            &self.closures.problem.functions[contender],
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
        self.closures.load(&self.pool[place].clone(), place)?;
        STAGE.set(stage);
        let call = self.run(|it| it.call(contender));
        STAGE.set("check");
        match call? {
            Call {
                panic: Some(message),
                ..
            } => Err((self.closures.activity)
                .failure(Party::Contender(contender), Verdict::Panic, &message)
                .into()),
            call => Ok(call.took),
        }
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
            self.problem().contenders[contender].has_setup,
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
    fn problem(&self) -> &Rc<Description> {
        self.closures.problem()
    }

    fn now(&self) -> Instant {
        self.now.get()
    }

    fn set_limits(&mut self, limits: Limits) {
        self.limit.set(limits.time);
    }

    fn restart(&mut self) {
        self.closures.restart();
        self.pool.clear();
        self.process = PROCESSES.replace(PROCESSES.get() + 1);
    }

    fn timer(&self, _: usize, _: usize) -> Box<dyn Timer> {
        Self::of(Rc::clone(&self.closures.problem), Rc::clone(&self.now))
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
        match request {
            // So few that the real clock never cuts them short.
            Request::survey(cases, who) => {
                (self.closures.survey(&cases[..cases.len().min(64)], &who)).map(Reply::survey)
            }
            Request::load_pool(cases, _) => {
                self.pool = cases.into_owned();
                Ok(Reply::load_pool(()))
            }
            Request::time_call(contender) => {
                self.timed("profile", contender, 0).map(Reply::time_call)
            }
            Request::profile(contender) => self.profile(contender).map(Reply::profile),
            Request::preview(_) => Ok(Reply::preview(Preview::default())),
            Request::repeat(repeat) => self.repeat(repeat).map(Reply::repeat),
            Request::criterion(jobs, ..) => self.criterion(&jobs).map(Reply::criterion),
            Request::sweep(..) => Ok(Reply::sweep(None)),
            Request::show(..) => Ok(Reply::show(Shown::default())),
            request => self.run(|it| it.ask(request)),
        }
    }

    fn instructions(&mut self, jobs: &[CountJob], _: &mut dyn FnMut(usize)) -> Vec<Vec<Counted>> {
        let mut count = |cases: &[Case], contender| {
            self.pool = cases.to_vec();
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

impl Fake {
    fn profile(&mut self, contender: usize) -> Result<Profile, Stop> {
        let time = self.timed("profile", contender, 0)?;
        let has_setup = self.problem().contenders[contender].has_setup;
        let setup = has_setup
            .then(|| self.with_state(contender, 0, true))
            .transpose()?;
        Ok(Profile {
            time,
            setup: setup.map(|it| Setup {
                ns: it.as_nanos() as f64,
                heap_bytes: Some(0),
            }),
            has_prepare: self.closures.problem.functions[contender].has_prepare.get(),
            ..Profile::default()
        })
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

    fn criterion(&mut self, jobs: &[CriterionJob]) -> Result<(), Stop> {
        for job in jobs {
            self.pool = job.inputs.cases().take(1).collect();
            self.timed("criterion", job.contender, 0)?;
        }
        Ok(())
    }
}
