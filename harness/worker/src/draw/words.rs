//! The random words of proptest and of quickcheck, made without them.
//!
//! So a seed gives the same cases whichever features are on. Replay lines hold such seeds, and so
//! neither stream can ever change.

use protocol::derive_seed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use rand_xorshift::XorShiftRng;

pub(crate) fn xorshift_seed(seed: u64) -> [u8; 16] {
    (u128::from(derive_seed(seed, 1)) << 64 | u128::from(derive_seed(seed, 2))).to_le_bytes()
}

pub(crate) fn of_proptest(seed: u64) -> Box<dyn FnMut() -> u64> {
    let mut rng = XorShiftRng::from_seed(xorshift_seed(seed));
    Box::new(move || rng.next_u64())
}

/// Those that quickcheck 1.1 makes on a 64-bit platform, of which one in ten is an extreme.
pub(crate) fn of_quickcheck(seed: u64) -> Box<dyn FnMut() -> u64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    Box::new(move || match rng.random_range(0..10) {
        0 => [0, 1, u64::MAX][rng.random_range(0..3_u32) as usize],
        _ => rng.random(),
    })
}

#[cfg(test)]
mod tests {
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;

    #[test]
    fn the_words_are_those_of_release_0_1_0() {
        let digest = |words: &mut dyn FnMut() -> u64| {
            let words = std::iter::repeat_with(words).take(10_000);
            words.fold(0, derive_seed)
        };
        assert_eq!(digest(&mut of_quickcheck(7)), 13_229_542_906_667_926_490);
        let mut proptests = TestRng::from_seed(RngAlgorithm::XorShift, &xorshift_seed(7));
        assert_eq!(
            digest(&mut of_proptest(7)),
            digest(&mut || proptests.next_u64())
        );
    }
}
