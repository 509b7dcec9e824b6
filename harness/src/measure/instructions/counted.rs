//! The process that runs under callgrind.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::{fs, io, thread};

use serde::{Deserialize, Serialize};

use crate::measure::pacer::Subject;
use crate::measure::service::STACK_SLACK;
use crate::measure::{Inputs, Setback, allocator};
use crate::problem::AnyProblem;
use crate::worker::Beacon;

/// The argument, followed by a scratch folder, that makes this executable the counted process.
pub(super) const FLAG: &str = "--bakeoff-counted";

/// The symbol of [`bakeoff_counted`].
pub(super) const COUNTED_FUNCTION: &str = "bakeoff_counted";

const JOB_FILE: &str = "job.json";
/// Says of each contender whether it made its calls.
const CALLED_FILE: &str = "called.json";

/// The calls to count. It goes by names, because a problem may list other contenders under
/// valgrind, which hides some processor features.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub problem: usize,
    pub(super) shape: String,
    pub(super) inputs: Inputs,
    pub(super) contenders: Vec<String>,
    pub(super) stack_bytes: usize,
    pub(super) scratch: PathBuf,
}

impl Job {
    /// This process's job, if it is the counted one.
    pub fn of_this_process() -> Option<Self> {
        let mut arguments = std::env::args_os().skip(1);
        arguments.next().filter(|flag| flag == FLAG)?;
        let json = fs::read(Path::new(&arguments.next()?).join(JOB_FILE)).ok()?;
        serde_json::from_slice(&json).ok()
    }

    pub(super) fn save(&self) -> io::Result<()> {
        fs::write(self.scratch.join(JOB_FILE), serde_json::to_vec(self)?)
    }

    /// Makes the calls, on a stack like the worker's.
    pub fn run(self, build: impl FnOnce() -> AnyProblem + Send + 'static) -> io::Result<()> {
        let stack_bytes = self.stack_bytes.saturating_add(STACK_SLACK);
        let builder = thread::Builder::new().stack_size(stack_bytes);
        let calling = builder.spawn(move || self.call_all(&build()))?;
        (calling.join()).unwrap_or_else(|_| Err(io::Error::other("a counted call panicked")))
    }

    fn call_all(mut self, problem: &AnyProblem) -> io::Result<()> {
        allocator::keep_freed_memory();
        let shape = problem.shape_named(&self.shape);
        self.inputs.shape = shape.ok_or_else(|| io::Error::other("the shape is gone"))?;
        let pool: &[_] = &self.inputs.generate(problem).collect::<Vec<_>>();
        let beacon = &Beacon::private();
        let call = |name: &String| {
            let contender = (problem.contenders.iter().find(|c| c.name == *name))
                .filter(|contender| pool.iter().all(|input| contender.accepts(input)))?;
            let subject = Subject {
                contender,
                pool,
                beacon,
            };
            // What a contender sets up once is not counted.
            subject.run(0, 1, |work| work());
            // A block of no calls counts our own share.
            subject.run(0, 0, bakeoff_counted);
            (0..pool.len()).for_each(|first| subject.run(first, 1, bakeoff_counted));
            Some(())
        };
        let called: Vec<_> = (self.contenders.iter().map(call).map(|c| c.is_some())).collect();
        fs::write(self.scratch.join(CALLED_FILE), serde_json::to_vec(&called)?)
    }

    /// Each contender's count, from those of callgrind's dumps.
    pub(super) fn counts(&self, dumps: &[u64]) -> Result<Vec<Option<u64>>, Setback> {
        let called = fs::read(self.scratch.join(CALLED_FILE))?;
        let called: Vec<bool> = serde_json::from_slice(&called).map_err(io::Error::from)?;
        means(&called, self.inputs.len(), dumps).ok_or_else(|| {
            let cause = "callgrind found no symbols; set `strip = false` in [profile.bench]";
            Setback::Failed(cause.to_owned())
        })
    }
}

fn means(called: &[bool], calls: usize, dumps: &[u64]) -> Option<Vec<Option<u64>>> {
    // One more dump comes as the process ends.
    let mut blocks = dumps.split_last()?.1.chunks(1 + calls);
    let expected = called.iter().filter(|&&called| called).count() * (1 + calls) + 1;
    let mean = |&called: &bool| {
        let (own_share, counts) = called.then(|| blocks.next())??.split_first()?;
        let total: u64 = counts.iter().map(|n| n.saturating_sub(*own_share)).sum();
        Some((total as f64 / calls as f64).round() as u64).filter(|&mean| mean > 0)
    };
    (dumps.len() == expected).then(|| called.iter().map(mean).collect())
}

/// Callgrind zeroes its counters where this begins, and dumps them where it ends.
#[unsafe(no_mangle)]
#[inline(never)]
fn bakeoff_counted(work: &mut dyn FnMut()) {
    work();
    // Keeps the call above from becoming a jump.
    black_box(());
}

#[cfg(test)]
mod tests {
    use super::means;

    #[test]
    fn dumps_are_dealt_to_the_contenders_that_were_called() {
        let dumps = [10, 110, 130, 20, 1_020, 1_020, 777];
        let counts = means(&[true, false, true], 2, &dumps);
        assert_eq!(counts, Some(vec![Some(110), None, Some(1_000)]));
    }

    #[test]
    fn a_wrong_number_of_dumps_gives_no_counts() {
        assert_eq!(means(&[true], 2, &[777]), None, "a stripped executable");
        assert_eq!(means(&[true], 1, &[10, 110, 110, 777]), None);
    }
}
