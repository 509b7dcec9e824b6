//! Where the strict allocator puts the heap of a case, and what it leaves there.

use serde::{Deserialize, Serialize};

/// No buffer is asked to be aligned to more than this without saying so.
pub const LINE: usize = 64;

/// Large and negative, all ones, true, and large and positive.
const JUNK: [u8; 4] = [0xa5, 0xff, 0x01, 0x7f];

/// The default is the kindest: every buffer starts a cache line, and fresh memory is all zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// How far past the start of a line the first block lies, in units of its alignment.
    pub offset: u8,
    /// How much further each later block lies.
    pub step: u8,
    /// The byte that fills fresh memory.
    pub fresh: u8,
    /// The byte that fills freed memory, unless it is 0.
    pub freed: u8,
    pub guard: Guard,
}

/// The end of a block that touches a page which no code may.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Guard {
    #[default]
    None,
    After,
    Before,
}

impl Placement {
    /// One of them. A quarter have a guard page.
    pub fn of(seed: u64) -> Self {
        let [offset, step, junk, guard, ..] = seed.to_le_bytes();
        Self {
            offset: offset % LINE as u8,
            step: step % 2,
            fresh: JUNK[usize::from(junk) % JUNK.len()],
            freed: JUNK[0],
            guard: match guard % 8 {
                0 => Guard::After,
                1 => Guard::Before,
                _ => Guard::None,
            },
        }
    }

    /// Enough of them to show what any does, with the most telling first.
    pub fn all() -> impl Iterator<Item = Self> {
        let with = |bytes: [u8; 4]| Self::of(u32::from_le_bytes(bytes).into());
        let guarded = [0, 1].map(|guard| with([1, 0, 0, guard]));
        // 27 is odd, so its multiples are all the offsets.
        let shifted =
            (1..=2 * LINE).map(move |it| with([(27 * it) as u8, (it > LINE).into(), it as u8, 2]));
        guarded.into_iter().chain(shifted)
    }
}
