//! This process as a runner. Each request is the method of that name.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use protocol::{
    Answerer, Batch, Case, CriterionJob, Description, Digest, Lap, Limits, Participant, Question,
    Reply, Request, Runner, Stop, Timer, Turn, Universal,
};

use super::InProcess;
use crate::run::{batch, criterion_run, sweep, universal};

/// The times of so many cases' calls are only summed, and held against a budget of seconds. A coarse
/// clock does for that, where a precise one takes longer to read than a cheap call does.
const MANY_CASES: usize = 2_000;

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
    pub(in crate::run) fn batch(
        &mut self,
        cases: &[Case],
        participants: &[Participant],
        watches: bool,
    ) -> Result<Batch, Stop> {
        // It is asked only whether these cases fail, which must not depend on the last ones.
        if !watches {
            self.forget_scratch()?;
        }
        if cases.len() >= MANY_CASES {
            self.clock = sys::coarse_now;
        }
        let batch = batch::run(self, cases, participants, watches);
        self.clock = sys::now;
        batch
    }

    pub(in crate::run) fn sweep(
        &mut self,
        participants: &[Participant],
        shape: usize,
        indices: Range<u64>,
    ) -> Result<Option<Batch>, Stop> {
        sweep::run(self, shape, indices, participants).map(Some)
    }

    fn criterion(&mut self, jobs: &[CriterionJob], report: &Path, group: &str) -> Result<(), Stop> {
        criterion_run::run(self, jobs, report, group)
    }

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

#[cfg(test)]
mod tests {
    use protocol::Recipe;

    use super::*;
    use crate::Problem;

    #[test]
    fn a_slow_contender_uses_up_its_time_in_a_batch_of_any_length() {
        let problem = Problem::<u8, ()>::new("p")
            .shape("any", |d, _| d.any())
            .reference("quick", |_| ())
            .contender("slow", |_| std::thread::sleep(Duration::from_millis(1)));
        let mut runner = InProcess::new(Rc::new(problem.erased));
        let slow = Participant {
            time: Duration::from_millis(40),
            ..Participant::new(1)
        };
        for count in [100, MANY_CASES] {
            let cases = vec![Case::new(0, 1, Recipe::Uniform(0)); count];
            let batch = runner.batch(&cases, &[Participant::new(0), slow.clone()], true);
            let tally = batch.unwrap().tallies[1];
            assert!((1..=60).contains(&tally.compared), "{tally:?}");
            assert_eq!(tally.compared + tally.sat_out, count as u64);
        }
    }
}
