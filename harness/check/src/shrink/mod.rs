//! Editing a tape into the simplest one that still fails.
//!
//! A pass proposes edits. The generator runs on each, so the input is valid whatever the edit did,
//! and the tape that it records is kept if the failure stays and the tape is simpler.

pub(super) mod bytes;
mod candidate;
mod complexity;
mod delete;
mod floats;
mod lower;
mod pairs;
mod rearrange;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use protocol::Tape;

use candidate::Candidate;

/// After this many edits in a row that shorten nothing, what is left to gain is in the last digits.
const MOST_IDLE_EDITS: usize = 8_000;

/// There is no time or edit left, or the run was interrupted.
pub struct Halt;

/// Runs a size and its choices. If they fail in the way that is wanted, gives the tape they made.
pub type Oracle<'a> = &'a mut dyn FnMut(usize, Vec<i128>) -> Result<Option<Tape>, Halt>;

type Pass = Result<(), Halt>;

/// Shrinks a tape that fails at `size`, which stays within `sizes`. It gives the size and the
/// values, and whether it got to the end.
pub fn shrink(
    size: usize,
    sizes: RangeInclusive<usize>,
    tape: Tape,
    oracle: Oracle<'_>,
) -> (usize, Vec<i128>, bool) {
    let mut shrinker = Shrinker {
        best: Candidate::new(size, &sizes, tape),
        sizes,
        oracle,
        tried: HashSet::new(),
        hasher: RandomState::new(),
        gains: 0,
        last_shortened: 0,
    };
    let is_finished = shrinker.run().is_ok();
    let mut values = shrinker.best.values;
    (values.remove(0) as usize, values, is_finished)
}

struct Shrinker<'a> {
    best: Candidate,
    sizes: RangeInclusive<usize>,
    oracle: Oracle<'a>,
    tried: HashSet<u64>,
    hasher: RandomState,
    /// How many edits were kept.
    gains: u64,
    /// How many had been tried when the tape last became shorter.
    last_shortened: usize,
}

impl Shrinker<'_> {
    fn run(&mut self) -> Pass {
        loop {
            let gains = self.gains;
            // Every later pass costs more on a long tape, so take the big cuts first.
            loop {
                let length = self.best.values.len();
                self.delete_runs(delete::Search::Quick)?;
                self.lower(&[candidate::SIZE])?;
                self.hoist_spans()?;
                if self.best.values.len() == length {
                    break;
                }
            }
            self.zero_runs()?;
            self.pile_up_sums()?;
            self.delete_runs(delete::Search::Full)?;
            self.blank_spans()?;
            self.join_lists()?;
            self.lower_equal_values()?;
            self.lower_each()?;
            self.lower_pairs()?;
            self.swap_siblings()?;
            self.transfer_values()?;
            if self.gains == gains {
                self.lower_and_zero_the_rest()?;
                self.lower_unevenly()?;
                self.delete_pairs()?;
                self.delete_windows()?;
            }
            if self.gains == gains {
                return Ok(());
            }
        }
    }

    /// Tries an edited copy of the best values, and says whether it took their place.
    fn attempt(&mut self, mut values: Vec<i128>) -> Result<bool, Halt> {
        let size = usize::try_from(values[candidate::SIZE])
            .ok()
            .filter(|size| self.sizes.contains(size));
        let Some(size) = size else { return Ok(false) };
        if values == self.best.values || !self.tried.insert(self.hasher.hash_one(&values)) {
            return Ok(false);
        }
        if self.tried.len() - self.last_shortened > MOST_IDLE_EDITS {
            return Err(Halt);
        }
        values.remove(candidate::SIZE);
        let candidate =
            (self.oracle)(size, values)?.map(|tape| Candidate::new(size, &self.sizes, tape));
        let Some(candidate) = candidate.filter(|candidate| candidate.is_simpler_than(&self.best))
        else {
            return Ok(false);
        };
        if candidate.values.len() < self.best.values.len() {
            self.last_shortened = self.tried.len();
        }
        self.best = candidate;
        self.gains += 1;
        Ok(true)
    }

    /// Tries candidates until one is kept.
    fn attempt_any(
        &mut self,
        candidates: impl IntoIterator<Item = Vec<i128>>,
    ) -> Result<bool, Halt> {
        for candidate in candidates {
            if self.attempt(candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Finds by bisection the largest amount, up to `most`, for which `edit` is kept.
    fn bisect(&mut self, most: u128, edit: impl Fn(u128) -> Vec<i128>) -> Pass {
        if self.attempt(edit(most))? {
            return Ok(());
        }
        let (mut kept, mut refused) = (0, most);
        while refused - kept > 1 {
            let amount = kept + (refused - kept) / 2;
            match self.attempt(edit(amount))? {
                true => kept = amount,
                false => refused = amount,
            }
        }
        Ok(())
    }

    /// Calls `visit` with 0, 1, 2 and so on, while that is below `count` of the best candidate, which
    /// `visit` may change.
    fn each(
        &mut self,
        count: impl Fn(&Candidate) -> usize,
        mut visit: impl FnMut(&mut Self, usize) -> Pass,
    ) -> Pass {
        let mut index = 0;
        while index < count(&self.best) {
            visit(self, index)?;
            index += 1;
        }
        Ok(())
    }

    fn each_list(&mut self, visit: impl FnMut(&mut Self, usize) -> Pass) -> Pass {
        self.each(|best| best.lists.len(), visit)
    }

    fn each_span(&mut self, visit: impl FnMut(&mut Self, usize) -> Pass) -> Pass {
        self.each(|best| best.spans.len(), visit)
    }

    /// Visits each choice but the size that could be simpler. A long run is worn down from its ends.
    fn each_lowerable(&mut self, mut visit: impl FnMut(&mut Self, usize) -> Pass) -> Pass {
        self.each(
            |best| best.values.len(),
            |this, place| match place == candidate::SIZE
                || this.best.is_simplest(place)
                || this.best.is_deep_in_a_run(place)
            {
                true => Ok(()),
                false => visit(this, place),
            },
        )
    }
}

/// `values`, with `value` at each of `places`.
fn with(values: &[i128], places: &[usize], value: i128) -> Vec<i128> {
    let mut values = values.to_vec();
    places.iter().for_each(|&place| values[place] = value);
    values
}
