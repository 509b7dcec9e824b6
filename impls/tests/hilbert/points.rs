//! The contenders that take one point, against the walk, at every order of both step types.

use bakeoff_impls::hilbert::{Cell, Curve, Error, bit_twiddling, iterative, recursive, table};

use crate::{Width, narrow};

type Decode<S> = fn(Curve<S>, S) -> Result<Cell<S>, Error>;
type Encode<S> = fn(Curve<S>, Cell<S>) -> Result<S, Error>;

fn contenders<S: Width>() -> [(&'static str, Decode<S>, Encode<S>); 4] {
    [
        ("recursive", recursive::decode, recursive::encode),
        ("iterative", iterative::decode, iterative::encode),
        (
            "bit-twiddling",
            bit_twiddling::decode,
            bit_twiddling::encode,
        ),
        ("table", table::decode, table::encode),
    ]
}

fn follow_the_walk<S: Width>() {
    for order in 0..=S::MAX_ORDER {
        let curve = Curve::<S>::new(order).unwrap();
        // Every step up to order 5. Beyond it the stride is odd, so that the low digits vary too.
        let stride = (curve.last_step().into() / 1_237) | 1;
        for (index, cell) in (0..).zip(curve.walk().step_by(stride as usize)) {
            let step = narrow(index * stride);
            for (name, decode, encode) in contenders::<S>() {
                assert_eq!(decode(curve, step), Ok(cell), "{name} on {curve:?}");
                assert_eq!(encode(curve, cell), Ok(step), "{name} on {curve:?}");
            }
        }
    }
}

#[test]
fn each_follows_the_walk_in_both_directions() {
    follow_the_walk::<u32>();
    follow_the_walk::<u64>();
}
