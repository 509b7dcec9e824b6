//! What the terminal and Markdown say beside a figure that could mislead.

use analysis::analyse;
use results::simulated::row;
use results::{Limit, Verdict};

use super::crossing;
use crate::tests::conclusions::conclusions;
use crate::{markdown, terminal};

const TOO_DEEP: &str = "The stack of b can pass 2 MiB, which overflows a default thread.";

#[test]
fn a_ratio_is_marked_only_if_the_printed_times_give_another() {
    let texts = |slower: &[f64]| {
        let mut results = crossing();
        results.problems[0].points.truncate(1);
        results.problems[0].points[0].rows.truncate(2);
        // The machine is half as fast from the tenth round on.
        row(&mut results, 0, 0).rounds.samples = [&[10.0; 9][..], &[20.0; 11]].concat();
        row(&mut results, 0, 1).rounds.samples = slower.to_vec();
        let conclusions = analyse(&results, None);
        [terminal(&conclusions), markdown::summary(&conclusions)]
    };
    for text in texts(&[50.0; 9]) {
        assert!(text.contains("50.0 ns (5.00×†)"), "{text}");
        assert_eq!(text.matches("† The median of the rounds").count(), 1);
    }
    for text in texts(&[&[50.0; 9][..], &[100.0; 11]].concat()) {
        assert!(
            text.contains("100 ns (5.00×)") && !text.contains('†'),
            "{text}"
        );
    }
}

#[test]
fn a_speed_up_between_two_slow_means_is_the_quotient_of_their_times() {
    let mut results = crossing();
    // The last leaves after five rounds, in which the second has an unusual pace.
    let all = [
        vec![10.0; 20],
        [&[40.0; 5][..], &[80.0; 15]].concat(),
        vec![700.0; 5],
    ];
    for (contender, samples) in all.into_iter().enumerate() {
        let rounds = &mut row(&mut results, 0, contender).rounds;
        (rounds.weights, rounds.samples) = (vec![1; samples.len()], samples);
    }
    let conclusions = analyse(&results, None);
    let point = &conclusions.problems[0].shapes[0].points[0];
    let speed_up = crate::table::speed_up(point, "b", "c").unwrap();
    assert_eq!(speed_up.text.to_string(), "10.0×");
}

#[test]
fn a_stack_of_just_2_mib_fits_a_thread() {
    for (bytes, is_too_deep) in [(2 << 20, false), ((2 << 20) + 1, true)] {
        let mut results = crossing();
        row(&mut results, 2, 1).stack_bytes = Some(bytes);
        assert_eq!(conclusions(&results).contains(TOO_DEEP), is_too_deep);
    }
}

#[test]
fn running_out_says_nothing_of_a_thread_unless_it_was_of_as_much_stack() {
    for (verdict, limit, is_too_deep) in [
        (Verdict::StackOverflow, Some(2 << 20), true),
        (Verdict::StackOverflow, Some(1 << 20), false),
        (Verdict::StackOverflow, None, false),
        (Verdict::Timeout, Some(2 << 20), false),
    ] {
        let mut results = crossing();
        let checked = &mut results.problems[0].checked;
        checked.stack_limit_bytes = limit;
        checked.contenders[1].limits.push(Limit {
            shape: "s".to_owned(),
            size: 500_000,
            verdict,
        });
        let text = conclusions(&results);
        assert_eq!(text.contains(TOO_DEEP), is_too_deep, "{limit:?}: {text}");
    }
}
