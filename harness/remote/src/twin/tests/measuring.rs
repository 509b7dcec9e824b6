//! Timing a contender beside its twin.

use std::process;
use std::time::Duration;

use check::Check;
use measure::{Effort, Measurements, PointJob};
use protocol::Verdict;
use results::{Checked, Purpose, Status};
use worker::Problem;

use super::{earlier, run, verdicts};

/// A pool of this size has few inputs, and so is quick to load.
const LARGE: usize = 1 << 12;

/// The status of each row and whether it has times, at a size and at twice that.
fn measure(mut check: Check) -> (Vec<Vec<(Status, bool)>>, Checked) {
    let mut measured = Measurements::new(1);
    for size in [LARGE, 2 * LARGE] {
        let job = PointJob {
            shape: 0,
            size,
            ignores_size: false,
            contenders: &[0, 1],
            purpose: Purpose::Declared,
            effort: Effort {
                quick: true,
                share: Duration::from_secs(3_600),
                left: Duration::MAX,
            },
        };
        assert!(measured.meter(&mut check).measure(&job).unwrap());
    }
    let rows = |point: &results::Point| {
        point
            .rows
            .iter()
            .map(|it| (it.status, it.rounds.samples.len() >= 5))
            .collect()
    };
    (measured.points.iter().map(rows).collect(), check.checked())
}

fn sized(answer: fn(usize) -> usize) -> Problem<usize, usize> {
    (Problem::new("sized")
        .shape("size", |_, n| n)
        .check_up_to(16))
    .reference("a", move |&n| answer(n))
}

#[test]
fn a_twin_is_timed_wherever_it_works() {
    let (check, _, _folder) = run(|| {
        sized(|n| {
            if earlier() && [0, 2 * LARGE].contains(&n) {
                process::abort()
            } else {
                n
            }
        })
    });
    let (rows, checked) = measure(check);
    assert!(checked.passed());
    assert_eq!(rows[0], [(Status::Measured, true); 2]);
    assert_eq!(
        rows[1],
        [(Status::Unverified, true), (Status::Skipped, false)]
    );
}

#[test]
fn the_inputs_that_a_twin_fails_on_are_left_out_for_both() {
    let (check, _, _folder) = run(|| {
        let answer = |&value: &u8| {
            if earlier() && value % 8 == 0 {
                panic!("old")
            } else {
                value
            }
        };
        Problem::new("some")
            .shape("any", |d, _| d.any::<u8>())
            .check_up_to(2)
            .reference("a", answer)
            .allow_change("mended", |it| it % 8 == 0)
    });
    assert_eq!(measure(check).0, [[(Status::Measured, true); 2]; 2]);
}

#[test]
fn a_change_at_a_size_that_is_only_measured_is_caught() {
    let (check, _, _folder) = run(|| sized(|n| n + usize::from(earlier() && n > 5_000)));
    assert!(check.checked().passed());
    let (rows, checked) = measure(check);
    assert_eq!(verdicts(&checked)[0], ("a", Verdict::WrongAnswer, "5001"));
    assert_eq!(rows[1][0], (Status::Failed, false));
}
