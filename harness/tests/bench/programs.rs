//! Programs under `main!`.

use bakeoff::Problem;
use serde_json::Value;

use crate::run::{Scratch, Test, named, row};

pub fn tests() -> Vec<Test> {
    named![a_program_has_a_start_up_and_a_peak_and_no_heap]
}

pub fn echoed() -> Problem<u32, u32> {
    Problem::new("echoed")
        .shape("any", |d, _| d.any::<u32>())
        .reference("itself", |&n| n)
        .contender_with("started", |c| {
            c.program(["cat"], u32::to_string, str::parse)
        })
        .contender_with("kept", |c| {
            c.program(["cat"], u32::to_string, str::parse)
                .line_by_line()
        })
}

fn a_program_has_a_start_up_and_a_peak_and_no_heap() {
    let scratch = Scratch::new();
    scratch
        .bench("echoed/ --quick --no-criterion --verbose")
        .exits(0)
        .says("Start-up");
    let problem = scratch.problem();
    assert_eq!(problem["warnings"], Value::Array(Vec::new()));
    for name in ["started", "kept"] {
        let row = row(&problem, 0, name);
        assert_eq!(row["status"], "measured");
        for blank in ["heap_bytes", "allocations", "stack_bytes", "instructions"] {
            assert!(row[blank].is_null(), "{blank} of {row}");
        }
        assert!(row["startup_ns"].as_f64() > Some(0.0), "{row}");
        if cfg!(target_os = "linux") {
            // Any `cat` is far smaller than the worker that starts it.
            let peak = row["peak_memory_bytes"].as_u64().unwrap();
            assert!((100 << 10..4 << 20).contains(&peak), "{row}");
        }
    }
    let closure = row(&problem, 0, "itself");
    assert!(
        closure["startup_ns"].is_null() && closure["heap_bytes"] == 0,
        "{closure}"
    );
}
