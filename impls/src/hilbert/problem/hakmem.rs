//! `hakmem`: the published crate, which scans bits to decode and has an AVX-512 kernel to encode.
//!
//! It offers calls for a point, calls for a batch, and `dispatch!`, which compiles a loop for the
//! processor's widest vectors. These are the fastest mixes of them that we found, with AVX-512 and
//! with AVX2 alone. Its plain `decode_columns` is less than half as fast.
//!
//! Time O(log order) a point. Space 6 KiB of stack at most.
//!
//! Like `fast_hilbert` it does not check its input, so it gets only points on the curve.

use ::hakmem::dispatch;
use ::hakmem::isa::{self, Level};
use ::hakmem::prelude::{Hilbert2, Morton2};

use super::calls::{Call, unchecked};
use crate::hilbert::{Cell, Step};

/// Points that go through all the stages together, so that they stay in the nearest cache.
const COLUMN_BLOCK: usize = 256;
const IN_PLACE_BLOCK: usize = 1024;

/// The widest vectors that the processor has.
pub(super) fn widest() -> Level {
    isa::detect()
}

/// AVX2, if the processor has more. It is the fair rival of `simd-avx2`.
pub(super) fn held_to_avx2() -> Option<Level> {
    isa::available().find(|&level| stops_at_avx2(level) && level != widest())
}

pub(super) fn decode<S: Key>(level: Level) -> impl Call<S, S, Cell<S>> {
    let decode = if S::MAX_ORDER == 16 || stops_at_avx2(level) {
        S::decode_by_columns
    } else {
        S::decode_each
    };
    unchecked(move |order, steps, cells| decode(level, order, steps, cells))
}

pub(super) fn encode<S: Key>(level: Level) -> impl Call<S, Cell<S>, S> {
    // The batch call has kernels for AVX-512 and NEON, but none for AVX2.
    let by_columns = stops_at_avx2(level);
    unchecked(move |order, cells, steps| {
        if by_columns {
            S::encode_by_columns(level, order, cells, steps);
        } else {
            S::encode_in_place(order, cells, steps);
        }
    })
}

fn stops_at_avx2(level: Level) -> bool {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::X86V3(_) => true,
        _ => false,
    }
}

/// A step type that the crate has batch calls for.
pub(super) trait Key: Step {
    fn decode_each(level: Level, order: u32, steps: &[Self], cells: &mut [Cell<Self>]);
    fn decode_by_columns(level: Level, order: u32, steps: &[Self], cells: &mut [Cell<Self>]);
    fn encode_in_place(order: u32, cells: &[Cell<Self>], steps: &mut [Self]);
    fn encode_by_columns(level: Level, order: u32, cells: &[Cell<Self>], steps: &mut [Self]);
}

/// No trait of the crate has its batch calls, so these cannot be generic functions.
macro_rules! keys {
    ($($key:ty),*) => {$(
        impl Key for $key {
            fn decode_each(level: Level, order: u32, steps: &[Self], cells: &mut [Cell<Self>]) {
                dispatch!(level, |_cpu| {
                    for (&step, cell) in steps.iter().zip(cells) {
                        let (x, y) = Hilbert2::from_index(step).decode_order(order);
                        *cell = [x as _, y as _];
                    }
                });
            }

            fn decode_by_columns(level: Level, order: u32, steps: &[Self], cells: &mut [Cell<Self>]) {
                let [codes, xs, ys] = &mut [[0; COLUMN_BLOCK]; 3];
                let blocks = steps.chunks(COLUMN_BLOCK).zip(cells.chunks_mut(COLUMN_BLOCK));
                for (steps, cells) in blocks {
                    let len = steps.len();
                    dispatch!(level, |_cpu| {
                        for (&step, code) in steps.iter().zip(&mut *codes) {
                            *code = Hilbert2::from_index(step).to_morton().code();
                        }
                        let [first, second] = full_width(order, [&mut xs[..len], &mut ys[..len]]);
                        Morton2::<Self>::decode_columns(&codes[..len], first, second);
                        for (cell, (&x, &y)) in cells.iter_mut().zip(xs.iter().zip(&*ys)) {
                            *cell = [x as _, y as _];
                        }
                    });
                }
            }

            fn encode_in_place(order: u32, cells: &[Cell<Self>], steps: &mut [Self]) {
                let blocks = cells.chunks(IN_PLACE_BLOCK).zip(steps.chunks_mut(IN_PLACE_BLOCK));
                for (cells, steps) in blocks {
                    dispatch!(|_cpu| {
                        for (&cell, step) in cells.iter().zip(&mut *steps) {
                            let [x, y] = full_width(order, cell);
                            *step = Morton2::<Self>::encode(x.into(), y.into()).code();
                        }
                    });
                    Hilbert2::<Self>::from_morton_in_place(steps);
                }
            }

            fn encode_by_columns(level: Level, order: u32, cells: &[Cell<Self>], steps: &mut [Self]) {
                let [xs, ys] = &mut [[0; COLUMN_BLOCK]; 2];
                let blocks = cells.chunks(COLUMN_BLOCK).zip(steps.chunks_mut(COLUMN_BLOCK));
                for (cells, steps) in blocks {
                    let len = cells.len();
                    dispatch!(level, |_cpu| {
                        for (cell, (x, y)) in cells.iter().zip(xs.iter_mut().zip(&mut *ys)) {
                            [*x, *y] = [cell[0].into(), cell[1].into()];
                        }
                        let [first, second] = full_width(order, [&xs[..len], &ys[..len]]);
                        Morton2::<Self>::encode_columns(first, second, steps);
                        for step in steps {
                            *step = Hilbert2::from_morton(Morton2::from_code(*step)).index();
                        }
                    });
                }
            }
        }
    )*};
}

keys!(u32, u64);

/// The batch calls are for the largest curve, which has `x` and `y` exchanged at odd orders.
#[inline(always)]
fn full_width<T>(order: u32, [x, y]: [T; 2]) -> [T; 2] {
    if order % 2 == 1 { [y, x] } else { [x, y] }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hilbert::Curve;

    /// The check sees only the mixes that this processor picks.
    fn every_mix_follows_the_walk<S: Key>(order: u32) {
        let cells: Vec<_> = Curve::<S>::new(order).unwrap().walk().take(2_000).collect();
        let steps: Vec<_> = (0..2_000).map(S::from).collect();
        for level in isa::available() {
            for decode in [S::decode_each, S::decode_by_columns] {
                let mut decoded = vec![cells[1]; cells.len()];
                decode(level, order, &steps, &mut decoded);
                assert_eq!(decoded, cells);
            }
            let mut encoded = vec![steps[1]; steps.len()];
            S::encode_by_columns(level, order, &cells, &mut encoded);
            assert_eq!(encoded, steps);
        }
        let mut encoded = vec![steps[1]; steps.len()];
        S::encode_in_place(order, &cells, &mut encoded);
        assert_eq!(encoded, steps);
    }

    #[test]
    fn every_mix_is_right_at_odd_and_even_orders() {
        for order in [15, 16] {
            every_mix_follows_the_walk::<u32>(order);
            every_mix_follows_the_walk::<u64>(order);
        }
    }
}
