//! The pool of inputs that a point is measured on. One repeated input would be learnt by the
//! branch predictor.

use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hasher};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Blame, allocator, blamed, pacer};
use crate::draw::derive_seed;
use crate::problem::{AnyProblem, Case, Recipe, Source, Value};
use crate::worker::{Beacon, Death, Party};

/// The sizes of a pool's inputs add up to about this. A Zen 5 learns 32,000 random branches.
const TOTAL_SIZE: usize = 262_144;
const MOST_INPUTS: usize = 16_384;
/// A pool far past the cache misleads too, and an input may be far larger than its size suggests.
const MOST_BYTES: usize = 1 << 20;
const LONGEST_GENERATION: Duration = Duration::from_millis(100);

/// A pool, as a recipe that any worker can follow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inputs {
    pub shape: usize,
    pub size: usize,
    seed: u64,
    count: usize,
    /// The places in `0..count` that are left out, in order.
    omitted: Vec<usize>,
}

impl Inputs {
    /// The largest pool for a size. A survey cuts it down.
    pub fn new(shape: usize, size: usize, seed: u64, ignores_size: bool) -> Self {
        let weight = if ignores_size { 1 } else { size.max(1) };
        Self {
            shape,
            size,
            seed,
            count: (TOTAL_SIZE / weight).clamp(2, MOST_INPUTS),
            omitted: Vec::new(),
        }
    }

    /// The same pool, but for the inputs after the first `count`.
    pub fn first(&self, count: usize) -> Self {
        let last = self.places().take(count).last();
        let count = last.map_or(0, |place| place + 1);
        Self {
            count,
            omitted: self.omitted[..self.omitted.partition_point(|&place| place < count)].to_vec(),
            ..*self
        }
    }

    /// Whether some inputs were left out because a contender declines them.
    pub fn is_narrowed(&self) -> bool {
        !self.omitted.is_empty()
    }

    /// The same inputs, for checking.
    pub fn cases(&self) -> Vec<Case> {
        let case = |seed| Case {
            shape: self.shape,
            size: self.size,
            recipe: Recipe::Uniform(seed),
        };
        self.seeds().map(case).collect()
    }

    /// The inputs of the block of calls that a worker died in.
    pub fn suspects(&self, death: &Death) -> Vec<Case> {
        let (first, calls) = pacer::fatal_block(death);
        let cases = self.cases().into_iter().cycle().skip(first % self.len());
        cases.take(calls.clamp(1, self.len())).collect()
    }

    pub(super) fn len(&self) -> usize {
        self.count - self.omitted.len()
    }

    pub(super) fn generate<'a>(
        &'a self,
        problem: &'a AnyProblem,
    ) -> impl Iterator<Item = Value> + 'a {
        let shape = &problem.shapes[self.shape];
        self.seeds().map(|seed| shape.uniform(self.size, seed))
    }

    fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.count).filter(|place| self.omitted.binary_search(place).is_err())
    }

    fn seeds(&self) -> impl Iterator<Item = u64> {
        let seed = |place| derive_seed(self.seed, place as u64);
        self.places().map(seed)
    }
}

/// How many inputs a pool can afford, and who accepts them.
#[derive(Serialize, Deserialize)]
pub(super) struct Survey {
    count: usize,
    /// Each contender, with the places of the inputs that it declines.
    declined: Vec<(usize, Vec<usize>)>,
}

impl Survey {
    pub fn take(
        problem: &AnyProblem,
        inputs: &Inputs,
        contenders: &[usize],
        beacon: &Beacon,
    ) -> Result<Self, Blame> {
        let is_fixed = matches!(problem.shapes[inputs.shape].source, Source::Fixed { .. });
        let mut survey = Self {
            count: 0,
            declined: contenders.iter().map(|&c| (c, Vec::new())).collect(),
        };
        let mut generated = inputs.generate(problem);
        let (start, mut total_bytes) = (Instant::now(), 0);
        while let (Some(input), bytes) =
            blamed(beacon, Party::Generator, || weigh(|| generated.next()))?
        {
            for (contender, places) in &mut survey.declined {
                let accepts = || problem.contenders[*contender].accepts(&input);
                if !blamed(beacon, Party::Condition(*contender), accepts)? {
                    places.push(survey.count);
                }
            }
            survey.count += 1;
            total_bytes += bytes;
            let is_enough = total_bytes >= MOST_BYTES || start.elapsed() > LONGEST_GENERATION;
            let is_huge = bytes > problem.limits.memory_bytes / 4;
            if is_fixed || is_huge || (is_enough && survey.count >= 2) {
                break;
            }
        }
        Ok(survey)
    }

    /// The pool, and the contenders that accept all of it. Times compare only on equal inputs, so
    /// what one declines is left out for all, as long as half of the pool remains.
    pub fn settle(mut self, inputs: &Inputs) -> (Inputs, Vec<usize>) {
        let (mut omitted, mut takers) = (Vec::new(), Vec::new());
        self.declined.sort_by_key(|(_, places)| places.len());
        for (contender, mut places) in self.declined {
            places.extend(&omitted);
            places.sort_unstable();
            places.dedup();
            if places.len() <= self.count / 2 {
                omitted = places;
                takers.push(contender);
            }
        }
        takers.sort_unstable();
        let inputs = Inputs {
            count: self.count,
            omitted,
            ..*inputs
        };
        (inputs, takers)
    }
}

/// Whether a shape makes the same inputs whatever size it is asked for.
pub(super) fn ignores_size(problem: &AnyProblem, shape: usize) -> bool {
    // `Debug` text alone might hide the very part that grows.
    let fingerprint = |size, seed| {
        let recipe = Recipe::Uniform(seed);
        let (generated, bytes) = weigh(|| problem.shapes[shape].generate(size, &recipe));
        generated.map(|(input, tape)| (bytes, tape, Digest::of(&input)))
    };
    let sizes = problem.sizes();
    // The first input may come with something that the generator keeps.
    fingerprint(sizes[0], 0);
    let is_same_at_all_sizes = |seed| {
        let smallest = fingerprint(sizes[0], seed);
        (sizes[1..].iter()).all(|&size| fingerprint(size, seed) == smallest)
    };
    sizes.len() > 1 && (0..8).all(is_same_at_all_sizes)
}

/// A value, and the heap that it holds if that is counted.
fn weigh<T>(make: impl FnOnce() -> T) -> (T, usize) {
    let mut made = None;
    allocator::count(|| made = Some((make(), allocator::held())));
    made.expect("`count` does its work")
}

struct Digest(DefaultHasher);

impl Digest {
    fn of(value: &Value) -> Option<u64> {
        let mut digest = Self(DefaultHasher::new());
        write!(digest, "{value:?}").ok()?;
        Some(digest.0.finish())
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Problem;

    fn digits() -> Problem<u8, u8> {
        Problem::new("digits")
            .shape("scalar", |d, _| d.int(0..10))
            .shape("bounded", |d, n| d.int(0..=n.min(9) as u8))
            .shape("size-only", |_, n| u8::from(n > 100))
            .input("fixed", 1, || 3)
            .sizes([1, 5, 1_000])
            .reference("all", |&n| n)
            .contender_with("few", |c| c.call(|&n| n).accepts(|&n| n == 3))
            .contender_with("most", |c| c.call(|&n| n).accepts(|&n| n != 0))
    }

    fn settled(problem: &AnyProblem, shape: usize) -> (Inputs, Vec<usize>) {
        let inputs = Inputs::new(shape, 1_000, 7, false);
        let survey = Survey::take(problem, &inputs, &[0, 1, 2], &Beacon::private());
        survey.unwrap().settle(&inputs)
    }

    #[test]
    fn a_pool_holds_only_what_all_its_contenders_accept() {
        let problem = digits().erased;
        let (inputs, takers) = settled(&problem, 0);
        assert_eq!(takers, [0, 2]);
        assert!(inputs.is_narrowed());
        let values: Vec<u8> = inputs
            .generate(&problem)
            .map(Value::into_inner::<u8>)
            .collect();
        assert_eq!(values.len(), inputs.len());
        assert!(!values.contains(&0));
        assert_eq!(inputs.first(20).cases(), inputs.cases()[..20]);
        assert_eq!(inputs.first(20).len(), 20);
    }

    #[test]
    fn a_fixed_input_is_loaded_once() {
        let (inputs, takers) = settled(&digits().erased, 3);
        assert_eq!((inputs.len(), takers), (1, vec![0, 1, 2]));
    }

    #[test]
    fn only_a_scalar_shape_ignores_the_size() {
        let problem = digits().erased;
        let found = [0, 1, 2].map(|shape| ignores_size(&problem, shape));
        assert_eq!(found, [true, false, false]);
    }
}
