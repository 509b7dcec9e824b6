//! Looking at the inputs that a pool may be made of.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use protocol::{Case, Party, Stop, text};

use super::{FINGERPRINTED_BYTES, InProcess};
use crate::run::timing::allocator;

const OPENING_BYTES: usize = 128;

/// A pool far past the cache misleads, and an input may be far larger than its size suggests.
const LARGEST_POOL: usize = 1 << 20;
const LONGEST_GENERATION: Duration = Duration::from_millis(100);

impl InProcess {
    pub(super) fn digest(&mut self, case: &Case) -> Result<u64, Stop> {
        let generate = || self.problem.generators[case.shape].generate(case.size, &case.recipe);
        self.activity.guard(Party::Generator, || {
            let (made, bytes) = allocator::weigh(generate);
            let parts = made
                .map(|(input, tape)| (text::hash_of_start(&input, self.extent(usize::MAX)), tape));
            BuildHasherDefault::<DefaultHasher>::new().hash_one((bytes, parts))
        })
    }

    pub(crate) fn survey(
        &mut self,
        cases: &[Case],
        contenders: &[usize],
    ) -> Result<Vec<Vec<usize>>, Stop> {
        let (start, mut total_bytes, mut survey) = (Instant::now(), 0, Vec::new());
        for case in cases {
            let (made, bytes) = allocator::weigh(|| self.generate(case));
            let Some((input, _)) = made? else { break };
            let mut decliners = Vec::new();
            for &contender in contenders {
                decliners.extend((!self.accepts(contender, &input)?).then_some(contender));
            }
            survey.push(decliners);
            total_bytes += bytes;
            let is_fixed = self.problem.shapes[case.shape].is_fixed();
            let is_huge = bytes > self.problem.limits.memory_bytes / 4;
            let is_enough = total_bytes >= LARGEST_POOL || start.elapsed() > LONGEST_GENERATION;
            if is_fixed || is_huge || (is_enough && survey.len() >= 2) {
                break;
            }
        }
        Ok(survey)
    }

    pub(super) fn distinct(&mut self, cases: &[Case]) -> Result<Vec<Case>, Stop> {
        let mut distinct = Vec::new();
        // Most inputs differ at their very start, which is much sooner printed.
        for bytes in [OPENING_BYTES, FINGERPRINTED_BYTES] {
            let mut seen = HashSet::new();
            distinct.clear();
            for (position, case) in cases.iter().enumerate() {
                if self.load(case, position)?.is_none() {
                    continue;
                }
                self.watched_bytes = bytes;
                if seen.insert(self.input_hash()?) {
                    distinct.push(case.clone());
                } else if bytes == OPENING_BYTES {
                    break;
                }
            }
            if distinct.len() == cases.len() {
                break;
            }
        }
        Ok(distinct)
    }
}
