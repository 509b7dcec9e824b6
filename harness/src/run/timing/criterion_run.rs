//! Having criterion time contenders. It runs in the worker, where what it prints goes nowhere.

use std::path::Path;
use std::time::Duration;

use corosensei::stack::{DefaultStack, Stack};
use criterion::{Criterion, PlottingBackend};

use super::criterion::{FOLDER, LONGEST_NAME, OWN_STACK, slug};
use super::{Mode, Pacer, Subject};
use crate::results::Verdict;
use crate::run::{Party, Stop};
use crate::sys;

pub(in crate::run) fn run(
    subjects: &[Subject],
    mode: Mode,
    report: &Path,
    group: &str,
) -> Result<(), Stop> {
    let Subject {
        problem, activity, ..
    } = subjects[0];
    let stack = DefaultStack::new(problem.limits.stack_bytes + OWN_STACK);
    let stack = stack.map_err(|error| Stop::Unavailable(error.to_string()))?;
    let guard = stack.limit().get();
    let measure = || corosensei::on_stack(stack, || measure(subjects, mode, report, group));
    sys::with_overflow_named(guard, || activity.guard(Party::Harness, measure))?
}

fn measure(subjects: &[Subject], mode: Mode, report: &Path, group: &str) -> Result<(), Stop> {
    // Its defaults take 12 s a benchmark. The resamples are most of what its plots cost.
    let mut criterion = Criterion::default()
        .output_directory(&report.join(FOLDER))
        .plotting_backend(PlottingBackend::Plotters)
        .warm_up_time(Duration::from_millis(5))
        .measurement_time(Duration::from_millis(30))
        .nresamples(500);
    let mut group = criterion.benchmark_group(group);
    for &subject in subjects {
        let mut pacer = Pacer::default();
        pacer.start(subject)?;
        if !pacer.has_long_calls() {
            pacer.warm(subject, mode, Duration::from_millis(1))?;
        }
        group.sample_size(if pacer.has_long_calls() { 10 } else { 20 });
        // Criterion has no way to give up, so after a failure it is fed times that end it soon.
        let mut outcome = Ok(());
        let mut time = |mut calls: u64| {
            let mut time = Duration::ZERO;
            while calls > 0 && outcome.is_ok() {
                let block = calls.min(pacer.calls_in(mode) as u64);
                outcome = (pacer.block(subject, mode, block as usize)).map(|block| time += block);
                if outcome.is_ok() && pacer.has_kept_memory {
                    let (party, detail) =
                        (Party::Contender(subject.contender), "kept too much memory");
                    outcome = Err(subject
                        .activity
                        .failure(party, Verdict::Skipped, detail)
                        .into());
                }
                calls -= block;
            }
            time + Duration::from_secs(outcome.is_err().into())
        };
        let name = slug(
            &subject.problem.contenders[subject.contender].name,
            LONGEST_NAME,
        );
        group.bench_function(name, |bencher| bencher.iter_custom(&mut time));
        outcome?;
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
