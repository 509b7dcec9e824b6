use bakeoff::Problem;
use proptest::{collection::vec, prelude::any};

pub fn maximum() -> Problem<Vec<i32>, Option<i32>> {
    Problem::new("maximum")
        .from_strategy("strategy", |n| vec(any::<i32>(), n))
        .from_quickcheck("arbitrary")
        .sizes([16, 256])
        .reference("max", |v| v.iter().copied().max())
        .contender("reduce", |v| v.iter().copied().reduce(i32::max))
}

bakeoff::tests!(maximum);
