//! Searches for several patterns at once, which go wrong only where those meet in the text.

use bakeoff::Draw;

use super::{Bug, bug};

type Input = (Vec<Vec<u8>>, Vec<u8>);

fn patterns(d: &mut Draw) -> Vec<Vec<u8>> {
    d.vec(1..=4, |d| d.vec(4..=12, Draw::any))
}

fn patterns_first(d: &mut Draw, n: usize) -> Input {
    (patterns(d), d.vec(n, Draw::any))
}

fn text_first(d: &mut Draw, n: usize) -> Input {
    let text = d.vec(n, Draw::any);
    (patterns(d), text)
}

/// The pattern, start and end of each match. A pattern with a byte twice is left out, so that no
/// list of one value over and over shows these bugs.
fn matches((patterns, text): &Input) -> Vec<[usize; 3]> {
    let is_varied =
        |it: &[u8]| it.len() >= 4 && (1..it.len()).all(|place| !it[..place].contains(&it[place]));
    let mut all = Vec::new();
    for (index, pattern) in patterns.iter().enumerate().filter(|it| is_varied(it.1)) {
        let starts = text
            .windows(pattern.len())
            .enumerate()
            .filter(|it| it.1 == pattern);
        all.extend(
            starts
                .map(|(start, _)| [index, start, start + pattern.len()])
                .take(32),
        );
    }
    all
}

fn count(input: &Input) -> usize {
    matches(input).len()
}

/// Leaves out each match that `is_hidden` by another.
fn count_without(input: &Input, is_hidden: impl Fn([usize; 3], [usize; 3]) -> bool) -> usize {
    let all = matches(input);
    all.iter()
        .filter(|&&it| !all.iter().any(|&other| is_hidden(it, other)))
        .count()
}

fn restarts_after_a_match(input: &Input) -> usize {
    count_without(input, |[_, start, end], [_, from, to]| {
        from < start && start + 2 <= to && to + 2 <= end
    })
}

pub fn bugs() -> Vec<Bug> {
    vec![
        bug(
            "a match that overlaps the last is missed",
            patterns_first,
            count,
            restarts_after_a_match,
        ),
        bug(
            "the same, with the text drawn first",
            text_first,
            count,
            restarts_after_a_match,
        ),
        bug(
            "a match that ends a longer one is missed",
            patterns_first,
            count,
            |input| {
                count_without(input, |[_, start, end], [_, from, to]| {
                    from < start && to == end
                })
            },
        ),
        bug(
            "a match right after another pattern's is missed",
            patterns_first,
            count,
            |input| {
                let is_other =
                    |a: usize, b: usize| input.0[a].iter().all(|it| !input.0[b].contains(it));
                count_without(input, |[own, start, _], [other, _, to]| {
                    to == start && is_other(own, other)
                })
            },
        ),
        bug(
            "patterns that fork after three bytes hide each other",
            patterns_first,
            count,
            |input| {
                let forks =
                    |a: &[u8], b: &[u8]| a[..3] == b[..3] && !a.starts_with(b) && !b.starts_with(a);
                count_without(input, |[own, start, _], [other, from, _]| {
                    from < start && forks(&input.0[own], &input.0[other])
                })
            },
        ),
    ]
}
