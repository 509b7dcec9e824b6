//! How fast the check is.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::time::Instant;

use bakeoff::Problem;
use bakeoff::internal::{Settings, erase};
use results::Checked;

/// Checks the problem at a place in [`PROBLEMS`], and gives the seconds that took.
type Check<'a> = &'a dyn Fn(usize, Settings) -> (Checked, f64);
type Part = fn(Check);

pub const PROBLEMS: [fn() -> Problem<(), ()>; 5] = [
    || erase(trivial()),
    || erase(spaces()),
    || erase(words()),
    || erase(hang()),
    || erase(ones()),
];

pub const PARTS: [(&str, Part); 3] = [("speed", speed), ("strict", strict), ("every", every)];

fn trivial() -> Problem<u32, u32> {
    Problem::new("trivial")
        .shape("any", |d, _| d.any::<u32>())
        .reference("x", |&x| x)
        .contender("also-x", |&x| x)
}

fn hang() -> Problem<Vec<u32>, usize> {
    let stuck = |list: &Vec<u32>| {
        while black_box(list.len() > 20 && list.iter().any(|&value| value > 1_000)) {}
        list.len()
    };
    Problem::new("hang")
        .shape("any", |d, n| d.vec(n, |d| d.any::<u32>()))
        .reference("len", Vec::len)
        .contender("fails", stuck)
}

fn spaces() -> Problem<String, usize> {
    Problem::new("spaces")
        .shape("prose", |d, n| d.string(n, "ab \n"))
        .reference("chars", |s| s.chars().filter(|&c| c == ' ').count())
        .contender("bytes", |s| s.bytes().filter(|&b| b == b' ').count())
}

/// Its calls do little but allocate.
fn words() -> Problem<String, BTreeSet<String>> {
    Problem::new("words")
        .shape("prose", |d, n| d.string(n, "abc "))
        .reference("split", |s| s.split(' ').map(String::from).collect())
        .contender("rsplit", |s| s.rsplit(' ').map(String::from).collect())
}

fn by_halves(x: u32) -> u32 {
    (x >> 16).count_ones() + (x & 0xffff).count_ones()
}

fn ones() -> Problem<u32, u32> {
    Problem::new("ones")
        .every("words", 1 << 32, |index| index as u32)
        .reference("whole", |x| x.count_ones())
        .contender("halves", |&x| by_halves(x))
}

fn cases_a_second(check: Check, place: usize, cases: u64, is_strict: bool) -> f64 {
    let (checked, seconds) = check(
        place,
        Settings {
            cases: Some(cases),
            is_strict,
            ..Settings::new("")
        },
    );
    assert!(checked.passed(), "{checked:?}");
    checked.cases as f64 / seconds
}

fn speed(check: Check) {
    println!(
        "Trivial cases a second, in a worker: {:.0}",
        cases_a_second(check, 0, 2_000_000, false)
    );
    let (checked, seconds) = check(
        3,
        Settings {
            most_failures: 1,
            ..Settings::new("")
        },
    );
    let failure = checked.contenders[1]
        .failure
        .as_ref()
        .expect("the hang is found");
    println!(
        "A hang was found and shrunk in {seconds:.1} s, to {}",
        failure.case.input
    );
}

fn strict(check: Check) {
    for (place, (name, cases)) in [
        ("trivial", 500_000),
        ("spaces", 100_000),
        ("words", 100_000),
    ]
    .into_iter()
    .enumerate()
    {
        let rates =
            [(); 3].map(|()| [true, false].map(|it| cases_a_second(check, place, cases, it)));
        let [strict, plain] =
            [0, 1].map(|side| rates.iter().map(|it| it[side]).fold(0.0, f64::max));
        println!(
            "The strict allocator leaves {name} {:.2} of its cases a second (target: 0.5)",
            strict / plain
        );
    }
}

fn every(check: Check) {
    let start = Instant::now();
    // The bound is hidden, and not each value, so that the loop is as quick as the compiler can make it.
    let differing =
        (0..black_box(1_u64 << 32)).filter(|&it| (it as u32).count_ones() != by_halves(it as u32));
    assert_eq!(differing.count(), 0);
    let plain = start.elapsed().as_secs_f64();
    let (checked, seconds) = check(
        4,
        Settings {
            tries_all: true,
            ..Settings::new("")
        },
    );
    assert!(
        checked.passed() && checked.exhaustive[0].cases == Some(1 << 32),
        "{checked:?}"
    );
    println!(
        "All 2^32 cases took {seconds:.1} s, which is {:.2} times a plain loop on one core (target: 10)",
        seconds / plain
    );
}
