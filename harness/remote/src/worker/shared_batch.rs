//! Sharing a batch among several processes, so that programs run on all cores.

use protocol::{Batch, Case, Participant, Request, Stop};

use super::Worker;

impl Worker {
    /// One whose batches are shared among so many processes.
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Each process gets a part. They are heard in order, so the first failure is the same for any
    /// number of them. The one that meets it goes on as the only one, since it holds the case.
    pub(super) fn shared_batch(
        &mut self,
        cases: &[Case],
        participants: &[Participant],
        watches: bool,
    ) -> Result<Batch, Stop> {
        let parts = Vec::from_iter(cases.chunks(cases.len().div_ceil(self.jobs)));
        let mut processes = std::mem::take(&mut self.others);
        processes.extend(self.process.take().filter(|it| it.is_alive));
        while processes.len() < parts.len() {
            processes.push(self.start()?);
        }
        for (process, part) in processes.iter_mut().zip(&parts) {
            let request = Request::batch((*part).into(), participants.into(), watches);
            process.send(&request, self.limits, self.counts_reserved_memory);
        }
        let mut total = Batch::default();
        for (place, part) in parts.iter().enumerate() {
            let outcome = processes[place].hear::<Batch>(self.limits);
            if let Ok(done) = &outcome {
                total.add_passed(done);
                if done.passed == part.len() && !done.has_kept_memory {
                    continue;
                }
            }
            self.process = Some(processes.remove(place));
            processes.iter_mut().for_each(|it| it.kill());
            return match outcome {
                Ok(done) => Ok(Batch {
                    calls: done.calls,
                    has_input_changed: done.has_input_changed,
                    lacks_input: done.lacks_input,
                    has_kept_memory: done.has_kept_memory,
                    ..total
                }),
                Err(stop) => Err(stop.after_inputs(total.passed)),
            };
        }
        self.process = processes.pop();
        self.others = processes;
        Ok(total)
    }
}
