use std::cmp::Ordering;

use super::simulated::Simulator;
use crate::analysis::paired::{Ratio, Series, median, rounds_needed};
use crate::analysis::point::{Standing, Timing, standings};

fn rank(series: &[Vec<f64>]) -> Vec<Timing> {
    standings(
        &series
            .iter()
            .map(|it| Series {
                samples: it,
                looks: 1,
                uncertainty: [1.0; 2],
            })
            .collect::<Vec<_>>(),
    )
}

/// In how many of `trials` simulated points `holds`.
fn trials(
    trials: usize,
    times: &[f64],
    rounds: usize,
    holds: impl Fn(&[Standing]) -> bool,
) -> usize {
    let mut machine = Simulator::new(1);
    let mut trial = || {
        let timings = rank(&machine.rounds(times, rounds));
        holds(
            &timings
                .iter()
                .map(|timing| timing.standing)
                .collect::<Vec<_>>(),
        )
    };
    (0..trials).filter(|_| trial()).count()
}

#[test]
fn identical_contenders_get_a_false_winner_in_under_1_of_100() {
    for (contenders, rounds) in [(2, 6), (2, 100), (6, 10), (6, 40)] {
        let wrong = trials(300, &vec![50.0; contenders], rounds, |all| {
            all.contains(&Standing::Slower)
        });
        assert!(
            wrong < 3,
            "{wrong} of 300, with {contenders} contenders and {rounds} rounds"
        );
    }
}

#[test]
fn a_gap_of_10_percent_is_found() {
    assert_eq!(
        trials(200, &[110.0, 100.0], 100, |all| all
            == [Standing::Slower, Standing::Best]),
        200
    );
}

#[test]
fn a_gap_under_the_floor_is_a_tie() {
    assert_eq!(
        trials(20, &[100.0, 101.0], 1000, |all| all[1] == Standing::Tied),
        20
    );
}

#[test]
fn a_gap_on_the_floor_is_undecided() {
    let undecided = trials(200, &[100.0, 103.0], 100, |all| {
        all[1] == Standing::Undecided
    });
    assert!(undecided >= 185, "{undecided} of 200");
}

#[test]
fn the_intervals_of_a_point_hold_together() {
    let times = [100.0, 120.0, 150.0, 200.0, 300.0];
    let mut machine = Simulator::new(2);
    let mut all_hold = || {
        let series = machine.rounds(&times, 30);
        let mut pairs = (0..5).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.all(|(a, b)| {
            let [low, high] = Ratio::of(&series[a], &series[b], 10).interval.unwrap();
            (low..=high).contains(&(times[a] / times[b]))
        })
    };
    let held = (0..400).filter(|_| all_hold()).count();
    assert!(held >= 380, "{held} of 400");
}

#[test]
fn the_interval_is_the_sign_tests() {
    // The ranks that tables of the binomial distribution give at 95%, and at 99%.
    for (rounds, comparisons, expected) in [
        (6, 1, [1.0, 6.0]),
        (20, 1, [6.0, 15.0]),
        (100, 1, [40.0, 61.0]),
        (100, 5, [37.0, 64.0]),
        (2000, 1, [956.0, 1045.0]),
    ] {
        let ranks: Vec<_> = (1..=rounds).map(f64::from).collect();
        let ratio = Ratio::of(&ranks, &vec![1.0; ranks.len()], comparisons);
        assert_eq!(ratio.interval, Some(expected), "{rounds} rounds");
    }
}

#[test]
fn no_gap_is_shown_one_round_short_of_those_needed() {
    for contenders in 2..12 {
        let last = |rounds| {
            let series: Vec<_> = (1..=contenders)
                .map(|time| vec![time as f64; rounds])
                .collect();
            rank(&series)[contenders - 1].standing
        };
        assert_eq!(last(rounds_needed(contenders, 1)), Standing::Slower);
        assert_eq!(last(rounds_needed(contenders, 1) - 1), Standing::Undecided);
    }
}

#[test]
fn a_contender_with_fewer_rounds_is_compared_on_those() {
    let fast = [vec![10.0; 8], vec![100.0; 92]].concat();
    let timings = rank(&[fast, vec![20.0; 8]]);
    assert_eq!(
        (timings[1].standing, timings[1].ratio.median),
        (Standing::Slower, 2.0)
    );
}

#[test]
fn times_of_zero_tie() {
    assert_eq!(
        Ratio::of(&[0.0; 10], &[0.0; 10], 1).order(),
        Some(Ordering::Equal)
    );
}

#[test]
fn the_median_is_the_middle() {
    assert_eq!(
        [median(&[9.0, 1.0, 2.0]), median(&[9.0, 1.0, 2.0, 4.0])],
        [2.0, 3.0]
    );
}

#[test]
fn a_slower_contender_never_shows_the_lower_time() {
    // The machine halves its speed a turn earlier for the faster one.
    let faster: Vec<f64> = (0..41)
        .map(|round| if round < 20 { 100.0 } else { 200.0 })
        .collect();
    let slower: Vec<f64> = (0..41)
        .map(|round| if round < 21 { 125.0 } else { 250.0 })
        .collect();
    let timings = rank(&[faster, slower]);
    assert_eq!(timings[1].standing, Standing::Slower);
    assert_eq!([timings[0].ns, timings[1].ns], [200.0, 250.0]);
}
