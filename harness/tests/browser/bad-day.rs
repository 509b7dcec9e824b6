//! The problems of `write-real-reports.js`, which edits the two constants.

use std::hint::black_box;

use bakeoff::Problem;

const PASSES: usize = 1;
const IS_WRONG: bool = false;

fn total() -> Problem<Vec<u32>, u64> {
    let mine = |list: &Vec<u32>| {
        let pass = |_| {
            black_box(list)
                .iter()
                .map(|&it| u64::from(black_box(it)))
                .sum()
        };
        (0..PASSES).map(pass).max().unwrap_or(0)
    };
    Problem::new("total")
        .shape("random", |d, n| d.vec(n, |d| d.any()))
        .sizes([100, 1_000])
        .reference("fold", |list: &Vec<u32>| {
            list.iter().fold(0, |sum, &it| sum + u64::from(it))
        })
        .contender("mine", mine)
}

fn largest() -> Problem<Vec<i32>, Option<i32>> {
    Problem::new("largest")
        .shape("random", |d, n| d.vec(n, |d| d.any()))
        .sizes([100, 1_000])
        .reference("max", |list: &Vec<i32>| list.iter().copied().max())
        .contender("mine", |list| {
            list.iter()
                .copied()
                .reduce(|a, b| if IS_WRONG && b < 0 { a } else { a.max(b) })
        })
}

bakeoff::tests!(total, largest);
