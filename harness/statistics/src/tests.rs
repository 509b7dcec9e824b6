use std::cmp::Ordering;

use results::Rounds;
use results::simulated::Simulator;

use crate::intervals::{of_means, of_medians, student};
use crate::standing::{Standing, Timing, standings};
use crate::{Series, median};

fn rank_rounds(all: &[Rounds]) -> Vec<Timing> {
    standings(&Vec::from_iter(all.iter().map(Series::of)))
}

/// By medians, as stored results may be.
fn rank(series: &[Vec<f64>]) -> Vec<Timing> {
    let rounds = |it: &Vec<f64>| Rounds {
        samples: it.clone(),
        ..Rounds::default()
    };
    rank_rounds(&Vec::from_iter(series.iter().map(rounds)))
}

fn means(samples: &[f64]) -> Rounds {
    Rounds {
        samples: samples.to_vec(),
        weights: vec![1; samples.len()],
        ..Rounds::default()
    }
}

#[test]
fn students_t_is_that_of_the_tables() {
    let rounded = |freedom, chance| (student(freedom, chance) * 1e3).round() / 1e3;
    let at_5_percent = [1, 2, 29].map(|it| rounded(it, 0.05));
    assert_eq!(at_5_percent, [12.706, 4.303, 2.045]);
    assert_eq!([3, 120].map(|it| rounded(it, 0.001)), [12.924, 3.373]);
}

#[test]
fn a_slow_round_counts_in_full_and_widens_the_interval() {
    let (steady, mut rare) = (means(&[4.0; 10]), means(&[2.0; 10]));
    (rare.samples[3], rare.weights[3]) = (22.0, 9);
    let timings = rank_rounds(&[steady, rare]);
    assert_eq!([timings[0].ns, timings[1].ns], [4.0, 12.0]);
    assert_eq!(timings[1].standing, Standing::Undecided);
}

#[test]
fn a_slow_path_that_is_met_after_a_rival_has_left_takes_the_lead_away() {
    let late = means(&[2.0, 2.0, 2.0, 2.0, 2.0, 62.0]);
    let timings = rank_rounds(&[means(&[4.0; 5]), late]);
    assert_eq!([timings[1].ns, timings[1].ratio.estimate], [12.0, 3.0]);
    assert_eq!(timings[1].standing, Standing::Undecided);
}

#[test]
fn an_interval_of_means_holds_after_every_round_at_once() {
    let mut machine = Simulator::new(3);
    let mut always_holds = || {
        let all = machine.means(&[120.0, 100.0], 120);
        (5..=120).all(|rounds| {
            let sides = [0, 1].map(|it| (&all[it].samples[..rounds], &all[it].weights[..rounds]));
            let interval = of_means(sides, crate::LOOKS.into()).interval;
            interval.is_some_and(|[low, high]| (low..=high).contains(&1.2))
        })
    };
    let held = (0..400).filter(|_| always_holds()).count();
    assert!(held >= 380, "{held} of 400");
}

/// In how many of `trials` simulated points `holds`.
fn trials(trials: usize, times: &[f64], rounds: u64, holds: fn(&[Standing]) -> bool) -> usize {
    let mut machine = Simulator::new(1);
    let mut trial = || {
        let timings = rank_rounds(&machine.means(times, rounds));
        holds(&Vec::from_iter(timings.iter().map(|it| it.standing)))
    };
    (0..trials).filter(|_| trial()).count()
}

#[test]
fn identical_contenders_get_a_false_winner_in_under_1_of_100() {
    for (contenders, rounds) in [(2, 6), (2, 100), (6, 10), (6, 40)] {
        let has_loser = |all: &[Standing]| all.contains(&Standing::Slower);
        let wrong = trials(300, &vec![50.0; contenders], rounds, has_loser);
        assert!(wrong < 3, "{wrong} of 300: {contenders} in {rounds}");
    }
}

#[test]
fn a_gap_is_found_above_the_floor_a_tie_below_it_and_neither_on_it() {
    let found = trials(200, &[110.0, 100.0], 20, |it| it[0] == Standing::Slower);
    let tied = trials(20, &[100.0, 101.0], 1_000, |it| it[1] == Standing::Tied);
    let open = trials(200, &[100.0, 103.0], 100, |it| it[1] == Standing::Undecided);
    assert!(
        (found, tied) == (200, 20) && open >= 185,
        "{found} {tied} {open}"
    );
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
        let ratio = of_medians(&ranks, &vec![1.0; ranks.len()], comparisons);
        assert_eq!(ratio.interval, Some(expected), "{rounds} rounds");
    }
}

#[test]
fn no_gap_is_shown_one_round_short_of_those_needed() {
    for (contenders, needed) in [(2, 6), (3, 7), (4, 8), (6, 10), (11, 12)] {
        let last = |rounds| {
            let series: Vec<_> = (1..=contenders)
                .map(|time| vec![time as f64; rounds])
                .collect();
            rank(&series)[contenders - 1].standing
        };
        assert_eq!(last(needed), Standing::Slower);
        assert_eq!(last(needed - 1), Standing::Undecided);
    }
}

#[test]
fn a_contender_with_fewer_rounds_is_compared_on_those() {
    let fast = [vec![10.0; 8], vec![100.0; 92]].concat();
    let timings = rank(&[fast, vec![20.0; 8]]);
    assert_eq!(
        (timings[1].standing, timings[1].ratio.estimate),
        (Standing::Slower, 2.0)
    );
}

#[test]
fn times_of_zero_tie() {
    assert_eq!(
        of_medians(&[0.0; 10], &[0.0; 10], 1).order(),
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
