//! Criterion's own estimate of each contender, and its pages. It runs in the worker, where what
//! it prints goes nowhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use corosensei::stack::{DefaultStack, Stack};
use criterion::{Criterion, PlottingBackend};
use serde_json::Value;

use super::{Mode, Pacer, Subject};
use crate::draw::derive_seed;
use crate::results::{CriterionEstimate, Verdict};
use crate::run::{Party, Stop};
use crate::sys;

/// Its folder inside the report's.
const FOLDER: &str = "criterion";

/// The stack that criterion has for itself, beside the contender's.
pub(crate) const OWN_STACK: usize = 8 << 20;

/// Criterion cuts a folder's name at 64 bytes. A group's has two of these and a size.
const LONGEST_PART: usize = 21;
const LONGEST_NAME: usize = 64;

/// The name under which criterion files a point, and that folder.
pub(crate) fn group(report: &Path, names: [&str; 2], size: usize) -> (String, PathBuf) {
    let [problem, shape] = names.map(|name| slug(name, LONGEST_PART));
    let group = format!("{problem}.{shape}.{size}");
    (group.clone(), report.join(FOLDER).join(group))
}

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
    // Its defaults take 17 s a benchmark.
    let mut criterion = Criterion::default()
        .output_directory(&report.join(FOLDER))
        .plotting_backend(PlottingBackend::Plotters)
        .warm_up_time(Duration::from_millis(20))
        .measurement_time(Duration::from_millis(100))
        .nresamples(2_000);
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

/// What criterion found for a contender, if it got that far.
pub(crate) fn estimate(report: &Path, group: &str, contender: &str) -> Option<CriterionEstimate> {
    let folder = format!("{FOLDER}/{group}/{}", slug(contender, LONGEST_NAME));
    let json = fs::read(report.join(&folder).join("new/estimates.json")).ok()?;
    let estimates: Value = serde_json::from_slice(&json).ok()?;
    // The one that criterion prints.
    let has_slope = estimates["slope"].is_object();
    let typical = &estimates[if has_slope { "slope" } else { "mean" }];
    let bound = |end: &str| typical["confidence_interval"][end].as_f64();
    let page = format!("{folder}/report/index.html");
    Some(CriterionEstimate {
        ns: typical["point_estimate"].as_f64()?,
        interval: [bound("lower_bound")?, bound("upper_bound")?],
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
