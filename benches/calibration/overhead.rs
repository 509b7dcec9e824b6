//! The time that is measured for doing nothing.

use bakeoff::Problem;

use crate::lab::{Lab, first_rows};

pub fn overhead() -> Problem<u64, u64> {
    Problem::new("overhead")
        .shape("scalar", |d, _| d.any::<u64>())
        .reference("call", |&n| n)
        .contender_with("in-place", |c| c.in_place(|_| {}))
}

pub fn huge() -> Problem<Vec<u8>, Vec<u8>> {
    const BYTES: usize = 100_000_000;
    Problem::new("huge")
        .input("ones", BYTES, || vec![1; BYTES])
        .reference_with("borrowed", |c| {
            c.staged(|run| run.time(|v| v).finish(Vec::clone))
        })
        .contender_with("in-place", |c| c.in_place(|_| {}))
}

pub fn calibrate(lab: &mut Lab) {
    for (problem, input, limit) in [("overhead", "a u64", 2.0), ("huge", "100 MB", 1_000.0)] {
        let summary = lab.summary(problem, &["--no-instructions"]);
        for row in first_rows(&summary) {
            let what = format!("a no-op on {input}, {}", row["contender"]);
            let ns = row["ns"].as_f64().unwrap_or(f64::NAN);
            let target = format!("under {limit} ns");
            lab.score(&what, format!("{ns:.2} ns"), &target, ns < limit);
        }
    }
}
