//! Everything that touches proptest.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rand::Rng;

use super::Value;
use super::native::{Native, Shrinking};
use crate::draw::derive_seed;

fn rng(seed: u64) -> TestRng {
    let bytes = u128::from(derive_seed(seed, 1)) << 64 | u128::from(derive_seed(seed, 2));
    // ChaCha, the default, is many times slower in a debug build.
    TestRng::from_seed(RngAlgorithm::XorShift, &bytes.to_le_bytes())
}

/// Random words from proptest's generator.
pub(super) fn words(seed: u64) -> Box<dyn FnMut() -> u64> {
    let mut rng = rng(seed);
    Box::new(move || rng.next_u64())
}

pub(super) fn native<S>(strategy: impl Fn(usize) -> S + 'static) -> Native
where
    S: Strategy + 'static,
{
    let start = move |seed, size| -> Box<dyn Shrinking> {
        // Proptest's defaults for all that a strategy reads, which `PROPTEST_*` would change.
        let config = Config {
            cases: 256,
            max_local_rejects: 65_536,
            max_flat_map_regens: 1_000_000,
            failure_persistence: None,
            ..Config::default()
        };
        match strategy(size).new_tree(&mut TestRunner::new_with_rng(config, rng(seed))) {
            Ok(tree) => Box::new(Tree(tree)),
            Err(reason) => panic!("the strategy gave no value: {reason}"),
        }
    };
    Native::new("proptest", usize::MAX, Box::new(start))
}

struct Tree<T>(T);

impl<T: ValueTree<Value: 'static>> Shrinking for Tree<T> {
    fn current(&self) -> Value {
        Value::new(self.0.current())
    }

    fn descend(&mut self) -> bool {
        self.0.simplify()
    }

    fn advance(&mut self) -> bool {
        self.0.complicate()
    }
}
