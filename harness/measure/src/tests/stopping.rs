//! Who gets how many rounds, and what noise does to them.

use protocol::derive_seed;
use serde_json::json;
use worker::{Problem, fake};

use super::{UNHURRIED, checked, column, costing, first_point, measure, measure_all, numbers};

/// It takes so many nanoseconds, and up to `percent` more or less in each process.
pub(super) fn noisy(ns: u64, percent: u64) -> impl Fn(&u64) -> u64 {
    costing(move |_| {
        let shift = derive_seed(ns, fake::process() as u64) % (200 * percent + 1);
        ns * (10_000 - 100 * percent + shift) / 10_000
    })
}

#[test]
fn the_rounds_go_to_the_close_calls() {
    let problem = (numbers().contender("far", noisy(200_000, 1)))
        .contender("slow", costing(|_| 900_000_000))
        .contender("far-and-noisy", noisy(400_000, 60))
        .contender("near", noisy(107_000, 4));
    let meter = measure(problem);
    assert_eq!(first_point(&meter)["fastest"], json!(["reference"]));
    let rounds: [u64; 5] = serde_json::from_value(column(&meter, "rounds")).unwrap();
    let [best, far, slow, noisy, near] = rounds;
    assert!(
        [far, slow] == [5, 5] && noisy > 5 && near > 10 && best >= near,
        "{rounds:?}"
    );
}

#[test]
fn a_third_that_is_a_tenth_slower_is_told_from_whichever_of_two_equals_ends_as_the_best() {
    for seed in 0..20 {
        let problem = Problem::new("three")
            .shape("any", |d, _| d.int(0..u64::MAX))
            .sizes([8]);
        let problem = (problem.reference("a", noisy(1_000_000, 5)))
            .contender("b", noisy(1_000_001, 5))
            .contender("third", noisy(1_100_000, 5));
        let meter = measure_all(checked(problem, seed), UNHURRIED);
        assert_eq!(column(&meter, "standing")[2], "slower", "seed {seed}");
        assert_eq!(first_point(&meter)["fastest"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn a_process_that_is_slow_throughout_hides_no_gap() {
    for odd in 0..12 {
        let cost = move |_| {
            if fake::process() % 24 == 2 * odd {
                237_500
            } else {
                95_000
            }
        };
        let meter = measure(numbers().contender("quicker", costing(cost)));
        assert_eq!(column(&meter, "ns"), json!([1e5, 9.5e4]));
        assert_eq!(column(&meter, "standing"), json!(["slower", "best"]));
    }
}

#[test]
fn on_the_wall_clock_a_pause_that_does_not_come_again_is_noise() {
    let calls = std::cell::Cell::new(0);
    let cost = move |_| {
        fake::wait();
        calls.set(calls.get() + usize::from(fake::stage() == "round"));
        90_000 + 50_000_000 * u64::from(calls.get() == 100)
    };
    assert_eq!(
        column(
            &measure(numbers().contender("threads", costing(cost))),
            "ns"
        ),
        json!([1e5, 9e4])
    );
}
