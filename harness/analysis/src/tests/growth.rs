use results::simulated::Simulator;

use crate::{analyse, growth};

type Curve = fn(f64) -> f64;

const CLASSES: [(&str, Curve); 6] = [
    ("1", |_| 1.0),
    ("log n", f64::log2),
    ("n", |n| n),
    ("n log n", |n| n * n.log2()),
    ("n^2", |n| n * n),
    ("n^3", |n| n * n * n),
];

const LADDERS: [&[usize]; 5] = [
    &[16, 1_024, 65_536],
    &[8, 64, 512, 4_096],
    &[10, 50, 1_000, 10_000, 100_000],
    &[16, 32, 64, 128, 256, 512],
    &[4, 16, 64, 256, 1_024, 4_096, 16_384, 65_536],
];

fn class(sizes: &[usize], mut count: impl FnMut(f64) -> f64) -> Option<&'static str> {
    let counts: Vec<_> = sizes
        .iter()
        .map(|&size| (size, count(size as f64).round()))
        .collect();
    growth::class(&counts)
}

#[test]
fn exact_counts_name_their_class() {
    for (name, curve) in CLASSES {
        for sizes in LADDERS {
            assert_eq!(
                class(sizes, |n| 30.0 + 7.0 * curve(n)),
                Some(name),
                "{sizes:?}"
            );
        }
    }
}

#[test]
fn overhead_lower_terms_and_noise_never_give_a_wrong_class() {
    let mut machine = Simulator::new(3);
    let (mut named, mut tried, mut wrong) = (0, 0, Vec::new());
    for (index, (name, curve)) in CLASSES.into_iter().enumerate() {
        let lower = CLASSES[index.saturating_sub(1)].1;
        for sizes in LADDERS {
            for overhead in [0.0, 50.0, 2_000.0] {
                for share in [0.0, 0.5, 2.0] {
                    for noise in [0.0, 0.002, 0.01, 0.03].repeat(10) {
                        let count = |n| {
                            (overhead + 10.0 * (curve(n) + share * lower(n)))
                                * machine.jitter(noise)
                        };
                        let found = class(sizes, count);
                        if found.is_some_and(|found| found != name) {
                            wrong.push(format!("{name} as {found:?} on {sizes:?}: overhead {overhead}, share {share}, noise {noise}"));
                        }
                        named += usize::from(found.is_some());
                        tried += 1;
                    }
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(named * 3 > tried * 2, "only {named} of {tried} were named");
}

#[test]
fn growth_between_the_classes_is_not_named() {
    let curves: [Curve; 6] = [
        f64::sqrt,
        |n| n.log2().powi(2),
        |n| n * n.log2().powi(2),
        |n| n.powf(1.585),
        |n| n * n * n.log2(),
        |n| n.powi(4),
    ];
    for (index, curve) in curves.into_iter().enumerate() {
        for sizes in LADDERS {
            assert_eq!(
                class(sizes, |n| 30.0 + 7.0 * curve(n)),
                None,
                "curve {index} on {sizes:?}"
            );
        }
    }
}

#[test]
fn too_few_or_too_close_sizes_name_nothing() {
    assert_eq!(class(&[10, 10_000], |n| n), None);
    assert_eq!(class(&[1_000, 1_100, 1_200], |n| n), None);
}

#[test]
fn time_alone_gives_only_a_slope() {
    let mut results = Simulator::new(0).run(&[10, 100, 1_000, 10_000], &[("a", &|n| n * n)]);
    for point in &mut results.problems[0].points {
        point.rows[0].instructions = None;
    }
    let shape = &analyse(&results, None).problems[0].shapes[0];
    assert_eq!(shape.growth_class("a"), None);
    let slope = shape.slope("a").unwrap();
    assert!((slope - 2.0).abs() < 0.1, "{slope}");
}
