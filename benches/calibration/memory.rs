//! Peak heaps that are known in advance.

use std::hint::black_box;
use std::thread;

use bakeoff::Problem;

use crate::lab::{Lab, first_rows};

const MIB: usize = 1 << 20;

pub fn memory() -> Problem<Vec<u8>, Vec<u8>> {
    let buffer = || drop(black_box(vec![1_u8; MIB]));
    Problem::new("memory")
        .input("zeros", 1_000, || vec![0; 1_000])
        .reference_with("in-place", |c| c.in_place(|v| v.reverse()))
        .contender_with("buffer", |c| c.in_place(move |_| buffer()))
        .contender_with("thread", |c| {
            c.in_place(move |_| thread::spawn(buffer).join().expect("it cannot panic"))
        })
}

pub fn calibrate(lab: &mut Lab) {
    let summary = lab.summary("memory", &["--no-instructions"]);
    let targets = [
        ("in place", "0", 0..=0),
        ("a 1 MiB buffer", "1048576", MIB..=MIB),
        (
            "the same on a new thread",
            "within 4 KiB",
            MIB..=MIB + 4_096,
        ),
    ];
    for ((what, target, range), row) in targets.into_iter().zip(first_rows(&summary)) {
        let bytes = &row["heap_bytes"];
        let is_met = (bytes.as_u64()).is_some_and(|bytes| range.contains(&(bytes as usize)));
        lab.score(&format!("peak heap, {what}"), bytes, target, is_met);
    }
}
