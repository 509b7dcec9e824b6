//! The queue as a `bakeoff` problem. The size of a case is the number of targets, M.

mod shapes;
mod wrong;

use bakeoff::{Contender, Entry, Problem};

use super::{Error, MAX_BUILT_RING, Task};
use super::{fenwick, index_arithmetic, linked_list, rank_tree, vecdeque};

type Count = Result<u128, Error>;

/// `queue`: the fewest rotations for a [`Task`].
///
/// ```
/// let problem = bakeoff_impls::queue::problem::queue().sizes([1_000]);
/// ```
pub fn queue() -> Problem<Task, Result<u128, Error>> {
    let problem = Problem::new("queue")
        .describe("The fewest rotations that take some targets out of a ring.")
        .size_unit("targets")
        .check_shape("part", shapes::part)
        .shape("permutation", shapes::permutation)
        .shape("far-side", shapes::far_side)
        .shape("huge-ring", shapes::huge_ring)
        .check_shape("crowded", shapes::crowded)
        .from_strategy("strategy", shapes::strategy)
        .from_quickcheck("arbitrary")
        .sizes([50, 300, 2_000, 15_000, 100_000, 1_000_000])
        // Enough for `rank-tree` to deal into buckets. Beyond it the reference takes all the time.
        .check_up_to(2_500)
        .reference_with("linked-list", building(linked_list::count_rotations))
        .contender_with("vecdeque", building(vecdeque::count_rotations))
        .contender("index-arithmetic", plain(index_arithmetic::count_rotations))
        .contender("fenwick", plain(fenwick::count_rotations))
        .contender("rank-tree", plain(rank_tree::count_rotations));
    wrong::add(problem)
}

fn plain(count: impl Fn(u64, &[u64]) -> Count) -> impl Fn(&Task) -> Count {
    move |task| count(task.ring(), task.targets())
}

/// A contender that really builds the ring, and so declines a huge one.
fn building(
    count: impl Fn(u64, &[u64]) -> Count + 'static,
) -> impl FnOnce(Entry<Task, Count>) -> Contender<Task, Count> {
    |entry| {
        entry
            .call(plain(count))
            .accepts(|task| task.ring() <= MAX_BUILT_RING)
    }
}
