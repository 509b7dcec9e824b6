use analysis::analyse;
use insta::assert_snapshot;
use results::simulated::{Simulator, row};
use results::{Limit, Results, Role, Status, Verdict};
use statistics::Standing;

use crate::tests::conclusions::conclusions;

const SIZES: [usize; 3] = [10, 100, 1_000];

fn places(results: &Results) -> Vec<(usize, &str)> {
    let conclusions = analyse(results, None);
    let places = conclusions.problems[0].overall.iter();
    places.map(|place| (place.place, place.contender)).collect()
}

fn shown_standings(results: &Results) -> Vec<Standing> {
    let conclusions = analyse(results, None);
    let point = conclusions.problems[0].points().next().unwrap();
    point
        .ranking()
        .iter()
        .map(|(_, timing)| point.shown(timing.standing))
        .collect()
}

/// `a` is the slower.
fn two() -> Results {
    Simulator::new(0).run(&SIZES, &[("a", &|n| 4.0 * n), ("b", &|n| n)])
}

#[test]
fn dropping_out_of_the_hard_size_does_not_win() {
    let sprinter = |n| if n > 100.0 { f64::INFINITY } else { n / 100.0 };
    let results = Simulator::new(0).run(
        &SIZES,
        &[
            ("sprinter", &sprinter),
            ("slow", &|n| 2.0 * n),
            ("steady", &|n| n),
        ],
    );
    assert_eq!(
        places(&results),
        [(1, "steady"), (2, "slow"), (3, "sprinter")]
    );
}

#[test]
fn contenders_that_nothing_separates_share_a_place() {
    let results =
        Simulator::new(0).run(&SIZES, &[("a", &|n| n), ("b", &|n| n), ("c", &|n| 2.0 * n)]);
    let places: Vec<_> = places(&results)
        .into_iter()
        .map(|(place, _)| place)
        .collect();
    assert_eq!(places, [1, 1, 3]);
    assert_eq!(
        shown_standings(&results),
        [Standing::Tied, Standing::Tied, Standing::Slower]
    );
    assert_snapshot!(conclusions(&results), @"
    All 3 agree on 41,200 cases.
    a and b tie for fastest from size 10 to 1,000.
    ");
}

#[test]
fn the_lowest_time_is_not_called_fastest_without_the_rounds_to_show_it() {
    let mut results = two();
    assert_eq!(
        shown_standings(&results),
        [Standing::Best, Standing::Slower]
    );
    for point in 0..SIZES.len() {
        row(&mut results, point, 0).rounds.samples.truncate(3);
    }
    assert_eq!(shown_standings(&results), [Standing::Undecided; 2]);
    assert_eq!(places(&results), [(1, "b"), (1, "a")]);
    assert_snapshot!(conclusions(&results), @"
    Both agree on 41,200 cases.
    The lead is undecided between b and a from size 10 to 1,000.
    ");
}

#[test]
fn a_lead_at_a_minority_of_sizes_is_not_told_as_a_win() {
    let level_at = |sizes: std::ops::RangeInclusive<f64>| {
        let rival = |n| if sizes.contains(&n) { n } else { 2.0 * n };
        let mut results =
            Simulator::new(0).run(&[1, 10, 100, 1_000], &[("a", &|n| n), ("b", &rival)]);
        for point in &mut results.problems[0].points {
            point
                .rows
                .iter_mut()
                .for_each(|row| row.rounds.samples = vec![row.instructions.unwrap() as f64; 10]);
        }
        conclusions(&results)
    };
    assert_snapshot!(level_at(1_000.0..=1_000.0), @"
    Both agree on 41,200 cases.
    a is fastest from size 1 to 100 (tied with b at 1,000).
    ");
    assert_snapshot!(level_at(1.0..=1.0), @"
    Both agree on 41,200 cases.
    a is fastest from size 10 to 1,000, by 2.00× over b at 1,000 (tied with b at 1).
    ");
    assert_snapshot!(level_at(10.0..=1_000.0), @"
    Both agree on 41,200 cases.
    Nothing is shown to beat a from size 1 to 1,000 (tied with b at 3 of 4 sizes).
    ");
}

#[test]
fn a_failure_in_the_check_or_at_one_size_bars_a_contender_everywhere() {
    let (mut checked, mut measured) = (two(), two());
    checked.problems[0].checked.contenders[1].verdict = Verdict::WrongAnswer;
    row(&mut measured, 2, 1).status = Status::Failed;
    for results in [checked, measured] {
        assert_eq!(places(&results), [(1, "a")]);
        assert!(
            analyse(&results, None).problems[0]
                .points()
                .all(|point| point.is_uncontested())
        );
        assert_eq!(
            conclusions(&results).lines().next(),
            Some("b failed (wrong-answer) and is not ranked.")
        );
        assert_eq!(analyse(&results, None).exit_code(), 1);
    }
}

#[test]
fn a_contender_compared_on_no_case_does_not_agree() {
    let mut results = two();
    results.problems[0].checked.contenders[1].verdict = Verdict::Skipped;
    results.problems[0].checked.contenders[1].cases_compared = 0;
    assert_snapshot!(conclusions(&results), @"
    b was compared on no case and is not ranked.
    a passed on 41,200 cases.
    Only a was timed from size 10 to 1,000.
    ");
    assert_eq!(analyse(&results, None).exit_code(), 1);
}

#[test]
fn a_known_wrong_contender_is_never_ranked_and_has_to_be_caught() {
    let mut results = two();
    results.problems[0].checked.contenders[1].role = Role::KnownWrong;
    assert_eq!(places(&results), [(1, "a")]);
    assert_snapshot!(conclusions(&results), @"
    a passed on 41,200 cases.
    The check failed to catch b, which is known to be wrong.
    Only a was timed from size 10 to 1,000.
    ");
    assert_eq!(analyse(&results, None).exit_code(), 1);

    results.problems[0].checked.contenders[1].verdict = Verdict::Panic;
    assert_eq!(analyse(&results, None).exit_code(), 0);
}

#[test]
fn running_out_and_unverified_outputs_are_told() {
    let mut results = two();
    row(&mut results, 2, 0).status = Status::RanOut;
    row(&mut results, 2, 0).ran_out = Some(Verdict::StackOverflow);
    row(&mut results, 2, 1).status = Status::Unverified;
    let limit = Limit {
        shape: "t".to_owned(),
        size: 500,
        verdict: Verdict::StackOverflow,
    };
    results.problems[0].checked.contenders[0].limits.push(limit);
    assert_snapshot!(conclusions(&results), @"
    Both agree on 41,200 cases.
    b is fastest from size 10 to 100, by 3.97× over a at 100.
    The output of b is unverified at size 1,000, so nobody is named fastest there.
    a runs out of stack at size 500 on t, and later on s.
    ");
    assert_eq!(analyse(&results, None).exit_code(), 0);
}

#[test]
fn an_unverified_point_is_in_no_lead_and_earns_only_the_reference_a_place() {
    let mut results = two();
    row(&mut results, 1, 1).status = Status::TooSlow;
    row(&mut results, 1, 0).status = Status::Unverified;
    assert_snapshot!(conclusions(&results), @"
    Both agree on 41,200 cases.
    b is fastest at size 10; b at size 1,000, by 3.99× over a.
    The output of a is unverified at size 100, so nobody is named fastest there.
    ");
    for (role, first) in [
        (Role::Reference, &["a"][..]),
        (Role::Contender, &["a", "b"]),
    ] {
        results.problems[0].checked.contenders[0].role = role;
        let problem = &analyse(&results, None).problems[0];
        assert_eq!(problem.points().nth(1).unwrap().fastest(), [""; 0]);
        assert_eq!(problem.placed(1), first);
    }
}

#[test]
fn a_slow_contender_s_verdict_says_how_few_cases_it_got() {
    let mut results = two();
    let slow = &mut results.problems[0].checked.contenders[0];
    (slow.cases_compared, slow.cases_too_slow) = (8_200, Some(33_000));
    assert!(conclusions(&results).contains("a is slow, and got only 8,200 of 41,200 cases."));
}

#[test]
fn the_cheapest_is_named_only_if_it_is_so_everywhere() {
    let mut results = two();
    for point in 0..SIZES.len() {
        row(&mut results, point, 0)
            .costs
            .insert("moves".to_owned(), 1.0);
        row(&mut results, point, 1)
            .costs
            .insert("moves".to_owned(), 2.0);
    }
    assert_snapshot!(conclusions(&results), @"
    Both agree on 41,200 cases.
    b is fastest from size 10 to 1,000, by 3.99× over a at 1,000.
    a has the lowest cost in moves at every point compared.
    ");
    row(&mut results, 1, 1)
        .costs
        .insert("moves".to_owned(), 1.0);
    assert_snapshot!(conclusions(&results), @"
    Both agree on 41,200 cases.
    b is fastest from size 10 to 1,000, by 3.99× over a at 1,000.
    ");
}

#[test]
fn a_check_that_a_fault_stopped_is_not_told_as_no_cases() {
    let mut results = two();
    results.problems[0].checked.contenders[1].verdict = Verdict::Skipped;
    assert_snapshot!(conclusions(&results), @"
    b was not checked to the end and is not ranked.
    a passed on 41,200 cases.
    Only a was timed from size 10 to 1,000.
    ");
    row(&mut results, 2, 1).status = Status::Failed;
    assert_snapshot!(conclusions(&results), @"
    b failed (wrong-answer) and is not ranked.
    a passed on 41,200 cases.
    Only a was timed from size 10 to 1,000.
    ");
}

#[test]
fn a_check_that_a_fault_stopped_is_not_said_to_have_missed_a_known_wrong_contender() {
    let mut results = two();
    let checked = &mut results.problems[0].checked;
    checked.contenders[1].role = Role::KnownWrong;
    checked.contenders[1].verdict = Verdict::Skipped;
    checked.faults.push(results::Fault {
        is_incomparable: false,
        message: "there are no inputs".to_owned(),
        case: None,
    });
    assert_snapshot!(conclusions(&results), @"
    The check failed: the problem's description has 1 fault.
    a passed on 41,200 cases.
    Only a was timed from size 10 to 1,000.
    ");
    assert_eq!(analyse(&results, None).exit_code(), 1);
}
