//! Contenders with mistakes that people really make. The check fails unless it catches each.

use bakeoff::{Contender, Entry, Problem};

use super::Count;
use crate::queue::{Task, count_rotations};

pub(super) fn add(problem: Problem<Task, Count>) -> Problem<Task, Count> {
    problem
        .contender_with(
            "32-bit-count",
            wrong(|task| Ok((right(task)? as u32).into())),
        )
        .contender_with(
            "64-bit-count",
            wrong(|task| Ok((right(task)? as u64).into())),
        )
        .contender_with("ring-never-shrinks", wrong(ring_never_shrinks))
        .contender_with("turns-left-at-the-middle", wrong(turns_left_at_the_middle))
}

fn wrong(count: fn(&Task) -> Count) -> impl FnOnce(Entry<Task, Count>) -> Contender<Task, Count> {
    move |entry| entry.call(count).known_wrong()
}

fn right(task: &Task) -> Count {
    count_rotations(task.ring(), task.targets())
}

/// Measures the way round to the right in the ring as it began.
fn ring_never_shrinks(task: &Task) -> Count {
    Ok(add_up(task, |left, _| left.min(task.ring() - left)))
}

/// Rounds half of the length up, and so takes the longer way to the middle of an odd ring.
fn turns_left_at_the_middle(task: &Task) -> Count {
    Ok(add_up(task, |left, len| {
        if left <= len.div_ceil(2) {
            left
        } else {
            len - left
        }
    }))
}

/// Sums `rotations` of each target's distance from the front, leftward, and the ring's length.
fn add_up(task: &Task, rotations: impl Fn(u64, u64) -> u64) -> u128 {
    let (mut front, mut sum) = (0, 0);
    for (index, &target) in task.targets().iter().enumerate() {
        let smaller = task.targets()[..index]
            .iter()
            .filter(|&&other| other < target);
        let (rank, len) = (
            target - 1 - smaller.count() as u64,
            task.ring() - index as u64,
        );
        sum += u128::from(rotations((rank + len - front) % len, len));
        front = rank;
    }
    sum
}
