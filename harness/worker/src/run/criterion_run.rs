//! Having criterion time contenders, in its own loop and by its own clock. It runs in the worker,
//! where what it prints goes nowhere.

use std::mem::ManuallyDrop;
use std::panic;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use corosensei::stack::{DefaultStack, Stack};
use criterion::{Bencher, Criterion, PlottingBackend, SamplingMode};
use protocol::criterion::{FOLDER, LONGEST_NAME, OWN_STACK, slug};
use protocol::{CriterionJob, Party, Stop};

use crate::run::InProcess;

/// A contender has about this long, with the making of its inputs. Criterion's defaults take 8 s.
const TIME: Duration = Duration::from_millis(20);

/// It is split into up to so many samples. All of a sample's calls are prepared at once.
const MOST_SAMPLES: usize = 20;

pub(super) fn run(
    runner: &mut InProcess,
    jobs: &[CriterionJob],
    report: &Path,
    group: &str,
) -> Result<(), Stop> {
    let stack = DefaultStack::new(runner.problem.limits.stack_bytes + OWN_STACK);
    let stack = stack.map_err(|error| Stop::Unavailable(error.to_string()))?;
    let (guard, activity) = (stack.limit().get(), runner.activity.clone());
    let measure = || corosensei::on_stack(stack, || measure(runner, jobs, report, group));
    sys::with_overflow_named(guard, || activity.guard(Party::Harness, measure))?
}

fn measure(
    runner: &mut InProcess,
    jobs: &[CriterionJob],
    report: &Path,
    group: &str,
) -> Result<(), Stop> {
    // The resamples are most of what its plots cost.
    let mut criterion = Criterion::default()
        .output_directory(&report.join(FOLDER))
        .plotting_backend(PlottingBackend::Plotters)
        .nresamples(500);
    // A group that is dropped draws its page, which after a failure lacks a part.
    let mut group = ManuallyDrop::new(criterion.benchmark_group(group));
    let problem = Rc::clone(&runner.problem);
    for job in jobs {
        // Criterion sees only the time of the calls, and plans by that.
        let [call, whole] = job.ns;
        let time = TIME.mul_f64((call / whole).min(1.0));
        let samples = (TIME.as_nanos() as f64 / whole) as usize;
        (group.sampling_mode(SamplingMode::Flat))
            .sample_size(samples.clamp(10, MOST_SAMPLES))
            .warm_up_time((time / MOST_SAMPLES as u32).max(Duration::from_nanos(1)))
            .measurement_time(time.max(Duration::from_nanos(1)));
        let mut inputs = job.inputs.clone();
        runner.begin_lending(job.contender, &mut inputs)?;
        let sample = |bencher: &mut Bencher| {
            // Only this tells how many calls to prepare. The loop below replaces its time.
            let mut calls = 0;
            bencher.iter_custom(|count| (calls = count as usize, Duration::ZERO).1);
            let lent = runner.lend(job.contender, &mut inputs, calls, &mut |call| {
                bencher.iter(call)
            });
            // Criterion has no other way to give up.
            lent.unwrap_or_else(|stop| panic::resume_unwind(Box::new(stop)));
        };
        let name = slug(&problem.contenders[job.contender].name, LONGEST_NAME);
        group.bench_function(name, sample);
    }
    ManuallyDrop::into_inner(group).finish();
    criterion.final_summary();
    Ok(())
}
