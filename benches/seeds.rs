//! The fuzz targets' seed corpora reach every shape, and hold no failure.

use std::fs;
use std::path::Path;

use bakeoff::Problem;
use bakeoff::internal::fuzzed_shapes;
use bakeoff_impls::{hilbert, queue, robot};

fn assert_seeded<I: 'static, O: 'static>(target: &str, problem: fn() -> Problem<I, O>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../fuzz/corpus")
        .join(target);
    let entries = fs::read_dir(corpus).unwrap().map(Result::unwrap);
    let seeds = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("seed-"));
    let built = problem();
    let (mut unreached, _) = fuzzed_shapes(&built, &[]);
    for seed in seeds.map(|seed| fs::read(seed.path()).unwrap()) {
        bakeoff::fuzz(problem, &seed);
        unreached.retain(|&shape| shape != fuzzed_shapes(&built, &seed).1);
    }
    assert!(
        unreached.is_empty(),
        "fuzz/corpus/{target} has no seed for {unreached:?}"
    );
}

#[test]
fn the_seeds_reach_every_shape() {
    assert_seeded("hilbert", hilbert::problem::hilbert);
    assert_seeded("hilbert", hilbert::problem::hilbert_encode);
    assert_seeded("hilbert", hilbert::problem::hilbert_64);
    assert_seeded("hilbert", hilbert::problem::hilbert_encode_64);
    assert_seeded("queue", queue::problem::queue);
    assert_seeded("robot", robot::problem::robot);
}
