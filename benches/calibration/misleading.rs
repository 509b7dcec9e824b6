//! Contenders that get a warning or fail only while they are timed, and ordinary ones that must not.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt::Debug;

use bakeoff::Problem;
use serde_json::Value;

use crate::kernels::spin;
use crate::lab::{Lab, first_rows, items, json};

const RUNS: usize = 5;

fn lists<O: Debug + PartialEq + 'static>(name: &str, size: usize) -> Problem<Vec<u32>, O> {
    let problem = Problem::new(name).shape("random", |d, n| d.vec(n, |d| d.any::<u32>()));
    problem.sizes([size]).check_up_to(8)
}

/// One call in 50,000 is wrong.
pub fn rare() -> Problem<Vec<u32>, Option<u32>> {
    let calls = Cell::new(0);
    let flawed = move |list: &Vec<u32>| {
        calls.set(calls.get() + 1);
        list.iter()
            .copied()
            .max()
            .filter(|_| calls.get() % 50_000 != 0)
    };
    (lists("rare", 32).reference("honest", |list| list.iter().copied().max()))
        .contender("suspect", flawed)
}

/// With one input, sharing shows in no output.
pub fn buffer() -> Problem<Vec<u32>, Vec<u32>> {
    let buffer = RefCell::new(Vec::new());
    Problem::new("buffer")
        .input("one", 256, || {
            Vec::from_iter((0..256_u32).map(|n| n.wrapping_mul(0x9e37_79b9)))
        })
        .reference_with("honest", |c| c.in_place(|list| list.sort_unstable()))
        .contender_with("suspect", |c| {
            c.staged(move |run| {
                run.prepare(|list| buffer.borrow_mut().clone_from(list))
                    .time(|()| buffer.borrow_mut().sort_unstable())
                    .finish(|()| buffer.take())
            })
        })
}

/// Two short calls, each after a long `prepare`.
pub fn brief() -> Problem<Vec<u32>, ()> {
    let stages = |steps| {
        move |run: bakeoff::Run<Vec<u32>, ()>| {
            run.prepare(|_| spin(100_000))
                .time(|()| spin(steps))
                .finish(|()| ())
        }
    };
    (lists("brief", 1).reference_with("honest", |c| c.staged(stages(1))))
        .contender_with("suspect", |c| c.staged(stages(4)))
}

/// Branches to learn, a table that is built once, and a buffer for the output.
pub fn ordinary() -> Problem<Vec<u32>, Vec<u32>> {
    let (table, buffer) = (OnceCell::new(), RefCell::new(Vec::new()));
    let ones = |word: u32| {
        (0..20)
            .filter(|bit| std::hint::black_box(word >> bit & 1 == 1))
            .count() as u32
    };
    lists("ordinary", 16)
        .reference("branches", move |list| {
            list.iter().map(|&word| ones(word)).collect()
        })
        .contender("table", move |list| {
            let table = table
                .get_or_init(|| Vec::from_iter((0..1_u32 << 20).map(|it| it.count_ones() as u8)));
            list.iter()
                .map(|&word| table[word as usize % (1 << 20)].into())
                .collect()
        })
        .contender_with("buffer", |c| {
            c.staged(move |run| {
                run.time(|list| {
                    let mut buffer = buffer.borrow_mut();
                    buffer.clear();
                    buffer.extend(list.iter().map(|word| (word << 12).count_ones()));
                })
                .finish(|()| buffer.borrow().clone())
            })
        })
}

pub fn calibrate(lab: &mut Lab) {
    type Rule = fn(&Value) -> bool;
    let rules: [(&str, &str, Rule); 4] = [
        ("rare", "one wrong call in 50,000 fails", |it| {
            it["contenders"][1]["verdict"] == "flaky"
        }),
        ("buffer", "a shared buffer does not win", |it| {
            standing(it, 0) != "slower"
        }),
        ("brief", "calls near the clock's step are undecided", |it| {
            warns(it, "resolution") && [0, 1].map(|row| standing(it, row)).contains(&"undecided")
        }),
        ("ordinary", "ordinary code gets no warning", |it| {
            it["passed"] == true && items(&it["warnings"]).is_empty()
        }),
    ];
    for (problem, what, holds) in rules {
        let trial = |seed: &usize| {
            let flags = ["--no-instructions", "--seed", &seed.to_string()];
            lab.bench(problem).args(flags).output().expect("it starts");
            holds(&json(&lab.folder().join("summary.json"))["problems"][0])
        };
        let count = (0..RUNS).filter(trial).count();
        lab.score(&format!("{what}, of {RUNS}"), count, "all", count == RUNS);
    }
}

fn warns(problem: &Value, word: &str) -> bool {
    let says = |warning: &Value| {
        warning
            .as_str()
            .and_then(|it| it.split_once('`'))
            .is_some_and(|it| it.1.contains(word))
    };
    items(&problem["warnings"]).iter().any(says)
}

fn standing(problem: &Value, row: usize) -> &str {
    first_rows(problem)[row]["standing"].as_str().unwrap_or("")
}
