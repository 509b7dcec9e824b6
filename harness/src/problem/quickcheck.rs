//! Everything that touches quickcheck.

use std::fmt::Debug;

use quickcheck::{Arbitrary, Gen};

use super::Value;
use super::native::{Native, Shrinking};

/// Quickcheck's own default. It applies the size at every level of a nested type, so a larger one
/// soon exhausts memory.
const LARGEST: usize = 100;

/// Random words from quickcheck's generator, which makes one in ten an extreme.
pub(super) fn words(seed: u64) -> Box<dyn FnMut() -> u64> {
    let mut generator = Gen::from_size_and_seed(LARGEST, seed);
    Box::new(move || u64::arbitrary(&mut generator))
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
