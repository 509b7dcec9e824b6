//! Criterion's own estimate of each contender, and its pages. It runs in the worker, where what
//! it prints goes nowhere.

use std::fs;
use std::path::Path;
use std::time::Duration;

use corosensei::stack::DefaultStack;
use criterion::{Criterion, PlottingBackend};
use serde::Deserialize;

use super::Inputs;
use super::clock::Clock;
use super::pacer::{Pacer, Subject};
use super::rounds::SLICE;
use crate::draw::derive_seed;
use crate::problem::AnyProblem;
use crate::results::CriterionEstimate;

/// Its folder inside the report's.
const FOLDER: &str = "criterion";

/// The stack that criterion has for itself, beside the contender's.
pub(super) const OWN_STACK: usize = 8 << 20;

/// Criterion cuts a folder's name at 64 bytes. A group's has two of these and a size.
const LONGEST_PART: usize = 21;
const LONGEST_NAME: usize = 64;

/// Spares each worker the `cargo metadata` by which criterion finds a folder that we do not use.
///
/// # Safety
///
/// No other thread may be using the environment.
pub(crate) unsafe fn set_home(report: &Path) {
    // SAFETY: the caller sees to that.
    unsafe { std::env::set_var("CRITERION_HOME", report.join(FOLDER)) };
}

/// The name under which criterion files a point.
pub(super) fn group(problem: &AnyProblem, inputs: &Inputs) -> String {
    let names = [&problem.name, &problem.shapes[inputs.shape].name];
    let [problem, shape] = names.map(|name| slug(name, LONGEST_PART));
    format!("{problem}.{shape}.{}", inputs.size)
}

/// Removes an earlier run's files, with which criterion would compare raw times.
pub(super) fn forget(report: &Path, group: &str) -> std::io::Result<()> {
    match fs::remove_dir_all(report.join(FOLDER).join(group)) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

pub(super) fn run(
    report: &Path,
    group: &str,
    subjects: &[Subject],
    clock: Clock,
    stack_bytes: usize,
) {
    let stack = DefaultStack::new(stack_bytes + OWN_STACK).expect("there is room for a stack");
    corosensei::on_stack(stack, || {
        // Its defaults take 17 s a benchmark.
        let mut criterion = Criterion::default()
            .output_directory(&report.join(FOLDER))
            .plotting_backend(PlottingBackend::Plotters)
            .warm_up_time(Duration::from_millis(20))
            .measurement_time(Duration::from_millis(100))
            .nresamples(2_000);
        let mut group = criterion.benchmark_group(group);
        for &subject in subjects {
            let mut pacer = Pacer::new(clock, subject);
            if !pacer.has_long_calls() {
                pacer.warm(subject, 2 * SLICE);
            }
            group.sample_size(if pacer.has_long_calls() { 10 } else { 20 });
            group.bench_function(slug(&subject.contender.name, LONGEST_NAME), |bencher| {
                bencher.iter_custom(|calls| pacer.time(subject, calls));
            });
        }
        group.finish();
        criterion.final_summary();
    });
}

/// What [`run`] found for a contender, if it got that far.
pub(super) fn estimate(report: &Path, group: &str, contender: &str) -> Option<CriterionEstimate> {
    #[derive(Deserialize)]
    struct Estimates {
        mean: Estimate,
        slope: Option<Estimate>,
    }
    #[derive(Deserialize)]
    struct Estimate {
        point_estimate: f64,
        confidence_interval: Interval,
    }
    #[derive(Deserialize)]
    struct Interval {
        lower_bound: f64,
        upper_bound: f64,
    }

    let folder = format!("{FOLDER}/{group}/{}", slug(contender, LONGEST_NAME));
    let json = fs::read(report.join(&folder).join("new/estimates.json")).ok()?;
    let estimates: Estimates = serde_json::from_slice(&json).ok()?;
    // The one that criterion prints.
    let typical = estimates.slope.unwrap_or(estimates.mean);
    let interval = typical.confidence_interval;
    let page = format!("{folder}/report/index.html");
    Some(CriterionEstimate {
        ns: typical.point_estimate,
        interval: [interval.lower_bound, interval.upper_bound],
        page: report.join(&page).exists().then_some(page),
    })
}

/// A name that is safe in a page and on any file system, and that no other name shares.
fn slug(name: &str, longest: usize) -> String {
    let is_safe = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
    // Criterion keeps a group's own page in a folder called `report`.
    if name.chars().all(is_safe) && name.len() <= longest && name != "report" {
        return name.to_owned();
    }
    let hash = (name.bytes()).fold(0, |hash, byte| derive_seed(hash, byte.into())) as u32;
    let suffix = format!("~{hash:08x}");
    let readable = name.chars().map(|c| c.to_ascii_lowercase());
    let readable = readable.map(|c| if is_safe(c) { c } else { '_' });
    readable.take(longest - suffix.len()).collect::<String>() + &suffix
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn slugs_are_safe_short_and_distinct() {
        let long = "x".repeat(70);
        let names = [
            "a/b",
            "a_b",
            "a|b",
            "A_b",
            "a&b",
            "..",
            "report",
            "</script>",
            "é",
            &long,
            &long[1..],
        ];
        let slugs: HashSet<_> = names.iter().map(|name| slug(name, 21)).collect();
        assert_eq!(slugs.len(), names.len());
        assert!(slugs.contains("a_b") && !slugs.contains("report"));
        for slug in slugs {
            let is_safe = |b: u8| b.is_ascii_lowercase() || b"0123456789_~".contains(&b);
            assert!(slug.len() <= 21 && slug.bytes().all(is_safe), "{slug}");
        }
    }
}
