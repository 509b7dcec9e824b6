//! Crossovers at sizes that are known in advance.

use bakeoff::Problem;
use serde_json::Value;

use crate::kernels::spin;
use crate::lab::{Lab, beside_busy_loops, items};

/// The sizes at which `n * n` steps overtake `size * n`.
const CROSSOVERS: [usize; 5] = [40, 100, 380, 700, 3_000];

pub fn crossover() -> Problem<(usize, usize), ()> {
    let add_shape = |problem: Problem<(usize, usize), ()>, at: usize| {
        problem.shape(at.to_string(), move |_, n| (at, n))
    };
    (CROSSOVERS.into_iter())
        .fold(Problem::new("crossover"), add_shape)
        .sizes([10, 150, 1_000, 10_000])
        .check_up_to(16)
        .reference("quadratic", |&(_, n)| spin(n * n / 4))
        .contender("linear", |&(at, n)| spin(at * n / 4))
}

pub fn calibrate(lab: &mut Lab) {
    let summary = beside_busy_loops(1, || lab.summary("crossover", &["--no-instructions"]));
    for known in CROSSOVERS {
        let is_it = |crossover: &&Value| crossover["shape"] == *known.to_string();
        let found = items(&summary["crossovers"]).iter().find(is_it);
        let size = found.map_or(&Value::Null, |crossover| &crossover["size"]);
        let is_close = (size.as_f64()).is_some_and(|size| (size / known as f64 - 1.0).abs() <= 0.2);
        lab.score(
            &format!("crossover at {known}"),
            size,
            "within 20%",
            is_close,
        );
    }
}
