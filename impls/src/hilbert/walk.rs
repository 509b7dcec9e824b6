//! Consecutive cells, copied from a tile.
//!
//! Every aligned run of 256 steps draws the same 16 × 16 tile, as it stands or transposed, XORed
//! with the run's first cell. That both moves the tile and, from the far corner, flips it.
//!
//! Time O(1) a cell, with two decodes for each 256. Space 1 KiB of tables.

use std::iter::FusedIterator;
use std::ops::RangeInclusive;

use super::frame::{Frame, tabulate};
use super::table::decode_unchecked;
use super::{Cell, Curve, Error, Step};

const TILE_LEN: usize = 256;

/// The curve of order 4, which sets off along x, and its transpose.
static PATHS: [[[u8; 2]; TILE_LEN]; 2] = tabulate!([[[0; 2]; TILE_LEN]; 2], |transposed| {
    tabulate!([[0; 2]; TILE_LEN], |step| {
        let descent = Frame::transposed_if(transposed == 1).descend(step as u8, 4);
        [descent.x, descent.y]
    })
});

#[derive(Clone, Debug)]
struct Tile<S: Step> {
    first: Cell<S>,
    transposed: bool,
}

impl<S: Step> Tile<S> {
    /// The tile that `step` lies in.
    fn around(curve: Curve<S>, step: u64) -> Self {
        let start = step - place(step) as u64;
        let first = decode_unchecked(curve, start);
        let transposed = decode_unchecked(curve, start + 1)[0] == first[0];
        Self { first, transposed }
    }

    /// The cells from `step` to the end of the tile.
    #[inline]
    fn cells_from(&self, step: u64) -> impl Iterator<Item = Cell<S>> {
        let [x, y] = self.first;
        let path = &PATHS[usize::from(self.transposed)][place(step)..];
        path.iter()
            .map(move |&[dx, dy]| [x ^ dx.into(), y ^ dy.into()])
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
        for (slot, cell) in run
            .iter_mut()
            .zip(Tile::around(curve, step).cells_from(step))
        {
            *slot = cell;
        }
        cells = rest;
    }
    Ok(())
}

/// The cells of a curve in order, from [`Curve::walk`]. `nth` and `skip` take constant time.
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
}

impl<S: Step> Iterator for Walk<S> {
    type Item = Cell<S>;

    #[inline]
    fn next(&mut self) -> Option<Cell<S>> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Cell<S>> {
        let step = self.steps.nth(skipped)?;
        if place(step) <= skipped {
            self.tile = Tile::around(self.curve, step);
        }
        self.tile.cells_from(step).next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.steps.size_hint()
    }
}

impl<S: Step> FusedIterator for Walk<S> {}
