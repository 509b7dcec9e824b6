//! The rotating queue: its contenders against each other, its laws, its limits and its text.

#[cfg(feature = "problems")]
#[path = "../cases/mod.rs"]
mod cases;
mod deque;
mod errors;
mod large;
mod laws;
#[cfg(feature = "problems")]
mod problems;
#[path = "../seeded/mod.rs"]
mod seeded;
mod text;

use bakeoff_impls::queue::{
    self, Error, fenwick, index_arithmetic, linked_list, rank_tree, vecdeque,
};

type Count = fn(u64, &[u64]) -> Result<u128, Error>;

const BUILDING: [Count; 2] = [linked_list::count_rotations, vecdeque::count_rotations];
const RANKING: [Count; 4] = [
    index_arithmetic::count_rotations,
    fenwick::count_rotations,
    rank_tree::count_rotations,
    queue::count_rotations,
];

/// `count` different targets, scattered over a ring with at least as many elements.
fn scattered(ring: u64, count: usize) -> Vec<u64> {
    // A prime above any ring, so its multiples meet no element twice.
    const STRIDE: u128 = (1 << 89) - 1;
    let target = |index| (index * STRIDE % u128::from(ring)) as u64 + 1;
    let mut targets: Vec<u64> = (0..count as u128).map(target).collect();
    targets.sort_by_key(|target| target.wrapping_mul(0xD134_2543_DE82_EF95).rotate_left(17));
    targets
}
