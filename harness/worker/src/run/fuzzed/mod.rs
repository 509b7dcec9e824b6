//! A problem under a fuzzer. All of this code is instrumented there, and so slow, and the fuzzer takes
//! its branches for the contenders'. So as little of it as possible runs for a case that passes.

#[cfg(all(fuzzing, target_os = "linux", target_pointer_width = "64"))]
mod libfuzzer;
#[cfg(all(fuzzing, target_os = "linux", target_pointer_width = "64"))]
mod mutating;

use std::rc::Rc;
use std::time::Duration;

use protocol::{Batch, Case, Failure, Participant, Stop, catch, fuzzed};

use super::InProcess;
use super::glance::Outcome;
use crate::problem::{AnyProblem, Value};

pub struct Fuzzed {
    runner: InProcess,
    participants: Vec<Participant>,
    batch: Batch,
    /// The bytes that are about to be tried, with their case and its input.
    next: Option<(Vec<u8>, Case, Value)>,
    #[cfg(all(fuzzing, target_os = "linux", target_pointer_width = "64"))]
    memory: mutating::Memory,
}

impl Fuzzed {
    pub fn new(problem: Rc<AnyProblem>) -> Self {
        // One that ran out would end the fuzzer's process.
        let participant = |it: usize| Participant {
            ran_out_at: problem.contenders[it].may_run_out_above.saturating_add(1),
            ..Participant::new(it)
        };
        let real = (0..problem.contenders.len()).filter(|&it| problem.is_real(it));
        let participants = real.map(participant).collect();
        let mut runner = InProcess::new(problem);
        runner.clock = || Duration::ZERO;
        Self {
            runner,
            participants,
            batch: Batch::default(),
            next: None,
            #[cfg(all(fuzzing, target_os = "linux", target_pointer_width = "64"))]
            memory: mutating::Memory::default(),
        }
    }

    pub fn problem(&self) -> &Rc<AnyProblem> {
        &self.runner.problem
    }

    /// The case that `bytes` stand for, and what went wrong on it, unless it passes.
    pub fn failure(&mut self, bytes: &[u8]) -> Option<(Case, Failure)> {
        let (case, input) = match self.next.take().filter(|it| it.0 == bytes) {
            Some((_, case, input)) => (case, Some(input)),
            None => (fuzzed::case(self.problem(), bytes), None),
        };
        match catch(self.glance(&case, input)).expect("nothing stops a runner in this process") {
            Ok(Outcome::Failed(failure)) | Err(failure) => Some((case, failure)),
            Ok(_) => None,
        }
    }

    fn glance(&mut self, case: &Case, input: Option<Value>) -> Result<Outcome, Stop> {
        let runner = &mut self.runner;
        if let Some(input) = input {
            runner.inputs.clear();
            runner.inputs.push(input);
            runner.keep_earlier_of(case);
        } else if runner.load(case, 0)?.is_none() {
            return Ok(Outcome::Unjudged);
        }
        runner.call_all(case, &self.participants, &mut self.batch)?;
        let outcome = runner.glance(case, &self.participants, &mut self.batch)?;
        runner.drop_outputs(0).map(|()| outcome)
    }
}
