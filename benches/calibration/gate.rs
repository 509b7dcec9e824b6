//! The regression gate, on unchanged code, on 30% more work, and on thrice the work under another load.

use std::env;

use bakeoff::Problem;

use crate::kernels::{kernels, on_parts};
use crate::lab::{Lab, beside_busy_loops, cores, succeed};

const RUNS: usize = 20;

/// The variable that stands in for a change of the code.
const PARTS: &str = "BAKEOFF_CALIBRATION_PARTS";

pub fn gated() -> Problem<Vec<u32>, ()> {
    let parts: usize = env::var(PARTS).map_or(10, |parts| parts.parse().expect("a number"));
    let [hash, branch, sort, boxes] = kernels::<0>();
    Problem::new("gated")
        .shape("random", |d, n| d.vec(n, |d| d.any::<u32>()))
        .sizes([1_300, 13_000])
        .check_up_to(16)
        .reference("hash", move |words| on_parts(hash, words, 10))
        .contender("boxes", move |words| on_parts(boxes, words, 10))
        .contender("sort", move |words| on_parts(sort, words, 10))
        // It allocates nothing, so without instruction counts only its time can give it away.
        .contender("branch", move |words| {
            // An input has thirteen parts.
            (0..parts)
                .step_by(13)
                .for_each(|done| on_parts(branch, words, parts - done));
        })
}

pub fn calibrate(lab: &mut Lab) {
    let by_time = &["--no-instructions"][..];
    // The busy loops beside the baseline and beside the runs, and the parts of the slower code.
    let ways = [
        ("", &[][..], [1, 1], 13),
        (", by time alone", by_time, [1, 1], 13),
        (
            ", by time alone under a new load",
            by_time,
            [0, cores()],
            30,
        ),
    ];
    for (way, flags, [before, after], slower) in ways {
        beside_busy_loops(before, || {
            succeed(
                lab.bench("gated")
                    .args(flags)
                    .args(["--save-baseline", "old"]),
            )
        });
        let [passed, failed] = beside_busy_loops(after, || {
            [(10, 0), (slower, 1)].map(|(parts, expected)| {
                let mut command = lab.bench("gated");
                command
                    .args(flags)
                    .args(["--baseline", "old"])
                    .env(PARTS, parts.to_string());
                let mut code = || command.output().expect("it starts").status.code();
                (0..RUNS).filter(|_| code() == Some(expected)).count()
            })
        });
        let what = format!("unchanged code passes, of {RUNS}{way}");
        lab.score(&what, passed, "all", passed == RUNS);
        let what = format!("{}% more work fails, of {RUNS}{way}", 10 * slower - 100);
        lab.score(&what, failed, "all", failed == RUNS);
    }
}
