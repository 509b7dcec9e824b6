//! What is missing from the merged results of runs that were meant to share the work.

use std::collections::{BTreeSet, HashSet};

use results::Results;

/// What the bench target has and `results` lack: a problem's name, or the `problem/shape/contender`
/// of each part where some of the problem is there.
pub fn missing(results: &Results) -> Vec<String> {
    left_out(results, |_| true)
}

/// The same, of what `baseline` measured.
pub fn missing_from_baseline(results: &Results, baseline: &Results) -> Vec<String> {
    if results.left_out.is_none() && results.filter.is_some() {
        // Nothing tells a problem that was removed from one whose shard is lost.
        let names = baseline.problems.iter().map(|old| old.name.clone());
        let absent: BTreeSet<_> = names.filter(|name| !results.has(name)).collect();
        return absent.into_iter().collect();
    }
    let mut measured = HashSet::new();
    for problem in &baseline.problems {
        measured.insert(problem.name.clone());
        for point in &problem.points {
            let path = |contender| format!("{}/{}/{contender}", problem.name, point.shape);
            measured.extend(point.rows.iter().map(|row| path(&row.contender)));
        }
    }
    let mut names = left_out(results, |name| measured.contains(name));
    // A shard that only checked gives the gate nothing to compare.
    let has_points = |all: &Results, name: &String| {
        (all.problems.iter()).any(|it| it.name == *name && !it.points.is_empty())
    };
    let only_checked = (results.problems.iter().map(|it| &it.name))
        .filter(|name| has_points(baseline, name) && !has_points(results, name));
    names.extend(
        BTreeSet::from_iter(only_checked)
            .into_iter()
            .map(|name| format!("measurements of {name}")),
    );
    names
}

fn left_out(results: &Results, is_expected: impl Fn(&String) -> bool) -> Vec<String> {
    let mut names = Vec::new();
    for (problem, paths) in results.left_out.iter().flatten() {
        match results.has(problem) {
            true => names.extend(paths.iter().cloned()),
            false => names.push(problem.clone()),
        }
    }
    names.retain(is_expected);
    names
}
