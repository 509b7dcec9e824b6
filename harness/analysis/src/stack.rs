//! Who needs more stack than a thread has.

use results::Verdict;

use super::metric::Metric;
use super::problem::ProblemConclusions;

/// The stack that `std::thread::spawn` gives a thread, and `cargo test` a test.
pub const DEFAULT_STACK_BYTES: f64 = (2 << 20) as f64;

impl<'a> ProblemConclusions<'a> {
    /// Those whose stack was measured above a default thread's, or overflowed one at least as large.
    pub fn too_deep_for_a_thread(&self) -> Vec<&'a str> {
        let limit = self.results.checked.stack_limit_bytes;
        let had_as_much = limit.is_some_and(|bytes| bytes as f64 >= DEFAULT_STACK_BYTES);
        let overflowed = Vec::from_iter(
            (self.shared_limits().into_iter())
                .filter(|(limits, _)| had_as_much && limits[0].verdict == Verdict::StackOverflow)
                .flat_map(|(_, who)| who),
        );
        let is_too_deep = |name: &&str| {
            let mut stacks = self.points().filter_map(|it| it.value(name, Metric::Stack));
            overflowed.contains(name) || stacks.any(|bytes| bytes > DEFAULT_STACK_BYTES)
        };
        self.judged()
            .map(|it| it.name)
            .filter(is_too_deep)
            .collect()
    }
}
