//! The search for slow inputs, on code that has a known worst case and on code that has none.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use bakeoff::{Draw, Problem};

use crate::lab::{Lab, items};

const SEEDS: u64 = 20;

/// With open addressing, and the key's low bits for a hash.
fn distinct_by_low_bits(keys: &[u64]) -> usize {
    let mut table = vec![None; 2 * keys.len().next_power_of_two()];
    let mut count = 0;
    for &key in keys {
        let mut place = key as usize & (table.len() - 1);
        while table[place].is_some_and(|held| held != key) {
            place = (place + 1) & (table.len() - 1);
        }
        count += usize::from(table[place].replace(key).is_none());
    }
    count
}

pub fn tables() -> Problem<Vec<u64>, usize> {
    Problem::new("tables")
        .shape("keys", |d, n| d.vec(n, Draw::any))
        .sizes([4_096])
        .reference("std-hash", |keys| HashSet::<_>::from_iter(keys).len())
        .contender("std-btree", |keys| BTreeSet::from_iter(keys).len())
        .contender("low-bits", |keys| distinct_by_low_bits(keys))
}

/// Equal values are split evenly, so only their order can make it slow.
fn quicksort(mut values: &mut [u32], pivot: fn(usize) -> usize) {
    while values.len() > 1 {
        values.swap(0, pivot(values.len()));
        let mut end = 0;
        for place in 1..values.len() {
            if values[place] < values[0] || (values[place] == values[0] && place % 2 == 0) {
                end += 1;
                values.swap(end, place);
            }
        }
        values.swap(0, end);
        let (low, high) = values.split_at_mut(end);
        let mut parts = [low, &mut high[1..]];
        parts.sort_by_key(|it| it.len());
        let [shorter, longer] = parts;
        quicksort(shorter, pivot);
        values = longer;
    }
}

pub fn sorts() -> Problem<Vec<u32>, Vec<u32>> {
    Problem::new("sorts")
        .shape("random", |d, n| d.vec(n, Draw::any))
        .sizes([256, 4_096])
        .reference_with("std-stable", |c| c.in_place(|v| v.sort()))
        .contender_with("std-unstable", |c| c.in_place(|v| v.sort_unstable()))
        .contender_with("first-pivot", |c| c.in_place(|v| quicksort(v, |_| 0)))
        .contender_with("middle-pivot", |c| {
            c.in_place(|v| quicksort(v, |len| len / 2))
        })
}

pub fn calibrate(lab: &mut Lab) {
    for problem in ["tables", "sorts"] {
        let (mut runs, mut seconds) = (Vec::new(), [0.0; 2]);
        for seed in (1..=SEEDS).map(|it| it.to_string()) {
            let flags = ["--no-instructions", "--seed", &seed, "--no-worst-case"];
            for (side, flags) in [&flags[..3], &flags].into_iter().enumerate() {
                let start = Instant::now();
                let summary = lab.summary(problem, flags);
                seconds[side] += start.elapsed().as_secs_f64();
                runs.extend((side == 0).then_some(summary));
            }
        }
        for (place, contender) in items(&runs[0]["contenders"]).iter().enumerate() {
            let slowdown =
                |run: &serde_json::Value| run["contenders"][place]["worst"]["slowdown"].as_f64();
            let found = runs.iter().filter(|it| slowdown(it) > Some(10.0)).count() as u64;
            let name = contender["name"].as_str().expect("a name");
            let wanted = if name.starts_with("std") { 0 } else { SEEDS };
            let what = format!("`{name}` has an input that is 10 times as slow, of {SEEDS} seeds");
            lab.score(&what, found, &wanted.to_string(), found == wanted);
        }
        let ratio = seconds[0] / seconds[1];
        let what = format!("a run of {problem}, against one without the search");
        lab.score(
            &what,
            format!("{ratio:.2} times"),
            "at most 1.2",
            ratio <= 1.2,
        );
    }
}
