use results::simulated::Simulator;
use results::{Results, Verdict};

use crate::{analyse, merge};

fn run(problem: &str, cpu: &str) -> Results {
    let mut results = Simulator::new(0).run(&[10], &[("a", &|n| 2.0 * n), ("b", &|n| n)]);
    results.problems[0].name = problem.to_owned();
    results.problems[0].run.machine.cpu = cpu.to_owned();
    results
}

#[test]
fn one_run_is_unchanged_however_often_it_is_given() {
    let partial = Results {
        complete: false,
        filter: Some("p".to_owned()),
        ..run("p", "x")
    };
    assert_eq!(merge(vec![partial.clone(), partial.clone()]), partial);
}

#[test]
fn times_from_two_machines_stay_apart() {
    let merged = merge(vec![
        run("p", "x"),
        run("q", "x"),
        run("p", "y"),
        run("q", "x"),
    ]);
    let conclusions = analyse(&merged, None);
    let sections: Vec<_> = (conclusions.problems.iter())
        .map(|problem| {
            (
                &*problem.title,
                &*problem.results.run.machine.cpu,
                problem.points().count(),
            )
        })
        .collect();
    assert_eq!(
        sections,
        [
            ("p (run 1 of 2)", "x", 1),
            ("p (run 2 of 2)", "y", 1),
            ("q", "x", 1)
        ]
    );
}

#[test]
fn partial_and_filtered_runs_stay_marked() {
    let merged = merge(vec![
        Results {
            filter: Some("p/".to_owned()),
            ..run("p", "x")
        },
        Results {
            filter: Some("q/".to_owned()),
            complete: false,
            ..run("q", "x")
        },
    ]);
    assert_eq!(
        (merged.complete, merged.filter.as_deref()),
        (false, Some("p/, q/"))
    );
    let notes: Vec<_> = merged
        .problems
        .iter()
        .map(|problem| problem.run.notes.concat())
        .collect();
    assert_eq!(notes, ["", "`q` comes from results that are partial."]);
}

#[test]
fn a_contender_caught_on_one_machine_is_ranked_on_none() {
    let mut caught = run("p", "y");
    caught.problems[0].checked.contenders[1].verdict = Verdict::Abort;
    let merged = merge(vec![run("p", "x"), caught]);
    for problem in analyse(&merged, None).problems {
        assert_eq!(problem.points().next().unwrap().fastest(), ["a"]);
    }
}
