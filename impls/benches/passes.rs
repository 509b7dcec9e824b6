//! Converts one batch a number of times, for `.ci/neon` to count the instructions of a pass.
//!
//! Usage: `passes PROBLEM CONTENDER POINTS PASSES`

use std::env;
use std::hint::black_box;

use bakeoff_impls::hilbert::{Cell, Curve, Error, Step, simd, simd_portable};

type Convert<S, P, Q> = fn(Curve<S>, &[P], &mut [Q]) -> Result<(), Error>;

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [problem, contender, points, passes] = &arguments[..] else {
        panic!("usage: passes PROBLEM CONTENDER POINTS PASSES");
    };
    let [points, passes] = [points, passes].map(|count| count.parse().expect("a count"));
    type Run = fn(&str, u32, bool, usize, usize);
    let (run, order, encode): (Run, _, _) = match problem.as_str() {
        "hilbert" => (run::<u32>, 15, false),
        "hilbert-encode" => (run::<u32>, 15, true),
        "hilbert-64" => (run::<u64>, 32, false),
        "hilbert-encode-64" => (run::<u64>, 32, true),
        _ => panic!("no problem is called {problem}"),
    };
    run(contender, order, encode, points, passes);
}

fn run<S: Step>(contender: &str, order: u32, encode: bool, points: usize, passes: usize) {
    type Both<S> = (Convert<S, S, Cell<S>>, Convert<S, Cell<S>, S>);
    let (decoder, encoder): Both<S> = match contender {
        "simd" => (simd::decode_slice, simd::encode_slice),
        "simd-portable" => (simd_portable::decode_slice, simd_portable::encode_slice),
        _ => panic!("no contender is called {contender}"),
    };
    let curve = Curve::new(order).expect("the order fits the type");
    // Neither contender branches on a point that is on the curve, so any will do.
    let mut steps = vec![S::default(); points];
    let mut cells = vec![Cell::<S>::default(); points];
    for _ in 0..passes {
        let (steps, cells) = black_box((&mut steps, &mut cells));
        let converted = match encode {
            true => encoder(curve, cells, steps),
            false => decoder(curve, steps, cells),
        };
        converted.expect("the points are on the curve");
    }
}
