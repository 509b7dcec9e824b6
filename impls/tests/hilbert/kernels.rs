//! Every slice form at every length, alignment and order. On a machine with AVX-512 that is three
//! kernels, and on AArch64 two; a form whose kernel is missing runs its fallback.

use std::fmt::Debug;

use bakeoff_impls::hilbert::{Cell, Curve, Error, Step, recursive, simd, simd_avx2, simd_portable};

use crate::{Width, narrow};

/// A block of the widest kernel past 512 points, the most whose stores are left unaligned.
const LONGEST: usize = 650;

/// Offsets, in integers, that reach every place in a cache line.
const OFFSETS: usize = 32;

type Convert<S, P, Q> = fn(Curve<S>, &[P], &mut [Q]) -> Result<(), Error>;
type Kernel<S> = (&'static str, Convert<S, S, Cell<S>>, Convert<S, Cell<S>, S>);

fn kernels<S: Step>() -> [Kernel<S>; 3] {
    [
        ("simd", simd::decode_slice, simd::encode_slice),
        (
            "simd-avx2",
            simd_avx2::decode_slice,
            simd_avx2::encode_slice,
        ),
        (
            "simd-portable",
            simd_portable::decode_slice,
            simd_portable::encode_slice,
        ),
    ]
}

/// Scattered steps, with the reference's cells.
struct Sample<S: Step> {
    curve: Curve<S>,
    steps: Vec<S>,
    cells: Vec<Cell<S>>,
}

impl<S: Width> Sample<S> {
    fn new(order: u32) -> Self {
        let curve = Curve::<S>::new(order).unwrap();
        let scatter = |index: u64| index.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
        let steps: Vec<S> = (1..=(LONGEST + OFFSETS) as u64)
            .map(|index| narrow(scatter(index) & curve.last_step().into()))
            .collect();
        let cells = steps
            .iter()
            .map(|&step| recursive::decode(curve, step).unwrap());
        Self {
            curve,
            cells: cells.collect(),
            steps,
        }
    }

    /// Converts `len` points from `start` into a buffer at `offset`, and checks all of the buffer.
    fn check(&self, len: usize, start: usize, offset: usize) {
        let (steps, cells) = (&self.steps[start..][..len], &self.cells[start..][..len]);
        for (name, decode, encode) in kernels::<S>() {
            let case = (name, self.curve, len, start, offset);
            // A cell is aligned only as a coordinate is, so it may start at an odd one.
            check_buffer(cells.as_flattened(), offset, case, |output| {
                decode(self.curve, steps, output.as_chunks_mut().0)
            });
            check_buffer(steps, offset, case, |output| {
                encode(self.curve, cells, output)
            });
        }
    }
}

fn check_buffer<T: Copy + Debug + PartialEq + From<u16>>(
    expected: &[T],
    offset: usize,
    case: impl Debug,
    convert: impl FnOnce(&mut [T]) -> Result<(), Error>,
) {
    let mut buffer = vec![T::from(0xBEEF); offset + expected.len() + OFFSETS];
    let mut wanted = buffer.clone();
    wanted[offset..][..expected.len()].copy_from_slice(expected);
    assert_eq!(
        convert(&mut buffer[offset..][..expected.len()]),
        Ok(()),
        "{case:?}"
    );
    assert_eq!(buffer, wanted, "{case:?}");
}

fn every_length_at_every_alignment<S: Width>() {
    let sample = Sample::<S>::new(S::MAX_ORDER);
    for len in 0..=LONGEST {
        for offset in 0..OFFSETS {
            sample.check(len, (len + offset) % OFFSETS, offset);
        }
    }
}

#[test]
fn every_length_is_right_at_every_alignment() {
    every_length_at_every_alignment::<u32>();
    every_length_at_every_alignment::<u64>();
}

fn every_length_at_every_order<S: Width>() {
    for order in 0..=S::MAX_ORDER {
        let sample = Sample::<S>::new(order);
        for len in 0..=LONGEST {
            sample.check(len, len / 3 % OFFSETS, len % OFFSETS);
        }
    }
}

#[test]
fn every_length_is_right_at_every_order() {
    every_length_at_every_order::<u32>();
    every_length_at_every_order::<u64>();
}

/// Sets one bit above the order, a different one at each place. With `again`, the last point is off
/// the curve too, and the error must still name the first.
fn one_point_off<S: Width>(order: u32, len: usize, again: bool) {
    let Sample {
        curve,
        mut steps,
        mut cells,
    } = Sample::<S>::new(order);
    let (steps, cells) = (&mut steps[..len], &mut cells[..len]);
    if again {
        (steps[len - 1], cells[len - 1]) = (!S::default(), [!S::Coordinate::default(); 2]);
    }
    for place in 0..len {
        let (mut steps, mut cells) = (steps.to_vec(), cells.to_vec());
        let (level, axis) = (order + place as u32 / 2 % (S::MAX_ORDER - order), place % 2);
        steps[place] = steps[place] | narrow(1 << (2 * level + axis as u32));
        cells[place][axis] = cells[place][axis] | narrow(1 << level);
        let step_error = recursive::decode(curve, steps[place]).unwrap_err();
        let cell_error = recursive::encode(curve, cells[place]).unwrap_err();
        for (name, decode, encode) in kernels::<S>() {
            let case = (name, curve, len, place);
            assert_eq!(
                decode(curve, &steps, &mut cells.clone()),
                Err(step_error),
                "{case:?}"
            );
            assert_eq!(
                encode(curve, &cells, &mut steps.clone()),
                Err(cell_error),
                "{case:?}"
            );
        }
    }
}

#[test]
fn the_first_point_off_the_curve_is_named_wherever_it_is() {
    for len in [1, 17, 64, 100, 128, 300, LONGEST] {
        for again in [false, true] {
            for order in [0, 7, 15] {
                one_point_off::<u32>(order, len, again);
            }
            for order in [0, 16, 31] {
                one_point_off::<u64>(order, len, again);
            }
        }
    }
}

/// A check that added the points up, or took their XOR, would miss these.
#[test]
fn equal_points_off_the_curve_do_not_cancel() {
    let curve = Curve::<u32>::new(15).unwrap();
    for (name, decode, encode) in kernels::<u32>() {
        for other in 1..256 {
            let (mut steps, mut cells) = ([0; 256], [[0; 2]; 256]);
            for place in [0, other] {
                (steps[place], cells[place]) = (1 << 31, [0, 1 << 15]);
            }
            assert!(
                decode(curve, &steps, &mut [[0; 2]; 256]).is_err(),
                "{name} at {other}"
            );
            assert!(
                encode(curve, &cells, &mut [0; 256]).is_err(),
                "{name} at {other}"
            );
        }
    }
}

#[test]
fn slices_of_different_lengths_are_refused() {
    let curve = Curve::<u32>::new(4).unwrap();
    for (name, decode, encode) in kernels::<u32>() {
        for (input, output) in [(0, 1), (256, 255), (256, 257)] {
            let error = Err(Error::LengthMismatch { input, output });
            assert_eq!(
                decode(curve, &vec![0; input], &mut vec![[0; 2]; output]),
                error,
                "{name}"
            );
            assert_eq!(
                encode(curve, &vec![[0; 2]; input], &mut vec![0; output]),
                error,
                "{name}"
            );
        }
    }
}
