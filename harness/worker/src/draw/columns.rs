//! Lists of integers in which some byte is the same throughout, or is already in order. That is
//! where a radix sort leaves out a pass.

use protocol::{Domain, Kind, Random};

use super::seams::place;

/// A shorter list has such bytes by chance.
const SHORTEST: usize = 8;

#[derive(Clone, Copy)]
enum Column {
    Free,
    Constant(u8),
    Rising,
    Falling,
}

/// What a list does with each byte of its integers.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    /// From the lowest byte up.
    columns: [Column; 16],
    /// If only one byte keeps its column, this picks it, once their number is known.
    only: Option<usize>,
    /// The one element that is left as it is.
    exception: Option<usize>,
    len: usize,
    /// The element that is being drawn.
    index: usize,
}

impl Columns {
    pub fn new(random: &mut Random, len: usize) -> Option<Self> {
        if len < SHORTEST {
            return None;
        }
        let only = (!random.one_in(3)).then(|| random.word() as usize);
        let columns = std::array::from_fn(|_| match random.below(8) {
            _ if only.is_none() && !random.one_in(3) => Column::Free,
            0 => Column::Constant(random.pick(&[0, 0x80, 0xff])),
            1..=3 => Column::Constant(random.word() as u8),
            4..=6 => Column::Rising,
            _ => Column::Falling,
        });
        Some(Self {
            columns,
            only,
            exception: random.one_in(5).then(|| place(random, len - 1)),
            len,
            index: 0,
        })
    }

    pub fn at(&self, index: usize) -> Self {
        Self { index, ..*self }
    }

    /// `value` with those bytes, if the domain has that.
    pub fn imposed_on(&self, value: i128, domain: Domain) -> i128 {
        let (Kind::Int(width), false) = (domain.kind, self.exception == Some(self.index)) else {
            return value;
        };
        let used = (128 - domain.span().leading_zeros() as usize).div_ceil(8);
        let rising = (self.index * 256 / self.len) as u8;
        let mut bytes = value.to_le_bytes();
        for (place, byte) in bytes[..used].iter_mut().enumerate() {
            *byte = match self.columns[place] {
                _ if self.only.is_some_and(|only| only % used != place) => *byte,
                Column::Free => *byte,
                Column::Constant(constant) => constant,
                Column::Rising => rising,
                Column::Falling => !rising,
            };
        }
        let unused = u32::from(domain.lo < 0) * (128 - 8 * u32::from(width));
        let imposed = i128::from_le_bytes(bytes) << unused >> unused;
        if domain.contains(imposed) {
            imposed
        } else {
            value
        }
    }
}
