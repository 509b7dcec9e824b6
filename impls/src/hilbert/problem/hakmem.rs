//! `hakmem`: the published crate, which scans bits to decode and has an AVX-512 kernel to encode.
//!
//! It offers calls for a point, calls for a batch, and `dispatch!`, which compiles a loop for the
//! processor's widest vectors. These are the fastest mixes of them that we found. Its plain
//! `decode_columns` is less than half as fast.
//!
//! Time O(log order) a point. Space 3 KiB of stack at most.

use ::hakmem::dispatch;
use ::hakmem::prelude::{Hilbert2, Morton2};

use super::calls::{Call, unchecked};
use crate::hilbert::{Cell, Step};

/// Points that go through all the stages together, so that they stay in the nearest cache.
const DECODE_BLOCK: usize = 256;
const ENCODE_BLOCK: usize = 1024;

/// A step type that the crate has batch calls for.
pub(super) trait Key: Step {
    fn decode(order: u32, steps: &[Self], cells: &mut [Cell<Self>]);
    fn encode(order: u32, cells: &[Cell<Self>], steps: &mut [Self]);
}

pub(super) fn decode<S: Key>() -> impl Call<S, S, Cell<S>> {
    unchecked(S::decode)
}

pub(super) fn encode<S: Key>() -> impl Call<S, Cell<S>, S> {
    unchecked(S::encode)
}

/// No trait of the crate has its batch calls, so this cannot be a generic function.
macro_rules! encode_by_morton_codes {
    () => {
        fn encode(order: u32, cells: &[Cell<Self>], steps: &mut [Self]) {
            for (cells, steps) in cells
                .chunks(ENCODE_BLOCK)
                .zip(steps.chunks_mut(ENCODE_BLOCK))
            {
                dispatch!(|_cpu| {
                    for (&cell, step) in cells.iter().zip(&mut *steps) {
                        let [x, y] = full_width(order, cell);
                        *step = Morton2::<Self>::encode(x.into(), y.into()).code();
                    }
                });
                Hilbert2::<Self>::from_morton_in_place(steps);
            }
        }
    };
}

/// The batch calls are for the largest curve, which has `x` and `y` exchanged at odd orders.
#[inline(always)]
fn full_width<T>(order: u32, [x, y]: [T; 2]) -> [T; 2] {
    if order % 2 == 1 { [y, x] } else { [x, y] }
}

impl Key for u32 {
    fn decode(order: u32, steps: &[u32], cells: &mut [[u16; 2]]) {
        let [codes, xs, ys] = &mut [[0; DECODE_BLOCK]; 3];
        for (steps, cells) in steps
            .chunks(DECODE_BLOCK)
            .zip(cells.chunks_mut(DECODE_BLOCK))
        {
            let len = steps.len();
            dispatch!(|_cpu| {
                for (&step, code) in steps.iter().zip(&mut *codes) {
                    *code = Hilbert2::from_index(step).to_morton().code();
                }
                let [first, second] = full_width(order, [&mut xs[..len], &mut ys[..len]]);
                Morton2::<u32>::decode_columns(&codes[..len], first, second);
                for (cell, (&x, &y)) in cells.iter_mut().zip(xs.iter().zip(&*ys)) {
                    *cell = [x as u16, y as u16];
                }
            });
        }
    }

    encode_by_morton_codes!();
}

impl Key for u64 {
    fn decode(order: u32, steps: &[u64], cells: &mut [[u32; 2]]) {
        dispatch!(|_cpu| {
            for (&step, cell) in steps.iter().zip(cells) {
                let (x, y) = Hilbert2::from_index(step).decode_order(order);
                *cell = [x as u32, y as u32];
            }
        });
    }

    encode_by_morton_codes!();
}
