//! Lists that copy an earlier list or themselves.
//!
//! Chance alone never makes two long arguments equal, puts one inside the other, or fills a list
//! with one value but for a single other.

use std::ops::Range;

use protocol::Tape;

use super::columns::Columns;
use super::lean::Leaning;
use super::patchwork::Patchwork;
use super::seams::place;

/// Which elements of a list are copies.
pub(super) struct Repetition {
    pattern: Pattern,
    /// The one element that is not quite a copy.
    spoiled: Option<usize>,
}

enum Pattern {
    /// The elements `at` copy those of an earlier list, starting with its element `from`.
    Earlier {
        list: usize,
        from: usize,
        at: Range<usize>,
    },
    /// The first so many elements repeat.
    Periodic(usize),
    /// Each element copies the one before, but for about one in so many.
    Runs(usize),
    Patchwork(Patchwork),
    Columns(Columns),
}

impl Leaning {
    /// Plans a list of `len` elements. One that lies inside a copy needs no plan of its own.
    pub(super) fn repetition(&mut self, len: usize, tape: &Tape) -> Option<Repetition> {
        if !(self.repeats || self.is_structured) || len == 0 || !self.copying.is_empty() {
            return None;
        } else if self.is_structured {
            let patchwork = Patchwork::new(&mut self.random, len, tape).map(Pattern::Patchwork);
            let columns = || Columns::new(&mut self.random, len).map(Pattern::Columns);
            let (pattern, spoiled) = (patchwork.or_else(columns)?, None);
            return Some(Repetition { pattern, spoiled });
        }
        let random = &mut self.random;
        let lists = tape.lists.len();
        let mut copies = 0..len;
        let pattern = if lists > 0 && !random.one_in(4) {
            let list = match random.one_in(3) {
                true => random.below(lists),
                false => lists - 1,
            };
            let source = tape.lists[list].len();
            let most = len.min(source);
            let count = match random.one_in(4) {
                true => random.below(most + 1),
                false => most,
            };
            let (from, start) = (place(random, source - count), place(random, len - count));
            copies = start..start + count;
            let at = copies.clone();
            Pattern::Earlier { list, from, at }
        } else {
            match random.below(6) {
                0..=1 => Pattern::Periodic(1),
                2 => Pattern::Periodic(random.pick(&[2, 2, 3, 4, 8, 16])),
                3 => Pattern::Runs(random.pick(&[2, 4, 16, len])),
                _ => return None,
            }
        };
        let spoiled = (!copies.is_empty() && random.one_in(2))
            .then(|| copies.start + place(random, copies.len() - 1));
        Some(Repetition { pattern, spoiled })
    }

    /// Prepares for the next element of a list. `bounds` ends with where that element begins.
    pub(super) fn begin_element(
        &mut self,
        repetition: &mut Repetition,
        bounds: &[usize],
        tape: &Tape,
    ) {
        let index = bounds.len() - 1;
        self.copying = match &mut repetition.pattern {
            Pattern::Earlier { list, from, at } if at.contains(&index) => {
                let source = *from + index - at.start;
                tape.lists[*list].choices(source..source + 1)
            }
            Pattern::Periodic(period) if index >= *period => {
                bounds[index % *period]..bounds[index % *period + 1]
            }
            Pattern::Runs(length) if index > 0 && !self.random.one_in(*length) => {
                bounds[index - 1]..bounds[index]
            }
            Pattern::Patchwork(patchwork) => patchwork.next(&mut self.random, bounds, tape),
            Pattern::Columns(columns) => {
                self.columns = Some(columns.at(index));
                0..0
            }
            _ => 0..0,
        };
        self.spoil = repetition.spoiled == Some(index);
        if self.spoil && self.random.one_in(2) {
            self.copying = 0..0;
        }
    }
}
