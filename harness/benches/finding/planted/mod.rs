//! Bugs of the kinds that fast code has. No generator knows anything of its bug.

mod columns;
mod embedded;
mod floats;
mod lengths;
mod operations;
mod overflow;
mod sameness;
mod text;

use std::fmt::Debug;

use bakeoff::internal::erase;
use bakeoff::{Draw, Drawable, Problem};

use crate::rivals;

/// Looks for a bug with a seed, and gives the shrunk input's text if it finds it.
pub type Search = Box<dyn Fn(u64) -> Option<String> + Sync>;

pub struct Bug {
    pub name: &'static str,
    pub problem: Box<dyn Fn() -> Problem<(), ()> + Sync>,
    /// Plain proptest, then plain quickcheck.
    pub rivals: [Search; 2],
}

pub fn all() -> Vec<Bug> {
    [
        overflow::bugs,
        lengths::bugs,
        sameness::bugs,
        operations::bugs,
        floats::bugs,
        text::bugs,
        embedded::bugs,
        columns::bugs,
    ]
    .into_iter()
    .flat_map(|bugs| bugs())
    .collect()
}

fn bug<I, O>(
    name: &'static str,
    shape: fn(&mut Draw, usize) -> I,
    right: fn(&I) -> O,
    wrong: fn(&I) -> O,
) -> Bug
where
    I: Debug + proptest::arbitrary::Arbitrary + quickcheck::Arbitrary,
    O: Debug + PartialEq + 'static,
{
    let problem = move || {
        erase(
            Problem::new(name)
                .shape("any", shape)
                .reference("right", right)
                .contender("fails", wrong),
        )
    };
    let holds = move |input: &I| right(input) == wrong(input);
    Bug {
        name,
        problem: Box::new(problem),
        rivals: [
            Box::new(move |seed| rivals::proptest(seed, holds)),
            Box::new(move |seed| rivals::quickcheck(seed, holds)),
        ],
    }
}

fn scalar<T: Drawable>(d: &mut Draw, _: usize) -> T {
    d.any()
}

fn list<T: Drawable>(d: &mut Draw, n: usize) -> Vec<T> {
    d.vec(n, Draw::any)
}

fn two_lists<T: Drawable>(d: &mut Draw, n: usize) -> (Vec<T>, Vec<T>) {
    (list(d, n), d.vec(0..=n, Draw::any))
}
