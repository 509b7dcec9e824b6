//! Data structures that go wrong after a rare order of operations.

use std::collections::{HashSet, VecDeque};

use bakeoff::Draw;
use proptest::prelude::{BoxedStrategy, Strategy, any, prop_oneof};

use super::{Bug, bug};

#[derive(Clone, Copy, Debug)]
enum Op {
    Add(u32),
    Remove(u32),
    Look(u32),
}

const KINDS: [fn(u32) -> Op; 3] = [Op::Add, Op::Remove, Op::Look];

fn ops(d: &mut Draw, n: usize) -> Vec<Op> {
    d.vec(n, |d| d.pick(&KINDS)(d.any()))
}

impl proptest::arbitrary::Arbitrary for Op {
    type Parameters = ();
    type Strategy = BoxedStrategy<Self>;

    fn arbitrary_with((): ()) -> Self::Strategy {
        let [add, remove, look] = KINDS.map(|kind| any::<u32>().prop_map(kind));
        prop_oneof![add, remove, look].boxed()
    }
}

impl quickcheck::Arbitrary for Op {
    fn arbitrary(g: &mut quickcheck::Gen) -> Self {
        KINDS[usize::arbitrary(g) % KINDS.len()](u32::arbitrary(g))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        match *self {
            Self::Add(key) => Box::new(key.shrink().map(Self::Add)),
            Self::Remove(key) => Box::new(key.shrink().map(Self::Remove)),
            Self::Look(key) => Box::new(key.shrink().map(Self::Look)),
        }
    }
}

/// The answers of a queue. `grow` sees it when it is full, with the place of its front in the buffer.
fn queue(ops: &[Op], grow: fn(&mut VecDeque<u32>, usize)) -> Vec<Option<u32>> {
    let (mut queue, mut capacity, mut front) = (VecDeque::new(), 32, 0);
    let step = |op: &Op| match *op {
        Op::Add(value) => {
            if queue.len() == capacity {
                grow(&mut queue, front);
                (capacity, front) = (2 * capacity, 0);
            }
            queue.push_back(value);
            None
        }
        Op::Remove(_) => queue
            .pop_front()
            .inspect(|_| front = (front + 1) % capacity),
        Op::Look(_) => queue.front().copied(),
    };
    ops.iter().map(step).collect()
}

/// The answers of a hash set with linear probing, which empties a slot without leaving a mark.
fn probed_set(ops: &[Op]) -> Vec<bool> {
    let mut slots = vec![None; 2 * ops.len().max(8).next_power_of_two()];
    let step = |op: &Op| {
        let (Op::Add(key) | Op::Remove(key) | Op::Look(key)) = *op;
        let home = (key.wrapping_mul(0x9e37_79b1) >> 8) as usize;
        let mut probes = (home..).map(|place| place % slots.len());
        let place = probes
            .find(|&place| slots[place].is_none_or(|held| held == key))
            .expect("it is never full");
        let was_there = slots[place].is_some();
        match op {
            Op::Add(_) => slots[place] = Some(key),
            Op::Remove(_) => slots[place] = None,
            Op::Look(_) => {}
        }
        was_there
    };
    ops.iter().map(step).collect()
}

/// The answers of a stack that knows its minimum. It notes a value if `is_new_low` says so.
fn min_stack(ops: &[Op], is_new_low: fn(&u32, &u32) -> bool) -> Vec<u32> {
    let (mut stack, mut lows, mut answers) = (Vec::new(), Vec::new(), Vec::new());
    for op in ops {
        match *op {
            Op::Add(value) => {
                stack.push(value);
                lows.extend(
                    lows.last()
                        .is_none_or(|low| is_new_low(&value, low))
                        .then_some(value),
                );
            }
            Op::Remove(_) => {
                let popped = stack.pop();
                lows.pop_if(|low| Some(*low) == popped);
            }
            Op::Look(_) => answers.extend(lows.last()),
        }
    }
    answers
}

pub fn bugs() -> Vec<Bug> {
    vec![
        bug(
            "ring grows while wrapped",
            ops,
            |ops| queue(ops, |_, _| {}),
            |ops| queue(ops, |queue, front| queue.rotate_right(front)),
        ),
        bug(
            "hash set has no tombstones",
            ops,
            |ops| {
                let mut set = HashSet::new();
                let step = |op: &Op| match *op {
                    Op::Add(key) => !set.insert(key),
                    Op::Remove(key) => set.remove(&key),
                    Op::Look(key) => set.contains(&key),
                };
                ops.iter().map(step).collect()
            },
            |ops| probed_set(ops),
        ),
        bug(
            "stack forgets an equal minimum",
            ops,
            |ops| min_stack(ops, u32::le),
            |ops| min_stack(ops, u32::lt),
        ),
    ]
}
