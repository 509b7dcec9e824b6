//! One of the two builds: its worker, and which of its layouts that runs.

use protocol::{
    Answers, Build, Case, Expected, Judging, Lap, Participant, Party, Printing, Runner, Stop,
    Timer, Turn, Verdict, derive_seed,
};

use crate::worker::Worker;

/// The heap of a process that is timed starts up to a page later.
const PAGE: u64 = 4_096;

/// It knows contenders by today's indices. Failures come out with their twins'.
pub(super) struct Side {
    pub worker: Worker,
    build: Build,
    is_earlier: bool,
    /// The pool that the worker has yet to load. Many steps call only one build.
    pool: Option<(Vec<Case>, Option<Judging>)>,
    /// What goes with that pool.
    pub most_states: usize,
}

impl Timer for Side {
    fn take(&mut self, turn: &Turn) -> Result<Lap, Stop> {
        let turn = Turn {
            contender: self.worker.problem().original(turn.contender),
            ..turn.clone()
        };
        self.ask(|worker| worker.turn(&turn))
    }

    fn begin_to_start(&mut self) {
        self.worker.begin_to_start();
    }

    fn wait_for_start(&mut self) {
        self.worker.wait_for_start();
    }

    fn hang_up(&self) {
        self.worker.hang_up();
    }
}

impl Side {
    pub fn new(mut worker: Worker, build: &Build, is_earlier: bool) -> Self {
        worker.run(build);
        let mut side = Self {
            worker,
            build: build.clone(),
            is_earlier,
            pool: None,
            most_states: usize::MAX,
        };
        side.restart();
        side
    }

    pub fn restart(&mut self) {
        self.pool = None;
        self.worker.restart_from(&self.build.executable, 0);
    }

    pub fn set_pool(&mut self, cases: &[Case], judging: Option<Judging>) {
        let original = |it: Judging| Judging {
            standard: self.worker.problem().original(it.standard),
            ..it
        };
        self.most_states = usize::MAX;
        self.pool = Some((cases.to_vec(), judging.map(original)));
    }

    /// One that has started no process.
    pub fn another(&self) -> Self {
        Self::new(self.worker.another(), &self.build, self.is_earlier)
    }

    /// Another, whose code and heap lie where they do in no other round.
    pub fn for_round(&self, round: usize) -> Self {
        let mut side = self.another();
        let layout = self.build.layouts.iter().cycle().nth(round);
        let padding = derive_seed(round as u64, self.is_earlier.into()) % PAGE;
        (side.worker).restart_from(layout.unwrap_or(&self.build.executable), padding as usize);
        side
    }

    pub fn on_pool<T>(
        &mut self,
        request: impl FnOnce(&mut dyn Runner) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if let Some((cases, judging)) = self.pool.take() {
            let most = self.most_states;
            self.ask(|worker| {
                worker
                    .load_pool(&cases, judging)
                    .and_then(|()| worker.limit_states(most))
            })?;
        }
        self.ask(request)
    }

    pub fn answers(
        &mut self,
        cases: &[Case],
        participants: &[Participant],
    ) -> Result<Vec<Answers>, Stop> {
        let problem = self.worker.problem();
        let printing = Printing {
            is_wanted: problem.compares() || problem.has_canonical,
            keeps_floats: problem.tolerance.is_some(),
        };
        let answers = self.ask(|worker| worker.answers(cases, participants, printing))?;
        if answers.len() < cases.len() {
            // It may have ended early for a leak.
            self.restart();
        }
        Ok(answers)
    }

    pub fn ask<T>(
        &mut self,
        request: impl FnOnce(&mut dyn Runner) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        request(&mut self.worker).map_err(|stop| self.with_todays_parties(stop))
    }

    fn with_todays_parties(&self, stop: Stop) -> Stop {
        let mut failure = match stop {
            Stop::Failed(failure) if self.is_earlier => failure,
            stop => return stop,
        };
        let twin = |contender| self.worker.problem().twin(contender);
        if let Some(Expected::Output(standard, _)) = &mut failure.expected {
            *standard = twin(*standard).unwrap_or(*standard);
        }
        let subject = match failure.party {
            Party::Contender(contender) if twin(contender).is_some() => {
                failure.party = Party::Contender(twin(contender).unwrap_or(contender));
                return Stop::Failed(failure);
            }
            Party::Generator => "the generator",
            Party::Checker(_) => "the checker",
            Party::Condition(_) => "an `accepts` condition",
            Party::Comparison => "the comparison of outputs",
            Party::Describer => "a `Debug`, `canonical` or `cost` function",
            _ => "the worker",
        };
        failure.detail = format!(
            "in the earlier build {subject} {}. Give the description a copy of what it calls there, or narrow the shape",
            failure.detail.trim_end_matches('.')
        );
        failure.party = Party::Runner;
        if failure.verdict.is_failure() {
            failure.verdict = Verdict::WrongAnswer;
        }
        Stop::Failed(failure)
    }
}
