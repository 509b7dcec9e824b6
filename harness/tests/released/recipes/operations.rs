use bakeoff::Problem;
use std::collections::{BTreeMap, HashMap};

#[derive(Debug)]
pub enum Op {
    Insert(u16, u32),
    Remove(u16),
    Get(u16),
}

macro_rules! answers {
    ($map:ident) => {
        |ops| {
            let mut map = $map::new();
            let apply = |op: &Op| match *op {
                Op::Insert(key, value) => map.insert(key, value),
                Op::Remove(key) => map.remove(&key),
                Op::Get(key) => map.get(&key).copied(),
            };
            ops.iter().map(apply).collect()
        }
    };
}

pub fn map() -> Problem<Vec<Op>, Vec<Option<u32>>> {
    Problem::new("map")
        .shape("mixed", |d, n| {
            d.vec(n, |d| match d.int(0..3) {
                0 => Op::Insert(d.any(), d.any()),
                1 => Op::Remove(d.any()),
                _ => Op::Get(d.any()),
            })
        })
        .reference("btree", answers!(BTreeMap))
        .contender("hash", answers!(HashMap))
}

bakeoff::tests!(map);
