//! The cases of jlink/shrinking-challenge, each with the smallest input that fails.

use std::collections::HashSet;
use std::fmt::Debug;

use bakeoff::internal::erase;
use bakeoff::{Draw, Problem};

pub struct Challenge {
    pub name: &'static str,
    pub problem: Box<dyn Fn() -> Problem<(), ()> + Sync>,
    /// The inputs that count as the minimum.
    pub smallest: Vec<String>,
}

fn challenge<I: Debug + 'static>(
    name: &'static str,
    shape: fn(&mut Draw, usize) -> I,
    fails: fn(&I) -> bool,
    smallest: impl IntoIterator<Item = I>,
) -> Challenge {
    let problem = move || {
        erase(
            Problem::new(name)
                .shape("any", shape)
                .sizes([100])
                .reference("holds", |_| false)
                .contender("fails", fails),
        )
    };
    Challenge {
        name,
        problem: Box::new(problem),
        smallest: smallest
            .into_iter()
            .map(|input| format!("{input:?}"))
            .collect(),
    }
}

fn integers(d: &mut Draw, n: usize) -> Vec<i64> {
    d.vec(n, Draw::any)
}

fn lists(d: &mut Draw, n: usize) -> Vec<Vec<i64>> {
    d.vec(0..=n, |d| d.vec(0..=n, Draw::any))
}

fn positives(d: &mut Draw, _: usize) -> (i32, i32) {
    (d.int(1..), d.int(1..))
}

fn distinct<'a>(values: impl IntoIterator<Item = &'a i64>) -> usize {
    values.into_iter().collect::<HashSet<_>>().len()
}

pub fn all() -> Vec<Challenge> {
    vec![
        challenge(
            "reverse",
            integers,
            |list| !list.iter().eq(list.iter().rev()),
            [vec![0, 1]],
        ),
        challenge(
            "lengthlist",
            |d, _| {
                let len = d.int(1..=100);
                d.vec(len, |d| d.int(0..=1000))
            },
            |list| list.iter().any(|&value| value >= 900),
            [vec![900]],
        ),
        challenge(
            "large union list",
            lists,
            |lists| distinct(lists.iter().flatten()) >= 5,
            [vec![vec![0, 1, -1, 2, -2]]],
        ),
        challenge(
            "bound5",
            |d, n| std::array::from_fn(|_| d.vec(0..=n, Draw::any)),
            breaks_bound,
            bound5_minima(),
        ),
        challenge(
            "calculator",
            |d, n| Term::draw(d, n.min(6)),
            Term::divides_by_hidden_zero,
            [Term::smallest()],
        ),
        challenge(
            "distinct",
            integers,
            |list| distinct(list) >= 3,
            [vec![0, 1, -1], vec![0, 1, 2]],
        ),
        challenge(
            "nested lists",
            lists,
            |lists| lists.iter().map(Vec::len).sum::<usize>() > 10,
            [vec![vec![0; 11]]],
        ),
        challenge(
            "deletion",
            |d, n| {
                let list = integers(d, n + 1);
                let element = d.pick(&list);
                (list, element)
            },
            |(list, element)| list.iter().filter(|value| *value == element).count() > 1,
            [(vec![0, 0], 0)],
        ),
        challenge(
            "coupling",
            |d, n| d.vec(n, |d| d.int(0..n)),
            |list| {
                list.iter()
                    .enumerate()
                    .any(|(i, &j)| j != i && list[j] == i)
            },
            [vec![1, 0]],
        ),
        challenge(
            "difference zero",
            positives,
            |&(a, b)| a >= 10 && a == b,
            [(10, 10)],
        ),
        challenge(
            "difference small",
            positives,
            |&(a, b)| a >= 10 && (1..=4).contains(&a.abs_diff(b)),
            [(10, 6)],
        ),
        challenge(
            "difference one",
            positives,
            |&(a, b)| a >= 10 && a.abs_diff(b) == 1,
            [(10, 9)],
        ),
        challenge(
            "binary heap",
            |d, n| Heap::draw(d, 0, n.min(20)),
            |heap| !wrongly_listed(heap).is_sorted(),
            heap_minima(),
        ),
    ]
}

fn breaks_bound(lists: &[Vec<i16>; 5]) -> bool {
    let sum = |values: &[i16]| {
        values
            .iter()
            .fold(0i16, |sum, &value| sum.wrapping_add(value))
    };
    lists.iter().all(|list| sum(list) < 256) && sum(&lists.concat()) >= 5 * 256
}

/// The two lists may stand in any two of the five places.
fn bound5_minima() -> impl Iterator<Item = [Vec<i16>; 5]> {
    let places = (0..5)
        .flat_map(|a| (0..5).map(move |b| (a, b)))
        .filter(|(a, b)| a != b);
    places.map(|(a, b)| {
        let mut lists: [Vec<i16>; 5] = Default::default();
        (lists[a], lists[b]) = (vec![i16::MIN], vec![-1]);
        lists
    })
}

#[derive(Debug)]
enum Term {
    Int(i64),
    Add(Box<Term>, Box<Term>),
    Div(Box<Term>, Box<Term>),
}

impl Term {
    fn draw(d: &mut Draw, depth: usize) -> Self {
        let operand = |d: &mut Draw| Box::new(Self::draw(d, depth - 1));
        d.group(|d| match d.int(0..=if depth == 0 { 0 } else { 2 }) {
            0 => Self::Int(d.any()),
            1 => Self::Add(operand(d), operand(d)),
            _ => Self::Div(operand(d), operand(d)),
        })
    }

    fn smallest() -> Self {
        let zero = || Box::new(Self::Int(0));
        Self::Div(zero(), Box::new(Self::Add(zero(), zero())))
    }

    fn divides_by_hidden_zero(&self) -> bool {
        !self.has_literal_zero_divisor() && self.value().is_none()
    }

    fn has_literal_zero_divisor(&self) -> bool {
        match self {
            Self::Int(_) => false,
            Self::Div(_, divisor) if matches!(**divisor, Self::Int(0)) => true,
            Self::Add(a, b) | Self::Div(a, b) => {
                a.has_literal_zero_divisor() || b.has_literal_zero_divisor()
            }
        }
    }

    fn value(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            Self::Add(a, b) => Some(a.value()?.wrapping_add(b.value()?)),
            Self::Div(a, b) => Some(a.value()?.wrapping_div(b.value().filter(|&b| b != 0)?)),
        }
    }
}

type Tree = Option<Box<Heap>>;

/// A value, then the left and right subtrees.
#[derive(Clone, Debug)]
struct Heap(i32, Tree, Tree);

impl Heap {
    fn draw(d: &mut Draw, least: i32, size: usize) -> Tree {
        d.group(|d| {
            (d.int(0..=size.min(7)) > 0).then(|| {
                let value = d.int(least..);
                Box::new(Self(
                    value,
                    Self::draw(d, value, size / 2),
                    Self::draw(d, value, size / 2),
                ))
            })
        })
    }
}

fn merge(a: Tree, b: Tree) -> Tree {
    match (a, b) {
        (None, tree) | (tree, None) => tree,
        (Some(a), Some(b)) => {
            let (top, other) = if a.0 <= b.0 { (*a, b) } else { (*b, a) };
            Some(Box::new(Heap(top.0, merge(top.2, Some(other)), top.1)))
        }
    }
}

fn depth_first(tree: &Tree) -> Vec<i32> {
    tree.as_ref().map_or_else(Vec::new, |heap| {
        [vec![heap.0], depth_first(&heap.2), depth_first(&heap.1)].concat()
    })
}

fn wrongly_listed(tree: &Tree) -> Vec<i32> {
    tree.as_ref().map_or_else(Vec::new, |heap| {
        [
            vec![heap.0],
            depth_first(&merge(heap.1.clone(), heap.2.clone())),
        ]
        .concat()
    })
}

/// 0 over 0, over 0 and 1. The lone child may hang on either side.
fn heap_minima() -> [Tree; 2] {
    let node = |value, left, right| Some(Box::new(Heap(value, left, right)));
    let below = || node(0, node(0, None, None), node(1, None, None));
    [node(0, None, below()), node(0, below(), None)]
}
