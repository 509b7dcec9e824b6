//! Everything that touches proptest.

use std::fmt::Debug;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use protocol::{Shape, Source};

use super::native::{Native, Shrinking};
use super::{Generator, Problem, Value};
use crate::draw::words::xorshift_seed;

impl<I: Debug + 'static, O: Debug + 'static> Problem<I, O> {
    /// Adds the inputs of a `Strategy` of proptest 1 for a given size. Proptest shrinks them. They
    /// are measured only if the problem has no [`shape`](Self::shape).
    ///
    /// They do not lean toward awkward values as a [`Draw`](crate::Draw) does. A failure is saved as a seed and
    /// proptest's shrinking steps, so a new version of proptest may change it, which the check
    /// reports as it would a changed shape. `PROPTEST_*` variables do not change an input, except
    /// `PROPTEST_MAX_DEFAULT_SIZE_RANGE` where contenders run without a worker.
    ///
    /// ```
    /// use bakeoff::Problem;
    /// use proptest::{collection::vec, prelude::any};
    ///
    /// fn maximum() -> Problem<Vec<i32>, Option<i32>> {
    ///     Problem::new("maximum")
    ///         .from_strategy("any", |n| vec(any::<i32>(), n))
    ///         .reference("max", |v| v.iter().copied().max())
    ///         .contender("reduce", |v| v.iter().copied().reduce(i32::max))
    /// }
    /// ```
    pub fn from_strategy<S>(
        self,
        name: impl Into<String>,
        strategy: impl Fn(usize) -> S + 'static,
    ) -> Self
    where
        S: Strategy<Value = I> + 'static,
    {
        let source = Source::Native {
            library: "proptest".into(),
            largest: usize::MAX,
        };
        self.add_shape(
            Shape::new(name.into(), false, source),
            Generator::Native(native(strategy)),
        )
    }
}

fn native<S>(strategy: impl Fn(usize) -> S + 'static) -> Native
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
        // ChaCha, the default, is many times slower in a debug build.
        let rng = TestRng::from_seed(RngAlgorithm::XorShift, &xorshift_seed(seed));
        match strategy(size).new_tree(&mut TestRunner::new_with_rng(config, rng)) {
            Ok(tree) => Box::new(Tree(tree)),
            Err(reason) => panic!("the strategy gave no value: {reason}"),
        }
    };
    Native::new(Box::new(start))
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
