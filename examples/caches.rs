//! Which least-recently-used cache is fastest, and does any of them pause?

use std::num::NonZero;

use bakeoff::{Contender, Draw, Entry, Problem};

const CAPACITY: usize = 1_000;

#[derive(Debug)]
enum Op {
    Get(u32),
    Put(u32, u32),
    Remove(u32),
}

/// The keys that a cache starts with, and what is done to it.
type Input = (Vec<u32>, Vec<Op>);
type Output = Vec<Option<u32>>;

/// What the three have in common, so that one `apply` serves them all.
trait Cache: 'static {
    fn empty() -> Self;
    fn read(&mut self, key: u32) -> Option<u32>;
    fn write(&mut self, key: u32, value: u32);
    fn take(&mut self, key: u32) -> Option<u32>;
}

fn apply(cache: &mut impl Cache, op: &Op) -> Option<u32> {
    match *op {
        Op::Get(key) => cache.read(key),
        Op::Remove(key) => cache.take(key),
        Op::Put(key, value) => {
            cache.write(key, value);
            None
        }
    }
}

fn cache<C: Cache>(entry: Entry<Input, Output>) -> Contender<Input, Output> {
    let warm = |keys: &Vec<u32>| {
        let mut cache = C::empty();
        keys.iter().for_each(|&key| cache.write(key, key));
        cache
    };
    entry.steps(warm, apply)
}

macro_rules! caches {
    ($($cache:ty: $empty:expr, $write:ident, $take:ident;)*) => {$(
        impl Cache for $cache {
            fn empty() -> Self {
                $empty
            }
            fn read(&mut self, key: u32) -> Option<u32> {
                self.get(&key).copied()
            }
            fn write(&mut self, key: u32, value: u32) {
                self.$write(key, value);
            }
            fn take(&mut self, key: u32) -> Option<u32> {
                self.$take(&key)
            }
        }
    )*};
}

caches! {
    lru::LruCache<u32, u32>: Self::new(NonZero::new(CAPACITY).unwrap()), put, pop;
    hashlink::LruCache<u32, u32>: Self::new(CAPACITY), insert, remove;
    schnellru::LruMap<u32, u32>: Self::new(schnellru::ByLength::new(CAPACITY as u32)), insert, remove;
}

/// There are twice as many keys as places, so about half of the reads miss.
fn input(d: &mut Draw, n: usize) -> Input {
    let key = |d: &mut Draw| d.int(0..2 * CAPACITY as u32);
    let op = |d: &mut Draw| match d.int(0..10) {
        0..6 => Op::Get(key(d)),
        6..9 => Op::Put(key(d), d.any()),
        _ => Op::Remove(key(d)),
    };
    (d.vec(n.min(2 * CAPACITY), key), d.vec(n, op))
}

fn caches() -> Problem<Input, Output> {
    Problem::new("caches")
        .shape("mixed", input)
        .sizes([256, 4_096, 65_536])
        .reference_with("lru", cache::<lru::LruCache<u32, u32>>)
        .contender_with("hashlink", cache::<hashlink::LruCache<u32, u32>>)
        .contender_with("schnellru", cache::<schnellru::LruMap<u32, u32>>)
}

bakeoff::main!(caches);
