use std::collections::HashSet;

use super::*;

/// Runs `check` on draws of every kind of fill.
fn with_every_fill(mut check: impl FnMut(&mut Draw)) {
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let noise: Vec<i128> = (0..40)
            .map(|_| random.word() as i64 as i128 >> random.below(64))
            .collect();
        let bytes: Vec<u8> = noise.iter().map(|&value| value as u8).collect();
        let fills = [
            Fill::uniform(seed),
            Fill::leaning(seed, Box::new(move || random.word())),
            Fill::Replay(noise.clone().into_iter()),
            Fill::Counting(noise.into_iter()),
            Fill::Bytes(bytes.into_iter(), None),
        ];
        fills
            .into_iter()
            .for_each(|fill| check(&mut Draw::new(fill, 5)));
    }
}

fn leaning(seed: u64) -> Draw {
    let mut random = Random::new(!seed);
    Draw::new(Fill::leaning(seed, Box::new(move || random.word())), 5)
}

#[test]
fn values_stay_in_their_ranges() {
    with_every_fill(|d| {
        assert!((-3..4).contains(&d.int(-3i8..4)));
        assert!(d.int(i128::MIN..=i128::MIN + 1) <= i128::MIN + 1);
        assert!(d.int(u128::MAX - 2..) >= u128::MAX - 2);
        assert!(d.int(1..u128::MAX) > 0);
        assert!((0.0..1.0).contains(&d.float(0.0f32..1.0)));
        assert!(d.float(-1.0..0.0) < 0.0);
        assert!(d.float::<f64>(..).is_finite());
        assert!((2..=4).contains(&d.vec(2..=4, Draw::bool).len()));
        assert!(d.string(3, "xé").chars().all(|c| "xé".contains(c)));
        assert!(d.any::<String>().chars().count() <= 5);
    });
}

#[test]
fn distinct_values_differ_and_a_shuffle_keeps_its_items() {
    with_every_fill(|d| {
        assert_eq!(
            HashSet::<i8>::from_iter(d.distinct(7, -3..=3)),
            HashSet::from_iter(-3..=3)
        );
        assert_eq!(HashSet::<u128>::from_iter(d.distinct(9, ..)).len(), 9);
        let mut items = [1, 2, 3, 4, 5, 6];
        d.shuffle(&mut items);
        items.sort_unstable();
        assert_eq!(items, [1, 2, 3, 4, 5, 6]);
    });
}

/// A saved failure holds the keys, so this is what they have to go on meaning.
#[test]
fn a_shuffle_is_a_stable_sort_by_its_keys() {
    for seed in 0..50 {
        let (mut draw, mut items) = (leaning(seed), Vec::from_iter(0..seed as usize));
        let mut sorted = items.clone();
        draw.shuffle(&mut items);
        let keys = draw.into_tape().values();
        sorted.sort_by_key(|&item| keys[item]);
        assert_eq!(items, sorted, "{keys:?}");
    }
}

#[test]
fn dealing_is_a_fisher_yates_shuffle_in_narrow_and_wide_ranges() {
    for (seed, count) in (0..).zip([1, 2, 40, 41, 100, 3_000]) {
        let (mut random, mut all) = (Random::new(seed), Vec::from_iter(0..count));
        let dealt = count.min(40);
        for place in 0..dealt {
            all.swap(place, place + random.below(count - place));
        }
        let mut draw = Draw::unrecorded(Fill::uniform(seed), 0);
        assert_eq!(draw.distinct(dealt, 0..count), all[..dealt]);
    }
}

#[test]
fn a_tape_gives_its_input_again() {
    let shape = |d: &mut Draw| {
        let mut items = d.distinct(0..6, 0..10u8);
        d.shuffle(&mut items);
        format!(
            "{items:?} {:?} {:?}",
            d.any::<(Vec<f32>, Option<char>, u128)>(),
            d.arbitrary::<Vec<u16>>()
        )
    };
    with_every_fill(|d| {
        let input = shape(d);
        let values = d.tape.as_ref().unwrap().values();
        assert_eq!(
            shape(&mut Draw::new(Fill::Replay(values.into_iter()), 5)),
            input
        );
    });
}

#[test]
fn a_generator_that_draws_until_it_is_content_ends() {
    with_every_fill(|d| {
        assert_eq!(
            std::iter::repeat_with(|| d.int(0..10)).find(|&value| value == 7),
            Some(7)
        )
    });
}

#[test]
fn checking_meets_the_odd_floats_and_measuring_does_not() {
    let odd: [fn(f64) -> bool; 4] = [f64::is_nan, f64::is_infinite, f64::is_subnormal, |x| {
        x == 0.0 && x.is_sign_negative()
    }];
    let checked: Vec<f64> = (0..2_000).map(|seed| leaning(seed).any()).collect();
    let measured: Vec<f64> = Draw::new(Fill::uniform(1), 2_000).any();
    for is_odd in odd {
        assert!(checked.iter().any(|&x| is_odd(x)));
        assert!(!measured.iter().any(|&x| is_odd(x)));
    }
}

#[test]
fn measured_values_are_even_and_do_not_depend_on_the_tape() {
    let digits = |mut d: Draw| d.vec(10_000, |d| d.int(0..10));
    let values = digits(Draw::new(Fill::uniform(1), 0));
    assert_eq!(values, digits(Draw::unrecorded(Fill::uniform(1), 0)));
    for digit in 0..10 {
        assert!((900..1_100).contains(&values.iter().filter(|&&value| value == digit).count()));
    }
}

#[test]
fn the_bytes_that_are_written_for_some_choices_are_read_as_those() {
    type Mixed = (Vec<(i16, f32)>, f64, char, u128, i64);
    for seed in 0..200 {
        let shape = |mut d: Draw| (d.any::<Mixed>(), d.int(300..400_usize), d.into_tape()).2;
        let (tape, mut bytes) = (shape(Draw::continuing(Vec::new(), 5, seed)), Vec::new());
        super::fill::write(&mut bytes, &tape.choices);
        assert_eq!(
            shape(Draw::new(Fill::Bytes(bytes.into_iter(), None), 5)),
            tape
        );
    }
}

#[test]
fn a_fuzzer_s_bytes_are_read_as_they_stand() {
    let bytes = [
        &0xdead_beef_u32.to_le_bytes()[..],
        &(-77i16).to_le_bytes(),
        &(-2.5f64).to_le_bytes(),
        &[9],
    ]
    .concat();
    let d = &mut Draw::new(Fill::Bytes(bytes.into_iter(), None), 0);
    assert_eq!(
        (
            d.any::<u32>(),
            d.int(-100i16..100),
            d.any::<f64>(),
            d.int(5usize..20),
            d.int(3..9)
        ),
        (0xdead_beef, -77, -2.5, 9, 3)
    );
}
