//! Answers in a form that another process's can be held against.

use std::time::{Duration, Instant};

use protocol::{Digest, Expected, Failure, Output, Party, Question, Stop, Verdict, text};

use super::{InProcess, batch};

impl InProcess {
    ///  A panic or a refused output is a failure.
    pub(super) fn answers_to(
        &mut self,
        questions: &[Question],
        time: Duration,
    ) -> Result<Vec<Vec<Option<Digest>>>, Stop> {
        let (mut start, mut all) = (None, Vec::new());
        for (position, Question { case, contenders }) in questions.iter().enumerate() {
            let mut outputs = Vec::new();
            if !contenders.is_empty() && self.load(case, position)?.is_some() {
                for &contender in contenders {
                    outputs.push(self.sound_output(contender)?);
                }
            }
            outputs.resize(contenders.len(), None);
            // Only now, since a later call may overwrite a buffer that an earlier output lies in.
            all.push(Vec::from_iter(
                outputs.into_iter().map(|it| self.printed_whole(it?)),
            ));
            let is_looked_at = (position + 1).is_power_of_two();
            // From the first answer on, since that may have waited for a table to be built.
            if start.get_or_insert_with(Instant::now).elapsed() > time
                || (is_looked_at && batch::has_kept_memory(self))
            {
                break;
            }
        }
        Ok(all)
    }

    fn sound_output(&mut self, contender: usize) -> Result<Option<Output>, Stop> {
        let (call, party) = (self.call(contender)?, Party::Contender(contender));
        match (call.panic, call.objection.zip(call.output)) {
            (Some(message), _) => Err(self
                .activity
                .failure(party, Verdict::Panic, &message)
                .into()),
            (_, Some((reason, output))) => Err(Stop::from(Failure {
                detail: self.output_text(output, text::LONGEST_TIMED)?,
                expected: Some(Expected::Accepted(reason)),
                ..self.activity.failure(party, Verdict::WrongAnswer, "")
            })),
            _ => Ok(call.output),
        }
    }

    fn printed_whole(&self, output: Output) -> Option<Digest> {
        let problem = &self.problem;
        let extent = text::Extent::new(text::LONGEST, problem.limits);
        let keeps_floats = problem.tolerance.is_some();
        let digest = || {
            Digest::of(
                &problem.canonical(self.output(output)),
                extent,
                keeps_floats,
            )
        };
        // A `Debug` that panics is a fault only where the output has to be shown.
        (problem.compares()).then(|| self.activity.guard(Party::Describer, digest).ok())??
    }
}
