//! Everything that touches quickcheck.

use std::fmt::Debug;

use protocol::{Shape, Source};
use quickcheck::{Arbitrary, Gen};

use super::native::{Native, Shrinking};
use super::{Generator, Problem, Value};

/// Quickcheck's own default. It applies the size at every level of a nested type, so a larger one
/// soon exhausts memory.
const LARGEST: usize = 100;

impl<I: Debug + 'static, O: Debug + 'static> Problem<I, O> {
    /// Adds the inputs of `I`'s `Arbitrary` of quickcheck 1, checked up to quickcheck's usual size
    /// of 100. Quickcheck shrinks them. They are measured only if the problem has no
    /// [`shape`](Self::shape).
    ///
    /// Its generator differs between 32-bit and 64-bit platforms. It shrinks a `HashMap` or a
    /// `HashSet` in the order of its entries, which differs every time, so such an input is often
    /// shown unshrunk, and is saved as it was generated.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("zeros")
    ///     .from_quickcheck("arbitrary");
    /// ```
    pub fn from_quickcheck(self, name: impl Into<String>) -> Self
    where
        I: Arbitrary,
    {
        let source = Source::Native {
            library: "quickcheck".into(),
            largest: LARGEST,
        };
        self.add_shape(
            Shape::new(name.into(), false, source),
            Generator::Native(native::<I>()),
        )
    }
}

fn native<T: Arbitrary + Debug>() -> Native {
    let start = |seed, size: usize| -> Box<dyn Shrinking> {
        // Quickcheck's collections panic at size 0.
        let current = T::arbitrary(&mut Gen::from_size_and_seed(size.max(1), seed));
        Box::new(Candidates {
            current,
            siblings: quickcheck::empty_shrinker(),
        })
    };
    Native::new(Box::new(start))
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
