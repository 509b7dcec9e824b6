//! The record of a generator's choices.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Every choice that made one input, and the structure that the generator gave them.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Tape {
    pub choices: Vec<Choice>,
    /// In the order they ended, so an inner list comes before the list that holds it.
    pub lists: Vec<List>,
    pub groups: Vec<Range<usize>>,
    /// The choices that are places in an alphabet, each run of them with its alphabet.
    pub alphabets: Vec<(Range<usize>, Vec<char>)>,
}

impl Tape {
    pub fn values(&self) -> Vec<i128> {
        self.choices.iter().map(|choice| choice.value).collect()
    }

    /// Puts `other` in the place of the choices from `start` on, which no list or group straddles.
    pub fn replace_from(&mut self, start: usize, other: Self) {
        self.choices.truncate(start);
        while (self.lists.last()).is_some_and(|it| it.whole().start >= start) {
            self.lists.pop();
        }
        while self.groups.last().is_some_and(|it| it.start >= start) {
            self.groups.pop();
        }
        self.choices.extend(other.choices);
        for mut list in other.lists {
            (list.bounds.iter_mut().chain(&mut list.length)).for_each(|place| *place += start);
            self.lists.push(list);
        }
        (self.groups).extend(
            other
                .groups
                .iter()
                .map(|it| it.start + start..it.end + start),
        );
    }
}

/// One choice. It holds the value itself, not the random bits behind it, so that it keeps its
/// meaning when the choices around it are edited.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Choice {
    pub value: i128,
    pub domain: Domain,
}

/// The values that a choice could take: `lo..=hi`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Domain {
    pub lo: i128,
    pub hi: i128,
    pub kind: Kind,
}

/// What a choice's number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// An integer of a type that is this many bytes wide.
    Int(u8),
    /// A Unicode code point.
    Char,
    /// A float, by its place in the total order.
    Float(Precision),
}

impl Domain {
    pub fn indices(lo: usize, hi: usize) -> Self {
        Self {
            lo: lo as i128,
            hi: hi as i128,
            kind: Kind::Int(8),
        }
    }

    /// The number of values, less one.
    pub fn span(&self) -> u128 {
        self.hi.abs_diff(self.lo)
    }

    #[inline]
    pub fn contains(&self, value: i128) -> bool {
        self.lo <= value && value <= self.hi
    }

    #[inline]
    pub fn clamp(&self, value: i128) -> i128 {
        value.clamp(self.lo, self.hi)
    }

    /// The value that shrinking aims for: the nearest to zero, or to `a`.
    pub fn simplest(&self) -> i128 {
        let aim = if self.kind == Kind::Char { b'a' } else { 0 };
        self.clamp(aim.into())
    }

    /// Folds any number into the domain.
    pub fn wrap(&self, raw: u128) -> i128 {
        let offset = self.span().checked_add(1).map_or(raw, |count| raw % count);
        self.lo.wrapping_add_unsigned(offset)
    }
}

/// The elements of one `vec`, `string`, `distinct` or `shuffle`.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct List {
    /// The choice that holds its length, if the list drew one itself.
    pub length: Option<usize>,
    /// Where each element's choices begin, then where the last one's end.
    pub bounds: Vec<usize>,
}

#[expect(clippy::len_without_is_empty, reason = "nobody asks that")]
impl List {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The choices of a run of elements.
    pub fn choices(&self, elements: Range<usize>) -> Range<usize> {
        self.bounds[elements.start]..self.bounds[elements.end]
    }

    /// The choices of each element.
    pub fn elements(&self) -> impl Iterator<Item = Range<usize>> {
        self.bounds.windows(2).map(|ends| ends[0]..ends[1])
    }

    /// All of its choices, the length included.
    pub fn whole(&self) -> Range<usize> {
        self.length.unwrap_or(self.bounds[0])..self.bounds[self.len()]
    }
}

/// A float type. A float is stored as its place in the total order, with 0.0 at 0 and -0.0 at -1,
/// so that a range of floats is a range of integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Precision {
    Single,
    Double,
}

impl Precision {
    pub fn encode(self, float: f64) -> i128 {
        let magnitude = match self {
            Self::Single => i128::from((float as f32).abs().to_bits()),
            Self::Double => i128::from(float.abs().to_bits()),
        };
        if float.is_sign_negative() {
            !magnitude
        } else {
            magnitude
        }
    }

    pub fn decode(self, place: i128) -> f64 {
        let magnitude = if place < 0 { !place } else { place };
        let float = match self {
            Self::Single => f64::from(f32::from_bits(magnitude as u32)),
            Self::Double => f64::from_bits(magnitude as u64),
        };
        if place < 0 { -float } else { float }
    }

    /// The place of the largest finite float.
    pub fn largest(self) -> i128 {
        self.encode(f64::INFINITY) - 1
    }

    /// Every float, NaNs included.
    pub fn everything(self) -> Domain {
        let hi: i128 = match self {
            Self::Single => i32::MAX.into(),
            Self::Double => i64::MAX.into(),
        };
        Domain {
            lo: !hi,
            hi,
            kind: Kind::Float(self),
        }
    }
}
