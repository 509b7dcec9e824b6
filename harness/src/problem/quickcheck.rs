//! Everything that touches quickcheck.

use std::fmt::Debug;

use quickcheck::{Arbitrary, Gen};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::Value;
use super::native::{Native, Shrinking};

/// Quickcheck's own default. It applies the size at every level of a nested type, so a larger one
/// soon exhausts memory.
const LARGEST: usize = 100;

/// The words that quickcheck 1.1 makes on a 64-bit platform, of which one in ten is an extreme. Its
/// own `Gen` has another stream on a 32-bit one.
pub(super) fn words(seed: u64) -> Box<dyn FnMut() -> u64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    Box::new(move || match rng.random_range(0..10) {
        0 => [0, 1, u64::MAX][rng.random_range(0..3_u32) as usize],
        _ => rng.random(),
    })
}

pub(super) fn native<T: Arbitrary + Debug>() -> Native {
    let start = |seed, size: usize| -> Box<dyn Shrinking> {
        // Quickcheck's collections panic at size 0.
        let current = T::arbitrary(&mut Gen::from_size_and_seed(size.max(1), seed));
        Box::new(Candidates {
            current,
            siblings: quickcheck::empty_shrinker(),
        })
    };
    Native::new("quickcheck", LARGEST, Box::new(start))
}

struct Candidates<T> {
    current: T,
    siblings: Box<dyn Iterator<Item = T>>,
}

impl<T: Arbitrary + Debug> Shrinking for Candidates<T> {
    fn current(&self) -> Value {
        Value::new(self.current.clone())
    }

    fn descend(&mut self) -> bool {
        self.siblings = self.current.shrink();
        self.advance()
    }

    fn advance(&mut self) -> bool {
        self.siblings
            .next()
            .map(|next| self.current = next)
            .is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Replay lines hold seeds of this stream, so it can never change.
    #[test]
    fn the_words_are_those_of_release_0_1_0() {
        let words = std::iter::repeat_with(words(7)).take(10_000);
        let digest = words.fold(0, crate::draw::derive_seed);
        assert_eq!(digest, 13_229_542_906_667_926_490);
    }
}
