//! Lists whose values need a larger size than their length does.

use std::fmt::Debug;

use results::FailureReport;
use worker::{Draw, Problem};

use super::check;

fn smallest<I: Debug + 'static>(
    shape: fn(&mut Draw, usize) -> I,
    fails: fn(&I) -> bool,
) -> FailureReport {
    let problem = Problem::new("p").shape("keys", shape).sizes([256]);
    let mut checked = check(
        problem
            .reference("never", |_| false)
            .contender("fails", fails),
    );
    checked.contenders.remove(1).failure.unwrap()
}

fn has_eight_twice(keys: &[usize]) -> bool {
    keys.iter().filter(|&&it| it == 8).count() > 1
}

#[test]
fn a_list_shrinks_while_the_size_stays() {
    let found = smallest(
        |d, n| d.vec(n, |d| d.int(0..=n / 16)),
        |it| has_eight_twice(it),
    );
    assert_eq!((&*found.case.input, found.case.size), ("[8, 8]", 128));
    assert!(
        found.case.replay.contains(":128:tape,0*126,8*2:"),
        "{found:?}"
    );

    let twice = smallest(
        |d, n| (d.bool(), d.vec(2 * n, |d| d.int(0..=n))),
        |it| has_eight_twice(&it.1),
    );
    assert_eq!(twice.case.input, "(false, [8, 8])");
}

#[test]
fn it_stays_whole_where_the_input_would_make_no_sense() {
    let counted = smallest(
        |d, n| (n, d.vec(n, |d| d.int(0..=n))),
        |it| has_eight_twice(&it.1),
    );
    assert_eq!(counted.case.input, "(8, [0, 0, 0, 0, 0, 0, 8, 8])");

    let follow = |links: &Vec<usize>| links.iter().map(|&it| links[it]).sum::<usize>();
    let problem = Problem::new("p")
        .shape("links", |d, n| d.vec(n, |d| d.int(0..n)))
        .sizes([64]);
    let checked = check(
        problem
            .reference("follows", follow)
            .contender("panics", move |links| {
                assert!(!links.contains(&3));
                follow(links)
            }),
    );
    assert_eq!(
        checked.contenders[1].failure.as_ref().unwrap().case.input,
        "[0, 0, 0, 3]"
    );
}
