//! Which random cases a shape gets. It depends on the seed and the generator, never on the clock.
//!
//! Each power-of-two band of sizes gets the same total size, and includes its ends, the size just
//! above its power of two, and the sizes that are measured. Cases take turns between proptest's
//! random words and words like quickcheck's, of which one in ten is an extreme. The few in mixed
//! and falling order catch a buffer left over from a longer input.

use std::iter::successors;
use std::ops::RangeInclusive;
use std::time::Duration;

use protocol::{Case, Description, Placement, Random, Recipe, Source, Tally, derive_seed, text};

/// Inputs up to this size are cheap enough to make several times over.
pub(crate) const CHEAP_SIZE: usize = 256;

/// A case costs about as much as this many elements, however small it is.
const OVERHEAD: usize = 32;

/// A shape that draws more than this for each unit of size gets fewer cases.
const USUAL_DRAWS: f64 = 4.0;

/// A shape that draws this much for each unit of size grows faster than its size does.
const SUPERLINEAR_DRAWS: f64 = 64.0;

/// Such a shape is left off when one case would take more draws than this.
const MOST_DRAWS: f64 = 2e6;

/// The share of cases that come in no order of size, on top of the rest.
const MIXED_SHARE: f64 = 0.03;

/// One case in so many is structured. At these sizes, where radix sorts take over from simpler ones,
/// there are half as many cases again, and every other one is.
const STRUCTURED_ONE_IN: usize = 5;
const HUNDREDS: RangeInclusive<usize> = 128..=1_023;

/// Each size of a leap is this many times the last, which no buffer that only doubles keeps up with.
const LEAP: usize = 24;

/// The share of cases that start from a new scratch state, on top of the rest, and their largest size.
const HISTORY_SHARE: f64 = 0.02;
const LARGEST_IN_A_HISTORY: usize = 512;

/// Where in their ranges all the values of a large input lie, besides at the top: the bottom, and the two
/// sides of the middle, which for a signed type are -1 and 0.
const CONSTANTS: [u64; 3] = [0, u64::MAX / 2, u64::MAX / 2 + 1];

/// The bands are 0, 1, 2 to 3, 4 to 7 and so on.
const BANDS: u32 = usize::BITS + 1;

pub(super) struct Plan {
    pub shape: usize,
    /// The cases that the shape has coming.
    pub cases: f64,
    /// The sizes that are still worth random cases.
    pub sizes: RangeInclusive<usize>,
    /// The smallest size of all.
    pub smallest: usize,
    /// The sum of the weights of all of its bands.
    total_weight: f64,
    declared: Vec<usize>,
    seed: u64,
    is_native: bool,
    /// For each unit of size, in the last band.
    draws: f64,
    /// By contender, the mean time of a call in the last cases that it took.
    pub calls: Vec<Duration>,
}

/// A plan for each of `shapes` that is not a fixed input. Together they have about `cases` cases.
pub(super) fn plans(problem: &Description, shapes: &[usize], seed: u64, cases: u64) -> Vec<Plan> {
    // The libraries' own generators are slower, and do not lean.
    let share = |shape: usize| match problem.shapes[shape].source {
        Source::Drawn | Source::Seeded => 1.0,
        Source::Native { .. } => 0.25,
        Source::Fixed { .. } | Source::File(_) => 0.0,
    };
    let shares: f64 = shapes.iter().map(|&shape| share(shape)).sum();
    let plan = |&index: &usize| {
        let shape = &problem.shapes[index];
        let sizes = problem.checked_sizes(shape);
        Plan {
            shape: index,
            cases: cases as f64 * share(index) / shares,
            total_weight: (0..BANDS)
                .filter_map(|band| within(band, &sizes))
                .map(|sizes| weight(&sizes))
                .sum(),
            smallest: *sizes.start(),
            sizes,
            declared: problem.sizes(),
            // By name, so that adding a shape leaves the others' inputs alone.
            seed: derive_seed(seed, text::hash(&shape.name)),
            is_native: matches!(shape.source, Source::Native { .. }),
            draws: 0.0,
            calls: vec![Duration::ZERO; problem.contenders.len()],
        }
    };
    shapes
        .iter()
        .filter(|&&shape| share(shape) > 0.0)
        .map(plan)
        .collect()
}

/// What a case of this size costs, in smallest cases.
pub(super) fn cost(size: usize) -> usize {
    1 + size / OVERHEAD
}

impl Plan {
    /// How many bands it takes to reach its largest size.
    pub fn bands(&self) -> u32 {
        BANDS - self.sizes.end().leading_zeros()
    }

    /// The cases of one band, smallest first.
    pub fn band(&self, band: u32) -> Vec<Case> {
        let Some(sizes) = within(band, &self.sizes) else {
            return Vec::new();
        };
        let (lo, hi) = (*sizes.start(), *sizes.end());
        // Code changes its ways at powers of two, and the measured sizes matter most.
        let mut pinned = vec![lo, lo.saturating_add(1), hi];
        pinned.extend(&self.declared);
        pinned.retain(|size| sizes.contains(size));
        pinned.sort();
        pinned.dedup();

        let count = self.cases * weight(&sizes) / self.total_weight / self.heaviness();
        let count = count
            * if HUNDREDS.contains(&lo) && !self.is_native {
                1.5
            } else {
                1.0
            };
        let seed = derive_seed(self.seed, band.into());
        let mut random = Random::new(seed);
        let size = |index: usize| match pinned.get(index) {
            Some(&size) => size,
            None if random.one_in(4) => random.pick(&pinned),
            None => lo + random.below(hi - lo + 1),
        };
        let mut sizes: Vec<_> = (0..pinned.len().max(count.round() as usize))
            .map(size)
            .collect();
        // There may be millions, nearly all equal.
        sizes.sort_unstable();
        self.cases_of(sizes, seed)
    }

    /// Cases whose sizes fall, first among the small sizes and then from the largest down. A
    /// contender that keeps a buffer between calls goes wrong only on a short input after a long one.
    pub fn descents(&self) -> [Vec<Case>; 2] {
        let sizes = self.smallest..=*self.sizes.end();
        if sizes.start() >= sizes.end() {
            return Default::default();
        }
        let seeds = [BANDS, BANDS + 1].map(|salt| derive_seed(self.seed, salt.into()));
        let mut random = Random::new(seeds[0]);
        let spread = (sizes.end() - sizes.start()).min(2 * OVERHEAD) + 1;
        let count = self.cases * MIXED_SHARE / cost(self.smallest) as f64 / self.heaviness();
        let mixed = (0..count as usize)
            .map(|_| self.smallest + random.below(spread))
            .collect();
        let bands = (0..BANDS).rev().filter_map(|band| within(band, &sizes));
        let falling = bands
            .map(|band| band.start() + random.below(band.end() - band.start() + 1))
            .collect();
        [
            self.cases_of(mixed, seeds[0]),
            self.cases_of(falling, seeds[1]),
        ]
    }

    /// The sizes from its own up to `largest`, each about twice the last. All but that one are odd.
    pub fn ladder(&self, largest: usize) -> Vec<usize> {
        let mut random = Random::new(derive_seed(self.seed, (BANDS + 2).into()));
        let halves = successors(Some(largest / 2), |it| Some(it / 2));
        let halves = halves.take_while(|it| it - it / 8 > *self.sizes.end());
        let mut sizes = Vec::from_iter(halves.map(|it| (it - random.below(it / 8 + 1)) | 7));
        sizes.reverse();
        sizes.push(largest);
        sizes.retain(|&it| *self.sizes.end() < it && it <= largest);
        sizes
    }

    /// Two cases for a large size: one whose length is no round number, and one with the highest values.
    pub fn large(&self, size: usize) -> Vec<Case> {
        let odd = ((size - 1) | 1).max(self.smallest);
        vec![self.even(odd, 0), self.constant(size, u64::MAX)]
    }

    /// For a new process: an input of the `largest` size, and more whose values are all equal.
    pub fn large_first(&self, largest: usize) -> Vec<Case> {
        let places = CONSTANTS.into_iter().chain([derive_seed(self.seed, 0)]);
        // The ladder has had the highest, if there was one.
        let places = places.chain((largest <= *self.sizes.end()).then_some(u64::MAX));
        let constant = places
            .filter(|_| !self.is_native)
            .map(|it| self.constant(largest, it));
        [self.even(largest, 1)]
            .into_iter()
            .chain(constant)
            .collect()
    }

    /// For another: sizes that rise steeply, for a buffer that takes its first length from an input.
    pub fn leaps(&self, largest: usize) -> Vec<Case> {
        let next = |&it: &usize| (it < largest).then(|| it.saturating_mul(LEAP).min(largest));
        let sizes = successors(Some(self.smallest.max(1)), next);
        sizes.map(|it| self.even(it, 2)).collect()
    }

    /// Cases that each come after up to three others, all of any small size.
    pub fn histories(&self) -> Vec<Case> {
        let seed = derive_seed(self.seed, (BANDS + 3).into());
        let spread = self
            .sizes
            .end()
            .saturating_sub(self.smallest)
            .min(LARGEST_IN_A_HISTORY);
        let mut random = Random::new(seed);
        let count = self.cases * HISTORY_SHARE / cost(self.smallest) as f64 / self.heaviness();
        let size = |_| self.smallest + (random.below(spread + 1) >> random.below(8));
        let cases = self.cases_of((0..4 * count.ceil() as usize).map(size).collect(), seed);
        let history = |four: &[Case]| four[0].after(four[1..=1 + random.below(3)].to_vec());
        cases.chunks(4).map(history).collect()
    }

    /// A case of evenly spread values.
    fn even(&self, size: usize, salt: u64) -> Case {
        let seed = derive_seed(derive_seed(self.seed, size as u64), salt);
        self.placed(size, seed, Recipe::Uniform(seed))
    }

    fn constant(&self, size: usize, place: u64) -> Case {
        self.placed(size, derive_seed(self.seed, place), Recipe::Constant(place))
    }

    fn placed(&self, size: usize, seed: u64, recipe: Recipe) -> Case {
        let recipe = match self.is_native {
            true => Recipe::Native(seed, Vec::new()),
            false => recipe,
        };
        Case {
            placement: Placement::of(derive_seed(seed, 0)),
            ..Case::new(self.shape, size, recipe)
        }
    }

    /// How many times the usual work its cases are.
    fn heaviness(&self) -> f64 {
        (self.draws / USUAL_DRAWS).max(1.0)
    }

    fn cases_of(&self, sizes: Vec<usize>, seed: u64) -> Vec<Case> {
        let case = |(index, size): (usize, usize)| {
            let seed = derive_seed(seed, index as u64);
            let is_structured = match HUNDREDS.contains(&size) {
                true => index % 4 >= 2,
                false => (index + 1) % STRUCTURED_ONE_IN == 0,
            };
            let recipe = match index % 2 {
                _ if is_structured => Recipe::Structured(seed),
                0 => Recipe::Proptest(seed),
                _ => Recipe::Quickcheck(seed),
            };
            self.placed(size, seed, recipe)
        };
        sizes.into_iter().enumerate().map(case).collect()
    }

    /// Takes note of how many draws a band's cases made.
    pub fn record(&mut self, cases: &[Case], draws: usize) {
        let total: f64 = cases
            .iter()
            .map(|case| case.size.max(OVERHEAD) as f64)
            .sum();
        self.draws = draws as f64 / total;
    }

    /// Takes note of how long each contender's calls took.
    pub fn record_calls(&mut self, tallies: &[Tally]) {
        for (call, tally) in self.calls.iter_mut().zip(tallies) {
            *call = (tally
                .took
                .checked_div((tally.compared + tally.alone) as u32))
            .unwrap_or(*call);
        }
    }

    /// Whether the inputs of a band would be too large to generate, as a matrix's soon are.
    pub fn outgrows(&self, band: u32) -> bool {
        let largest = within(band, &self.sizes).map_or(0, |sizes| *sizes.end());
        self.draws > SUPERLINEAR_DRAWS && 2.0 * self.draws * largest as f64 > MOST_DRAWS
    }
}

/// The part of a band that lies within `sizes`.
pub(super) fn within(band: u32, sizes: &RangeInclusive<usize>) -> Option<RangeInclusive<usize>> {
    let hi = usize::MAX.checked_shr(usize::BITS - band).unwrap_or(0);
    let lo = hi - hi / 2;
    Some(lo.max(*sizes.start())..=hi.min(*sizes.end())).filter(|sizes| !sizes.is_empty())
}

/// Gives every band the same total size.
fn weight(sizes: &RangeInclusive<usize>) -> f64 {
    1.0 / sizes.start().midpoint(*sizes.end()).max(OVERHEAD) as f64
}

#[cfg(test)]
mod tests {
    use worker::Problem;

    use super::*;

    #[test]
    fn a_shape_draws_on_both_sources_of_words() {
        let problem = Problem::<u8, u8>::new("p").shape("any", |d, _| d.any());
        let cases = plans(worker::AnyProblem::about(&problem), &[0], 1, 100)[0].band(1);
        assert!(matches!(cases[0].recipe, Recipe::Proptest(_)));
        assert!(matches!(cases[1].recipe, Recipe::Quickcheck(_)));
    }
}
