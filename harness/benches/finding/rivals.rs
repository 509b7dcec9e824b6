//! Plain proptest and plain quickcheck, with their own generators and as many cases as bakeoff gets.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::Debug;

use bakeoff::internal::DEFAULT_CASES;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use quickcheck::{Gen, QuickCheck};

/// Quickcheck's own default.
const QUICKCHECK_SIZE: usize = 100;

pub fn proptest<I: proptest::arbitrary::Arbitrary>(
    seed: u64,
    holds: impl Fn(&I) -> bool,
) -> Option<String> {
    let config = Config {
        cases: DEFAULT_CASES as u32,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    };
    let test = |input| {
        if holds(&input) {
            Ok(())
        } else {
            Err(TestCaseError::fail(""))
        }
    };
    match TestRunner::new(config).run(&proptest::prelude::any::<I>(), test) {
        Err(TestError::Fail(_, input)) => Some(format!("{input:?}")),
        _ => None,
    }
}

type Property = Box<dyn Fn(&dyn Any) -> bool>;

thread_local! {
    // Quickcheck takes only a function pointer, and keeps its result to itself.
    static PROPERTY: RefCell<Property> = RefCell::new(Box::new(|_| true));
    static LAST_FAILURE: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub fn quickcheck<I: quickcheck::Arbitrary + Debug>(
    seed: u64,
    holds: impl Fn(&I) -> bool + 'static,
) -> Option<String> {
    fn test<I: Debug + 'static>(input: I) -> bool {
        let holds = PROPERTY.with_borrow(|property| property(&input));
        if !holds {
            LAST_FAILURE.set(Some(format!("{input:?}")));
        }
        holds
    }
    PROPERTY.set(Box::new(move |input| {
        input.downcast_ref().is_some_and(&holds)
    }));
    let runner = QuickCheck::new().rng(Gen::from_size_and_seed(QUICKCHECK_SIZE, seed));
    let result = runner
        .tests(DEFAULT_CASES)
        .max_tests(DEFAULT_CASES)
        .quicktest(test::<I> as fn(I) -> bool);
    result.err().and(LAST_FAILURE.take())
}
