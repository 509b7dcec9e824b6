//! Inputs from a property-testing library, which also shrinks them.

use std::cell::RefCell;

use super::Value;

/// A library's walk through ever simpler values.
pub(super) trait Shrinking {
    fn current(&self) -> Value;
    /// The current value failed: moves to the first simpler one, if there is any.
    fn descend(&mut self) -> bool;
    /// The current value passed: moves to the next one to try in its place, if there is any.
    fn advance(&mut self) -> bool;
}

type Start = Box<dyn Fn(u64, usize) -> Box<dyn Shrinking>>;

/// A proptest `Strategy` or a quickcheck `Arbitrary`.
pub(crate) struct Native {
    start: Start,
    /// Shrinking asks for one step more each time, so the last walk is kept and carried on.
    last: RefCell<Option<Walk>>,
}

struct Walk {
    origin: (u64, usize),
    path: Vec<u32>,
    shrinking: Box<dyn Shrinking>,
}

impl Native {
    #[cfg_attr(
        not(any(feature = "proptest", feature = "quickcheck")),
        expect(dead_code, reason = "only those make one")
    )]
    pub(super) fn new(start: Start) -> Self {
        Self {
            start,
            last: RefCell::new(None),
        }
    }

    /// The value at the end of `path`, if the library's walk goes that far. Each step of the path
    /// descends once, then advances that many times.
    pub(super) fn value(&self, seed: u64, size: usize, path: &[u32]) -> Option<Value> {
        let origin = (seed, size);
        let mut walk = match self.last.take() {
            Some(walk) if walk.origin == origin && leads_to(&walk.path, path) => walk,
            _ => Walk {
                origin,
                path: Vec::new(),
                shrinking: (self.start)(seed, size),
            },
        };
        while walk.path != path {
            let depth = walk.path.len();
            match walk.path.last_mut() {
                Some(step) if *step < path[depth - 1] => {
                    *step += 1;
                    walk.shrinking.advance().then_some(())?;
                }
                _ => {
                    walk.path.push(0);
                    walk.shrinking.descend().then_some(())?;
                }
            }
        }
        let value = walk.shrinking.current();
        self.last.replace((!path.is_empty()).then_some(walk));
        Some(value)
    }
}

fn leads_to(walked: &[u32], path: &[u32]) -> bool {
    walked.split_last().is_none_or(|(last, before)| {
        path.starts_with(before) && path.get(before.len()).is_some_and(|step| last <= step)
    })
}
