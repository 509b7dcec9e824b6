//! This process as a runner. Each request is the method of that name.

use std::rc::Rc;
use std::time::Duration;

use protocol::{
    Answerer, Case, Description, Digest, Lap, Limits, Question, Reply, Request, Runner, Stop,
    Timer, Turn, Universal,
};

use super::InProcess;
use crate::run::{batch, universal};

macro_rules! answer {
    ($($(#[$doc:meta])* $name:ident($($lent:ident: $Lent:ty),*; $($own:ident: $Own:ty),*) -> $Answer:ty,)*) => {
        fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
            match request {
                $(Request::$name($($lent,)* $($own),*) => self.$name($(&$lent,)* $($own),*).map(Reply::$name),)*
            }
        }
    };
}

impl Runner for InProcess {
    fn problem(&self) -> &Rc<Description> {
        &self.problem.about
    }

    protocol::with_requests!(answer);

    fn set_limits(&mut self, limits: Limits) {
        self.programs.iter().for_each(|it| it.limits.set(limits));
    }

    fn restart(&mut self) {
        self.forget();
    }

    fn timer(&self, _: usize, _: usize) -> Box<dyn Timer> {
        Box::new(Self::remembering(Rc::clone(&self.problem)))
    }
}

impl Timer for InProcess {
    fn take(&mut self, turn: &Turn) -> Result<Lap, Stop> {
        self.turn(turn)
    }
}

impl InProcess {
    fn enumerate(&mut self, shape: usize, size: usize, most: usize) -> Result<Vec<Case>, Stop> {
        batch::enumerate(self, shape, size, most)
    }

    fn have_inputs(&mut self, cases: &[Case]) -> Result<Vec<bool>, Stop> {
        let has_input = |(position, case)| Ok(self.load(case, position)?.is_some());
        cases.iter().enumerate().map(has_input).collect()
    }

    fn marks(&mut self, cases: &[Case]) -> Result<Vec<Vec<u64>>, Stop> {
        let marks = |(position, case)| {
            self.load(case, position)?;
            let output = self.output_of(0)?;
            Ok(self
                .problem
                .marks
                .iter()
                .flat_map(|it| it(&output))
                .collect())
        };
        cases.iter().enumerate().map(marks).collect()
    }

    fn answers_afresh(
        &mut self,
        _: &[Question],
        _: Duration,
    ) -> Result<Vec<Vec<Option<Digest>>>, Stop> {
        Ok(Vec::new())
    }

    fn universal_output(
        &mut self,
        candidates: &[Answerer],
        expected: &[Answerer],
    ) -> Result<Option<Universal>, Stop> {
        universal::find(self, candidates, expected)
    }
}
