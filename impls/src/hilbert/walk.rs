//! Consecutive cells, copied from a tile.
//!
//! Every aligned run of 256 steps draws the same 16 × 16 tile, as it stands or transposed, XORed
//! with the run's first cell. That both moves the tile and, from the far corner, flips it.
//!
//! Time O(1) a cell, with two decodes for each 256. Space 2 KiB of tables.

use std::array;
use std::iter::FusedIterator;
use std::ops::RangeInclusive;

use super::frame::{Frame, tabulate};
use super::table::decode_unchecked;
use super::{Cell, Curve, Error, Step};

const TILE_LEN: usize = 256;

/// The curve of order 4, which sets off along x, and its transpose.
static PATHS: [[[u16; 2]; TILE_LEN]; 2] = tabulate!([[[0; 2]; TILE_LEN]; 2], |transposed| {
    tabulate!([[0; 2]; TILE_LEN], |step| {
        let descent = Frame::transposed_if(transposed == 1).descend(step as u8, 4);
        [descent.x as u16, descent.y as u16]
    })
});

#[derive(Clone, Debug)]
struct Tile<S: Step> {
    first: Cell<S>,
    path: &'static [[u16; 2]; TILE_LEN],
}

impl<S: Step> Tile<S> {
    /// The tile that `step` lies in.
    fn around(curve: Curve<S>, step: u64) -> Self {
        let start = step - place(step) as u64;
        let first = decode_unchecked(curve, start);
        let transposed = decode_unchecked(curve, start + 1)[0] == first[0];
        let path = &PATHS[usize::from(transposed)];
        Self { first, path }
    }

    #[inline]
    fn cell(&self, step: u64) -> Cell<S> {
        let ([x, y], [dx, dy]) = (self.first, self.path[place(step)]);
        [x ^ dx.into(), y ^ dy.into()]
    }

    /// Writes the cells from `step` on, which must not pass the end of the tile.
    #[inline]
    fn fill(&self, step: u64, cells: &mut [Cell<S>]) {
        let Ok(whole) = <&mut [_; TILE_LEN]>::try_from(&mut *cells) else {
            for (index, cell) in cells.iter_mut().enumerate() {
                *cell = self.cell(step + index as u64);
            }
            return;
        };
        // As a flat run of coordinates the loop is a plain vector XOR.
        let first = [self.first; 8];
        let slots = whole.as_flattened_mut().as_chunks_mut::<16>().0;
        for (slots, path) in slots
            .iter_mut()
            .zip(self.path.as_flattened().as_chunks::<16>().0)
        {
            *slots = array::from_fn(|i| first.as_flattened()[i] ^ path[i].into());
        }
    }
}

/// How far into its tile `step` is.
#[inline]
fn place(step: u64) -> usize {
    (step % TILE_LEN as u64) as usize
}

pub(super) fn fill<S: Step>(
    curve: Curve<S>,
    first: S,
    mut cells: &mut [Cell<S>],
) -> Result<(), Error> {
    curve.check_step(first)?;
    let (first, len, last) = (first.into(), cells.len(), curve.last_step().into());
    if len.saturating_sub(1) as u64 > last - first {
        return Err(Error::RunOffCurve { first, len, last });
    }
    while !cells.is_empty() {
        let step = first + (len - cells.len()) as u64;
        let (run, rest) = cells.split_at_mut(cells.len().min(TILE_LEN - place(step)));
        Tile::around(curve, step).fill(step, run);
        cells = rest;
    }
    Ok(())
}

/// The cells of a curve in order, from [`Curve::walk`]. `nth` and `skip` take constant time.
///
/// ```
/// # use bakeoff_impls::hilbert::Curve;
/// assert_eq!(Curve::<u32>::new(2)?.walk().nth(9), Some([2, 3]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Walk<S: Step> {
    curve: Curve<S>,
    steps: RangeInclusive<u64>,
    /// The tile of the step last taken.
    tile: Tile<S>,
}

impl<S: Step> Walk<S> {
    pub(super) fn new(curve: Curve<S>) -> Self {
        Self {
            curve,
            steps: 0..=curve.last_step().into(),
            tile: Tile::around(curve, 0),
        }
    }

    /// The cell at `step`, reached by passing over `skipped` steps.
    #[inline]
    fn arrive(&mut self, step: u64, skipped: usize) -> Cell<S> {
        if place(step) <= skipped {
            self.tile = Tile::around(self.curve, step);
        }
        self.tile.cell(step)
    }
}

impl<S: Step> Iterator for Walk<S> {
    type Item = Cell<S>;

    #[inline]
    fn next(&mut self) -> Option<Cell<S>> {
        let step = self.steps.next()?;
        Some(self.arrive(step, 0))
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Cell<S>> {
        let step = self.steps.nth(skipped)?;
        Some(self.arrive(step, skipped))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.steps.size_hint()
    }
}

impl<S: Step> FusedIterator for Walk<S> {}
