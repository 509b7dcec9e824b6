//! The regression gate, on unchanged code and on 30% more work.

use std::env;

use bakeoff::Problem;

use crate::kernels::{kernels, on_parts};
use crate::lab::{Lab, beside_busy_loops, succeed};

const RUNS: usize = 20;

/// The variable that stands in for a change of the code.
const PARTS: &str = "BAKEOFF_CALIBRATION_PARTS";

pub fn gated() -> Problem<Vec<u32>, ()> {
    let parts = env::var(PARTS).map_or(10, |parts| parts.parse().expect("a number"));
    let [hash, branch, sort, boxes] = kernels::<0>();
    Problem::new("gated")
        .shape("random", |d, n| d.vec(n, |d| d.any::<u32>()))
        .sizes([1_300, 13_000])
        .check_up_to(16)
        .reference("hash", move |words| on_parts(hash, words, 10))
        .contender("boxes", move |words| on_parts(boxes, words, 10))
        .contender("sort", move |words| on_parts(sort, words, 10))
        // It allocates nothing, so without instruction counts only its time can give it away.
        .contender("branch", move |words| on_parts(branch, words, parts))
}

pub fn calibrate(lab: &mut Lab) {
    let ways: [(&str, &[&str]); 2] = [("", &[]), (", by time alone", &["--no-instructions"])];
    for (way, flags) in ways {
        let [passed, failed] = beside_busy_loops(1, || {
            succeed(
                lab.bench("gated")
                    .args(flags)
                    .args(["--save-baseline", "old"]),
            );
            [("10", 0), ("13", 1)].map(|(parts, expected)| {
                let mut command = lab.bench("gated");
                command
                    .args(flags)
                    .args(["--baseline", "old"])
                    .env(PARTS, parts);
                let mut code = || command.output().expect("it starts").status.code();
                (0..RUNS).filter(|_| code() == Some(expected)).count()
            })
        });
        let what = format!("unchanged code passes, of {RUNS}{way}");
        lab.score(&what, passed, "all", passed == RUNS);
        let what = format!("30% more work fails, of {RUNS}{way}");
        lab.score(&what, failed, "all", failed == RUNS);
    }
}
