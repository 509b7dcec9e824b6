//! A run against its twins.

use results::simulated::twins;
use results::{Fault, Results, Status, Verdict};

use crate::{Effect, Speed, analyse};

fn code(results: &Results) -> u8 {
    analyse(results, None).exit_code()
}

#[test]
fn only_a_slowdown_past_the_threshold_fails() {
    let results = twins([0.8, 1.0, 1.07]);
    let conclusions = analyse(&results, None);
    let speeds = conclusions
        .revision
        .iter()
        .flat_map(|it| &it.figures.times)
        .map(|it| it.speed);
    assert_eq!(
        Vec::from_iter(speeds),
        [Speed::Faster, Speed::Same, Speed::Slower]
    );
    assert_eq!(conclusions.exit_code(), 0);

    let results = twins([1.0, 1.15, 1.0]);
    let conclusions = analyse(&results, None);
    let regressions = conclusions.regressions().map(|it| {
        (
            it.size,
            &*it.metric,
            it.percent.map(|it| (it - 15.0).abs() < 1.0),
        )
    });
    assert_eq!(Vec::from_iter(regressions), [(100, "time", Some(true))]);
    assert_eq!(conclusions.exit_code(), 1);
}

#[test]
fn equal_instructions_excuse_a_slowdown_only_if_one_layout_could_explain_it() {
    let code = |ratio, shuffled_layouts| {
        let mut results = twins([ratio; 3]);
        results
            .rows_mut()
            .for_each(|row| row.instructions = Some(500));
        results.problems[0]
            .run
            .against
            .as_mut()
            .unwrap()
            .shuffled_layouts = shuffled_layouts;
        code(&results)
    };
    assert_eq!(
        [code(1.3, false), code(1.3, true), code(2.0, false)],
        [0, 1, 1]
    );
}

#[test]
fn a_slowdown_that_noise_leaves_open_is_inconclusive_and_fails_nothing() {
    let mut results = twins([1.0, 1.15, 1.0]);
    let samples = &mut results.problems[0].points[1].rows[0].rounds.samples;
    samples.iter_mut().step_by(5).for_each(|it| *it /= 2.0);
    samples.truncate(12);
    let revision = analyse(&results, None).revision.unwrap();
    let open = revision
        .figures
        .with(Effect::Inconclusive)
        .map(|it| (it.size, &*it.metric));
    assert_eq!(Vec::from_iter(open), [(100, "time")]);
    assert_eq!(code(&results), 0);
}

#[test]
fn a_size_that_only_today_is_too_slow_for_fails() {
    assert_eq!(code(&twins([1.0, 1.0, f64::INFINITY])), 1);
}

#[test]
fn a_twin_that_failed_fails_nothing_and_hides_no_slowdown() {
    let code = |ratio| {
        let mut results = twins([1.0, ratio, 1.0]);
        results.problems[0].checked.contenders[1].verdict = Verdict::Panic;
        results.problems[0].points[2].rows[1].status = Status::Failed;
        code(&results)
    };
    assert_eq!([code(1.0), code(1.5)], [0, 1]);
}

#[test]
fn builds_that_could_not_be_compared_are_bad_input_unless_something_failed() {
    let mut results = twins([1.0; 3]);
    results.problems[0].points.clear();
    results.problems[0].checked.contenders[1].cases_compared = 0;
    assert_eq!(code(&results), 2, "no answer met its twin's");
    results.problems.extend(twins([1.0; 3]).problems);
    results.problems[1].name = "q".into();
    assert_eq!(
        code(&results),
        2,
        "another problem does not make up for that"
    );

    let checked = &mut results.problems[0].checked;
    checked.contenders[0].verdict = Verdict::Skipped;
    checked.faults.push(Fault {
        message: "other inputs".into(),
        case: None,
        is_incomparable: true,
    });
    assert_eq!(code(&results), 2);
    results.problems[0].checked.contenders[0].verdict = Verdict::Panic;
    assert_eq!(code(&results), 1);
}
