//! Lists that are pieced together from earlier lists: a text in which drawn patterns overlap, or a
//! pattern that begins as another begins or ends.

use std::ops::Range;

use protocol::{List, Random, Tape};

/// The pieces come from so many of the latest lists, and from the first.
const SOURCES: usize = 16;

/// Two pieces share at most so many elements.
const LONGEST_OVERLAP: usize = 32;

pub(super) struct Patchwork {
    /// The indices of the lists that it takes from.
    sources: Vec<usize>,
    len: usize,
    /// The list that it is copying, and the elements of that still to come.
    list: usize,
    piece: Range<usize>,
    /// How many elements of its own come first.
    gap: usize,
}

impl Patchwork {
    /// There is none without an earlier list, and now and then so that there is something new to copy.
    pub fn new(random: &mut Random, len: usize, tape: &Tape) -> Option<Self> {
        let lists = &tape.lists;
        let latest = lists.len().saturating_sub(SOURCES).max(1)..lists.len();
        let is_innermost = |&it: &usize| {
            lists[it].len() > 0 && (it == 0 || lists[it - 1].whole().end <= lists[it].whole().start)
        };
        let all = (0..lists.len().min(1)).chain(latest);
        let sources = Vec::from_iter(all.filter(is_innermost));
        (!sources.is_empty() && !random.one_in(4)).then_some(Self {
            sources,
            len,
            list: 0,
            piece: 0..0,
            gap: 0,
        })
    }

    /// The choices that the next element copies. `bounds` ends with where that element begins.
    pub fn next(&mut self, random: &mut Random, bounds: &[usize], tape: &Tape) -> Range<usize> {
        if self.gap == 0 && self.piece.is_empty() {
            self.choose_piece(random, bounds, tape);
        }
        if self.gap > 0 {
            self.gap -= 1;
            return 0..0;
        }
        (self.piece.next()).map_or(0..0, |it| tape.lists[self.list].choices(it..it + 1))
    }

    fn choose_piece(&mut self, random: &mut Random, bounds: &[usize], tape: &Tape) {
        self.list = random.pick(&self.sources);
        let (source, left) = (&tape.lists[self.list], self.len + 1 - bounds.len());
        let (whole, part) = (source.len(), 1 + random.below(source.len().min(left)));
        self.piece = match random.below(8) {
            0 => 0..part,
            1..=2 => whole - part..whole,
            3 if whole > left => {
                let start = random.below(whole - part + 1);
                start..start + part
            }
            3 => 0..whole,
            _ => {
                // Any list that goes on from the end of this one will do.
                let first = random.below(self.sources.len());
                let all = self.sources[first..].iter().chain(&self.sources[..first]);
                let mut overlaps = all.map(|&it| (it, overlap(bounds, &tape.lists[it], tape)));
                let (list, shared) = (overlaps.find(|it| it.1 > 0)).unwrap_or((self.list, 0));
                self.list = list;
                if shared > 0 {
                    self.piece = shared..tape.lists[list].len();
                    return;
                }
                0..whole
            }
        };
        self.gap = match random.below(8) {
            0 => 1 + random.below(3),
            // The piece ends with the list.
            1 if left <= 4 * self.piece.len() + 8 => left.saturating_sub(self.piece.len()),
            _ => 0,
        };
    }
}

/// The most elements with which `source` begins and the list with these `bounds` ends, short of all.
fn overlap(bounds: &[usize], source: &List, tape: &Tape) -> usize {
    let drawn = bounds.len() - 1;
    let values = |choices: Range<usize>| tape.choices[choices].iter().map(|it| it.value);
    let is_shared = |&count: &usize| {
        values(bounds[drawn - count]..bounds[drawn]).eq(values(source.choices(0..count)))
    };
    let most = drawn.min(source.len() - 1).min(LONGEST_OVERLAP);
    (1..=most).rfind(is_shared).unwrap_or(0)
}
