#![expect(dead_code, reason = "fields are read through `Debug`")]

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Debug;
use std::net::IpAddr;
use std::num::NonZeroU8;
use std::panic;
use std::time::Duration;

use check::{Check, Settings};
use serde::Deserialize;

use super::drawer::DEEPEST;
use super::*;
use crate::Problem;
use crate::run::InProcess;

#[derive(Debug, Deserialize)]
enum Expression {
    Sum(Box<Expression>, Box<Expression>),
    Call {
        name: String,
        arguments: Vec<Expression>,
    },
    Number(i32),
}

impl Expression {
    fn all(&self) -> Vec<&Self> {
        let children = match self {
            Self::Sum(a, b) => vec![&**a, b],
            Self::Call { arguments, .. } => arguments.iter().collect(),
            Self::Number(_) => Vec::new(),
        };
        [self]
            .into_iter()
            .chain(children.into_iter().flat_map(Self::all))
            .collect()
    }
}

#[derive(Debug, Deserialize)]
struct Node {
    left: Option<Box<Node>>,
    right: Option<Box<Node>>,
    key: u8,
}

fn nodes(node: &Node) -> usize {
    1 + [&node.left, &node.right]
        .into_iter()
        .flatten()
        .map(|it| nodes(it))
        .sum::<usize>()
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "u32")]
struct Percent(u32);

impl TryFrom<u32> for Percent {
    type Error = &'static str;
    fn try_from(value: u32) -> Result<Self, Self::Error> {
        (value <= 100).then_some(Self(value)).ok_or("over 100")
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<NonZeroU8>")]
struct Few(Vec<NonZeroU8>);

impl TryFrom<Vec<NonZeroU8>> for Few {
    type Error = &'static str;
    fn try_from(all: Vec<NonZeroU8>) -> Result<Self, Self::Error> {
        (2..5)
            .contains(&all.len())
            .then_some(Self(all))
            .ok_or("not 2 to 4")
    }
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", content = "of")]
enum Adjacent {
    Nothing,
    Pair(u8, bool),
}

/// Its first variant recurs, and two of a kind have visitors of one name.
#[derive(Debug, Deserialize)]
#[serde(tag = "t", content = "c")]
enum Term {
    Sum {
        left: Box<Term>,
        right: Box<Term>,
    },
    Product(Box<Term>, Box<Term>),
    Move {
        x: u8,
        #[serde(skip)]
        y: u8,
        z: Vec<bool>,
    },
    Both(u8, Adjacent),
    Empty {},
    Strict(Strict),
    Stop,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "t", content = "c", deny_unknown_fields)]
enum Strict {
    Share { percent: Percent },
    Bare(NonZeroU8),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Order {
    #[serde(alias = "a", alias = "z")]
    order_id: u64,
    note: Option<String>,
    discounts: Vec<Percent>,
    few: Few,
    stock: BTreeMap<u32, (f32, char)>,
    rest: (IpAddr, Duration, [bool; 2], Adjacent, ()),
}

fn drawn<T: DeserializeOwned>(fill: Fill, n: usize) -> (T, Vec<i128>) {
    let mut draw = Draw::new(fill, n);
    (draw.deserialize(n), draw.into_tape().values())
}

fn replays<T: DeserializeOwned + Debug>() {
    for (seed, n) in (0..120).zip([0, 1, 5, 40, 200].into_iter().cycle()) {
        for fill in [
            Fill::uniform(seed),
            Fill::leaning_from(seed),
            Fill::structured(seed),
        ] {
            let (value, values) = drawn::<T>(fill, n);
            let (again, same) = drawn::<T>(Fill::Replay(values.clone().into_iter()), n);
            assert_eq!((format!("{value:?}"), values), (format!("{again:?}"), same));
        }
        let unrecorded = Draw::unrecorded(Fill::uniform(seed), n).deserialize::<T>(n);
        let recorded = drawn::<T>(Fill::uniform(seed), n).0;
        assert_eq!(format!("{unrecorded:?}"), format!("{recorded:?}"));
    }
}

#[test]
fn a_tape_gives_the_same_value_again() {
    replays::<Expression>();
    replays::<Node>();
    replays::<Order>();
    replays::<Term>();
    replays::<serde_json::Value>();
}

#[test]
fn every_variant_of_an_enum_with_tag_and_content_is_drawn() {
    for fill in [Fill::uniform, Fill::leaning_from] {
        let all = format!(
            "{:?}",
            Vec::from_iter((0..200).map(|seed| drawn::<Term>(fill(seed), 4).0))
        );
        for variant in "Sum Product Move Both Nothing Pair Empty Share Bare Stop".split(' ') {
            assert!(all.contains(variant), "{variant}");
        }
    }
    assert_eq!(
        smallest(|it: &Term| format!("{it:?}").contains("x: 7")),
        "Move { x: 7, y: 0, z: [] }"
    );
}

#[test]
fn a_tape_numbers_tagged_variants_as_they_are_declared() {
    let replayed = |values: Vec<i128>| drawn::<Term>(Fill::Replay(values.into_iter()), 0).0;
    let nested = replayed(vec![1, 1, 6, 0, 6, 0, 3, 9, 1, 5, 1]);
    assert_eq!(
        format!("{nested:?}"),
        "Product(Product(Stop, Stop), Both(9, Pair(5, true)))"
    );
}

fn follows_the_size<T: DeserializeOwned>(count: impl Fn(&T) -> usize) {
    for n in [20, 2_000] {
        for seed in 0..8 {
            let measured = count(&drawn(Fill::uniform(seed), n).0);
            assert!(
                (n / 2..=n + FEW).contains(&measured),
                "{measured} of {n} in {}",
                type_name::<T>()
            );
            assert!(count(&drawn(Fill::leaning_from(seed), n).0) <= n + FEW);
        }
    }
}

#[test]
fn the_size_is_shared_among_all_that_can_grow() {
    follows_the_size(|it: &Expression| it.all().len());
    follows_the_size(nodes);
    follows_the_size(|it: &Vec<Adjacent>| it.len());
    follows_the_size(|it: &Order| it.discounts.len() + it.stock.len());
    follows_the_size(|it: &Vec<Vec<u8>>| it.len() + it.concat().len());
    follows_the_size(|it: &HashMap<u64, String>| it.len());
    follows_the_size(|(a, b): &(String, String)| a.chars().count() + b.chars().count());
    let (a, _, b) = drawn::<(Vec<u8>, u8, BTreeSet<u64>)>(Fill::uniform(1), 100).0;
    assert_eq!((a.len(), b.len()), (50, 50));
}

#[test]
fn a_chain_stays_within_the_stack() {
    #[derive(Deserialize)]
    struct Link(u8, Option<Box<Link>>);
    let link = drawn::<Link>(Fill::uniform(1), 100_000).0;
    let links = std::iter::successors(Some(&link), |it| it.1.as_deref()).count();
    assert_eq!(links, DEEPEST / 2 + 1);
}

/// The smallest input on which `fails` holds.
fn smallest<T: DeserializeOwned + Debug + 'static>(fails: fn(&T) -> bool) -> String {
    let problem = Problem::new("p")
        .shape("any", |d, n| d.deserialize::<T>(n))
        .sizes([64])
        .reference("never", |_| false)
        .contender("fails", fails);
    let settings = Settings {
        most_failures: 1,
        ..Settings::new("")
    };
    let mut check = Check::new(Box::new(InProcess::new(problem.erased.into())), settings);
    check::run(&mut check, &mut |_| {}).unwrap();
    check
        .checked()
        .contenders
        .remove(1)
        .failure
        .unwrap()
        .case
        .input
}

#[test]
fn a_failure_shrinks_to_the_least_value_that_has_it() {
    let has_the_minimum = |it: &Expression| {
        it.all().len() > 2
            && it
                .all()
                .iter()
                .any(|it| matches!(it, Expression::Number(i32::MIN)))
    };
    assert_eq!(
        smallest(has_the_minimum),
        "Sum(Number(0), Number(-2147483648))"
    );
    assert_eq!(
        smallest(|it: &Order| it.discounts.iter().any(|it| it.0 > 90)),
        "Order { order_id: 0, note: None, discounts: [Percent(91)], few: Few([1, 1]), stock: {}, \
         rest: (0.0.0.0, 0ns, [false, false], Nothing, ()) }"
    );
    assert_eq!(
        smallest(|it: &serde_json::Value| it[0].is_object()),
        "Array [Object {}]"
    );
    assert_eq!(
        smallest(|it: &BTreeMap<String, Vec<f64>>| it.values().flatten().any(|it| it.is_nan())),
        r#"{"": [NaN]}"#
    );
}

fn complaint<T: DeserializeOwned>() -> String {
    let panic = panic::catch_unwind(|| drop(drawn::<T>(Fill::uniform(1), 0))).unwrap_err();
    let message = panic.downcast::<String>().unwrap();
    message.replace(&format!("{}::", module_path!()), "")
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Url;

impl TryFrom<String> for Url {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.starts_with("https://")
            .then_some(Self)
            .ok_or("no scheme")
    }
}

#[derive(Deserialize)]
struct Holder<T> {
    first: u8,
    servers: Vec<Server<T>>,
}

#[derive(Deserialize)]
enum Server<T> {
    Local,
    Remote { port: u16, address: T },
}

#[test]
fn a_part_that_cannot_be_drawn_is_named_however_seldom_it_would_come() {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(u8),
        Named { name: String },
    }
    #[derive(Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        One,
    }
    #[derive(Deserialize)]
    struct Flat {
        #[serde(flatten)]
        node: Node,
    }
    #[derive(Deserialize)]
    struct Endless(Box<Endless>);

    assert_eq!(
        complaint::<Holder<Url>>(),
        "`Draw::deserialize` cannot draw `servers.Remote.address` in `Holder<Url>`: it refused \
         every value, the last with \"no scheme\". Draw that part with `Draw`'s other methods"
    );
    #[derive(Deserialize)]
    #[serde(tag = "t", content = "c")]
    enum Link<T> {
        Nowhere,
        To(T),
        From { address: T },
    }
    for complaint in [
        complaint::<Link<Url>>(),
        complaint::<Vec<Option<Link<Url>>>>(),
    ] {
        let names_one = complaint.contains("`To.c`") || complaint.contains("`From.c`");
        assert!(names_one && complaint.contains("no scheme"), "{complaint}");
    }
    for (complaint, cause) in [
        (complaint::<Holder<Option<Url>>>(), "no scheme"),
        (complaint::<Holder<Untagged>>(), "`untagged`"),
        (complaint::<Holder<Tagged>>(), "`untagged`"),
        (complaint::<Holder<Flat>>(), "`flatten`"),
        (complaint::<Holder<Endless>>(), "end its recursion"),
    ] {
        assert!(
            complaint.contains("`servers.Remote.address`") && complaint.contains(cause),
            "{complaint}"
        );
    }
}
