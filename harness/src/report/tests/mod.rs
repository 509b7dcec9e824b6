//! What each form of the report says, and that names stay text in all of them.

mod files;
mod page;
mod text;

use std::path::{Path, PathBuf};

use crate::analysis::tests::simulated::Simulator;
use crate::results::Results;

fn data(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data")
        .join(file)
}

/// A partial, filtered and failed run, with markup in every name.
fn awkward() -> Results {
    super::load(&data("awkward.json")).unwrap()
}

/// `a` leads up to 380 and `b` beyond. `c` is too slow for the largest size.
fn crossing() -> Results {
    let limited = |n| {
        if n > 1_000.0 {
            f64::INFINITY
        } else {
            900.0 * n
        }
    };
    Simulator::new(0).run(
        &[10, 1_000, 100_000],
        &[("a", &|n| n * n), ("b", &|n| 380.0 * n), ("c", &limited)],
    )
}
