//! Which map should hold a table that is built once and asked often?

use std::collections::{BTreeMap, HashMap};

use bakeoff::{Contender, Draw, Entry, Problem};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// So many that no branch predictor learns them by heart.
const QUERIES: usize = 50_000;

#[derive(Debug)]
struct Input {
    queries: Vec<u32>,
    table: Vec<(u32, u32)>,
}

/// The number of hits, and the sum of their values.
type Hits = (usize, u64);

/// About half of the queries are keys of the table. Random ones would nearly all miss.
fn input(d: &mut Draw, n: usize) -> Input {
    let keys = d.distinct(n, 0..u32::MAX);
    let query = |d: &mut Draw| match n > 0 && d.bool() {
        true => d.pick(&keys),
        false => d.any(),
    };
    Input {
        queries: d.vec(QUERIES, query),
        table: keys.into_iter().zip(1..).collect(),
    }
}

fn hits(input: &Input, get: impl Fn(&u32) -> Option<u32>) -> Hits {
    let found = input.queries.iter().filter_map(get);
    found.fold((0, 0), |(count, sum), value| {
        (count + 1, sum + u64::from(value))
    })
}

fn map<M: FromIterator<(u32, u32)> + 'static>(
    get: impl Fn(&M, &u32) -> Option<u32> + 'static,
) -> impl FnOnce(Entry<Input, Hits>) -> Contender<Input, Hits> {
    |c| {
        c.with_setup(
            |input| input.table.iter().copied().collect(),
            move |map, input| hits(input, |key| get(map, key)),
        )
    }
}

fn lookups() -> Problem<Input, Hits> {
    Problem::new("lookups")
        .describe(
            "50,000 lookups of integer keys, half of which hit, in a table that does not change.",
        )
        .shape("half-hit", input)
        .sizes([8, 512, 32_768])
        .check_up_to(64)
        .size_unit("keys")
        .throughput("lookups", |input| input.queries.len())
        .reference_with(
            "btree",
            map(|map: &BTreeMap<_, _>, key| map.get(key).copied()),
        )
        .contender_with(
            "std-hash",
            map(|map: &HashMap<_, _>, key| map.get(key).copied()),
        )
        .contender_with(
            "fx-hash",
            map(|map: &FxHashMap<_, _>, key| map.get(key).copied()),
        )
        .contender_with(
            "indexmap",
            map(|map: &IndexMap<_, _>, key| map.get(key).copied()),
        )
        .contender_with("scan", |c| {
            let find = |input: &Input, key| Some(input.table.iter().find(|row| row.0 == key)?.1);
            c.call(move |input| hits(input, |&key| find(input, key)))
                .max_size(512)
        })
}

bakeoff::main!(lookups);
