//! Costs that are infinite or NaN.

use analysis::{Gate, analyse};
use results::Results;
use results::simulated::{Simulator, row};

use crate::terminal;

const NON_FINITE: [f64; 3] = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

/// A run in which `a` costs 2 and `b` costs 1, but for `b`'s cost at the first size.
fn costing(cost: f64) -> Results {
    let mut results = Simulator::new(0).run(&[10, 100], &[("a", &|n| n), ("b", &|n| n)]);
    for (point, contender, cost) in [(0, 0, 2.0), (0, 1, cost), (1, 0, 2.0), (1, 1, 1.0)] {
        row(&mut results, point, contender).costs = [("error".to_owned(), cost)].into();
    }
    results
}

fn gate(baseline: &Results, now: &Results) -> (u8, String) {
    let gate = Gate {
        baseline,
        fail_above: 1e9,
    };
    let conclusions = analyse(now, Some(gate));
    (conclusions.exit_code(), terminal(&conclusions))
}

#[test]
fn on_either_side_it_fails_the_gate_whatever_the_threshold() {
    assert_eq!(gate(&costing(1.0), &costing(5.0)).0, 0);
    for cost in NON_FINITE {
        for (before, after) in [(1.0, cost), (cost, 1.0), (cost, cost)] {
            let (code, text) = gate(&costing(before), &costing(after));
            assert_eq!(code, 1, "{text}");
            let change = format!("error {before} → {after}, and a cost has to be finite");
            assert!(text.contains(&change), "{text}");
            assert!(!text.contains("one side only"), "{text}");
        }
    }
}

#[test]
fn it_fails_the_gate_where_the_baseline_has_no_such_cost_or_row() {
    let (mut no_cost, mut no_row) = (costing(1.0), costing(1.0));
    row(&mut no_cost, 0, 1).costs.clear();
    no_row.problems[0].points[0].rows.pop();
    for baseline in [no_cost, no_row] {
        assert_eq!(gate(&baseline, &costing(1.0)).0, 0);
        let (code, text) = gate(&baseline, &costing(f64::NAN));
        assert!(code == 1 && text.contains("error NaN, and"), "{text}");
    }
}

#[test]
fn nobody_is_cheapest_if_a_cost_is_not_finite() {
    let has_cheapest = |cost| {
        !analyse(&costing(cost), None).problems[0]
            .cheapest()
            .is_empty()
    };
    assert!(has_cheapest(1.0));
    assert_eq!(NON_FINITE.map(has_cheapest), [false; 3]);
}
