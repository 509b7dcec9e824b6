//! `simd-avx2` against a plain copy of the same bytes, which no kernel can beat:
//! `cargo bench --bench copy`.

use std::hint::black_box;
use std::time::Instant;

use bakeoff_impls::hilbert::{Cell, Curve, Error, Step, simd_avx2};

const POINTS: usize = 65_536;
const ROUNDS: usize = 2_001;

fn main() {
    if !simd_avx2::is_available() {
        return println!("This processor has no AVX2.");
    }
    both_ways::<u32>(15, "");
    both_ways::<u64>(32, "-64");
}

fn both_ways<S: Step>(order: u32, suffix: &str) {
    let curve = Curve::<S>::new(order).expect("the order fits the type");
    let steps: Vec<S> = (0..=u16::MAX).map(S::from).take(POINTS).collect();
    let cells: Vec<Cell<S>> = curve.walk().take(POINTS).collect();
    let decoding = times_a_copy(&steps, cells.clone(), |from, to| {
        simd_avx2::decode_slice(curve, from, to)
    });
    let encoding = times_a_copy(&cells, steps, |from, to| {
        simd_avx2::encode_slice(curve, from, to)
    });
    println!("hilbert{suffix}: {decoding:.2} times a copy");
    println!("hilbert-encode{suffix}: {encoding:.2} times a copy");
}

/// The median ratio of rounds in which the two take turns.
fn times_a_copy<P: Copy, Q>(
    input: &[P],
    mut output: Vec<Q>,
    convert: impl Fn(&[P], &mut [Q]) -> Result<(), Error>,
) -> f64 {
    let mut copy = input.to_vec();
    let round = |_| {
        let converting = warm_seconds(|| {
            convert(input, black_box(&mut output)).expect("the points are on the curve");
        });
        converting / warm_seconds(|| black_box(&mut copy).copy_from_slice(input))
    };
    let mut ratios: Vec<f64> = (0..ROUNDS).map(round).collect();
    *ratios.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1
}

/// Times the second of two calls, because the first brings the buffers back into the cache.
fn warm_seconds(mut job: impl FnMut()) -> f64 {
    job();
    let start = Instant::now();
    job();
    start.elapsed().as_secs_f64()
}
