//! What every form of the report says about the run as a whole.

use crate::analysis::Conclusions;
use crate::analysis::figure::counted;
use crate::analysis::sentence::{Sentence, name, names, say};
use crate::results::{Machine, Results, RunInfo};

/// Whether all is well, in a sentence.
pub fn headline(conclusions: &Conclusions) -> Sentence {
    let failed = conclusions
        .problems
        .iter()
        .filter(|problem| !problem.passed());
    let failed: Vec<_> = failed.map(|problem| problem.title.as_str()).collect();
    let check = match conclusions.problems.len() {
        0 => say!("No problem was run."),
        _ if !failed.is_empty() => say!("The check failed for ", names(&failed), "."),
        _ if conclusions.results.is_whole() => say!("Every contender passed the check."),
        _ => say!("Every contender that was run passed the check."),
    };
    match conclusions.regressions().count() {
        0 if conclusions.has_useless_baseline() => {
            say!(check, " Nothing could be compared with the baseline.")
        }
        0 => check,
        found => say!(check, " ", counted(found, "figure"), " regressed."),
    }
}

/// Why the results are less than a whole run, a sentence each.
pub fn of_results(results: &Results) -> Vec<Sentence> {
    let partial = "Partial results: the run was stopped before it had done everything.";
    let quick = "Quick run: few sizes were measured, and briefly.";
    let filtered = |filter| {
        say!(
            "Filtered run: only what matches ",
            name(filter),
            " was run."
        )
    };
    let caveats = [
        (!results.complete).then(|| partial.into()),
        results.filter.as_deref().map(filtered),
        results
            .problems
            .iter()
            .any(|problem| problem.run.quick)
            .then(|| quick.into()),
    ];
    caveats.into_iter().flatten().collect()
}

/// What the reader should know about one run, a sentence each.
pub fn of_run(run: &RunInfo) -> impl Iterator<Item = &str> {
    let layout = "Loops were not aligned, so small gaps may come from code layout: \
                  build with `RUSTFLAGS=\"-C llvm-args=-align-loops=64\"`.";
    let notes = run.notes.iter().map(String::as_str);
    notes.chain((!run.aligned_loops).then_some(layout))
}

/// The notes of every run, once each.
pub fn of_runs(results: &Results) -> Vec<&str> {
    let mut notes = Vec::new();
    for note in results
        .problems
        .iter()
        .flat_map(|problem| of_run(&problem.run))
    {
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes
}

/// `AMD EPYC 7571, 2 cores, linux x86_64`.
pub fn machine(machine: &Machine) -> String {
    let Machine {
        cpu,
        cores,
        os,
        arch,
    } = machine;
    format!("{cpu}, {}, {os} {arch}", counted(cores, "core"))
}
