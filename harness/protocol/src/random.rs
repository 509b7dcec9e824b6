//! Seeded randomness, cheap enough for a debug build.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::{Domain, Kind};

pub struct Random(Xoshiro256PlusPlus);

/// The ends of each UTF-8 length, and characters that case, width or whitespace rules treat oddly.
pub const AWKWARD_CHARS: &str = "\0\t\n\r \"\\\u{b}\u{7f}\u{80}\u{85}\u{a0}ßéÿ\u{100}İ\u{301}Σ\u{7ff}\u{800}\
                     \u{2028}中\u{feff}\u{ffff}\u{10000}😀\u{10ffff}";

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..count`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((self.word() as u128 * count as u128) >> 64) as usize
    }

    #[inline]
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    #[inline]
    pub fn uniform(&mut self, domain: Domain) -> i128 {
        uniform(domain, || self.word())
    }

    /// The same for a [narrow](Domain::is_narrow) domain.
    #[inline]
    pub fn narrow(&mut self, domain: Domain) -> i128 {
        scaled(domain, self.word())
    }
}

impl Domain {
    /// Whether it has whole numbers, and so few that one word covers them evenly.
    #[inline]
    pub fn is_narrow(self) -> bool {
        !matches!(self.kind, Kind::Float(_)) && self.span() >> 48 == 0
    }
}

/// A value spread evenly over `domain`, made from random words. Floats are even by value.
#[inline]
pub fn uniform(domain: Domain, mut word: impl FnMut() -> u64) -> i128 {
    if let Kind::Float(precision) = domain.kind {
        // Nothing is even over all floats, and NaNs or subnormals would distort a timing.
        let (lo, hi) = match (precision.decode(domain.lo), precision.decode(domain.hi)) {
            (lo, hi) if lo.is_finite() && hi.is_finite() => (lo, hi),
            _ => (-1.0, 1.0),
        };
        let share = (word() >> 11) as f64 / (1u64 << 53) as f64;
        return domain.clamp(precision.encode(lo * (1.0 - share) + hi * share));
    }
    match domain.is_narrow() {
        true => scaled(domain, word()),
        false => domain.wrap((word() as u128) << 64 | word() as u128),
    }
}

#[inline]
fn scaled(domain: Domain, word: u64) -> i128 {
    domain.lo + ((word as u128 * (domain.span() + 1)) >> 64) as i128
}

/// A seed that depends on every bit of `seed` and `salt`, by SplitMix64's finaliser.
#[inline]
pub fn derive_seed(seed: u64, salt: u64) -> u64 {
    let scramble = |mut x: u64| {
        x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    };
    scramble(scramble(seed.wrapping_add(0x9e37_79b9_7f4a_7c15)).wrapping_add(salt))
}
