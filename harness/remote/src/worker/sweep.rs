//! Sharing the cases of a listed shape among a worker for each core.

use std::num::NonZero;
use std::ops::Range;
use std::thread;

use protocol::{Batch, Participant, Request, Stop};

use super::Worker;

impl Worker {
    /// Each process gets a part. They are heard in order, so the first failure is the same for any
    /// number of them.
    pub(super) fn sweep_on_all_cores(
        &mut self,
        shape: usize,
        indices: Range<u64>,
        participants: &[Participant],
    ) -> Result<Option<Batch>, Stop> {
        let cores = *(self.cores)
            .get_or_insert_with(|| thread::available_parallelism().map_or(1, NonZero::get));
        let length = (indices.end - indices.start).div_ceil(cores as u64);
        let starts = Vec::from_iter(indices.clone().step_by(length as usize));
        // They go back only once each has answered, so that none is left with a request.
        let mut processes = std::mem::take(&mut self.others);
        while processes.len() < starts.len() {
            processes.push(self.start()?);
        }
        for (process, &start) in processes.iter_mut().zip(&starts) {
            let part = start..indices.end.min(start.saturating_add(length));
            let request = Request::sweep(participants.into(), shape, part);
            process.send(&request, self.limits, self.counts_reserved_memory);
        }
        let mut total = Batch::default();
        for place in 0..starts.len() {
            let outcome = processes[place].hear::<Option<Batch>>(self.limits);
            let part = match outcome {
                Ok(part) => part.expect("closures can be swept"),
                Err(stop) => {
                    processes.iter_mut().for_each(|it| it.kill());
                    return Err(stop.after_inputs(total.passed));
                }
            };
            total.add_passed(&part);
            if part.has_kept_memory {
                processes.iter_mut().for_each(|it| it.kill());
                return Ok(Some(Batch {
                    has_kept_memory: true,
                    ..total
                }));
            }
        }
        self.others = processes;
        Ok(Some(total))
    }
}
