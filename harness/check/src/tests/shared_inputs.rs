//! Inputs whose clones share their contents, so that one contender can do another's work.

use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use results::{Checked, Referee};
use worker::{Draw, Problem};

use super::check;

/// Its text shows nothing of what it holds.
#[derive(Clone, PartialEq)]
struct Opaque<T>(T);

impl<T> Debug for Opaque<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Opaque")
    }
}

type List = Opaque<Rc<RefCell<Vec<u8>>>>;

impl List {
    fn of(bytes: Vec<u8>) -> Self {
        Self(Rc::new(bytes.into()))
    }

    fn read(&self) -> Vec<u8> {
        self.0.borrow().clone()
    }

    fn sorted_copy(&self) -> Vec<u8> {
        let mut copy = self.read();
        copy.sort_unstable();
        copy
    }

    fn sorted_in_place(&self) -> Vec<u8> {
        self.0.borrow_mut().sort_unstable();
        self.read()
    }
}

fn bytes(d: &mut Draw, n: usize) -> Vec<u8> {
    d.vec(n, |d| d.any())
}

fn lists<O: Debug + PartialEq + 'static>() -> Problem<List, O> {
    let problem = Problem::new("lists").sizes([64]);
    problem.shape("bytes", |d, n| List::of(bytes(d, n)))
}

/// The reference sorts the list for `idle` too.
fn with_idle_rival(problem: Problem<List, Vec<u8>>) -> Problem<List, Vec<u8>> {
    (problem.reference("changes", List::sorted_in_place)).contender("idle", List::read)
}

/// Asserts that the one fault is against the contender `changes`, and that nobody passes.
#[track_caller]
fn assert_caught(checked: &Checked) {
    let [fault] = &checked.faults[..] else {
        panic!("{checked:#?}");
    };
    assert!(fault.message.starts_with("`changes` change"), "{fault:?}");
    assert!(checked.contenders.iter().all(|it| !it.passed()));
}

#[test]
fn a_hidden_change_to_a_clone_that_is_the_output() {
    assert_caught(&check(
        lists()
            .reference_with("changes", |c| c.in_place(|it| drop(it.sorted_in_place())))
            .contender_with("idle", |c| c.in_place(|_| ())),
    ));
}

#[test]
fn a_hidden_change_with_an_output_of_another_type() {
    let checked = check(with_idle_rival(lists()));
    assert_caught(&checked);
    assert!(checked.faults[0].message.contains("`idle` passes only"));
}

#[test]
fn a_hidden_change_by_a_rival_is_not_charged_to_the_reference() {
    assert_caught(&check(
        lists()
            .reference("copies", List::sorted_copy)
            .contender("copies-too", List::sorted_copy)
            .contender("changes", List::sorted_in_place)
            .contender("idle", List::read),
    ));
}

#[test]
fn a_hidden_change_under_a_checker() {
    let problem = with_idle_rival(lists())
        .checker(|_, output| output.is_sorted().then_some(()).ok_or("unsorted".into()));
    assert_caught(&check(problem));
}

#[test]
fn a_hidden_change_to_a_fixed_input() {
    let problem = Problem::new("fixed").input("three", 3, || List::of(vec![3, 1, 2]));
    assert_caught(&check(with_idle_rival(problem)));
}

#[test]
fn a_hidden_change_where_every_case_is_tried() {
    let bits = |d: &mut Draw, n| List::of(d.vec(n, |d| d.int(0..2)));
    let problem = Problem::new("bits").shape("bits", bits).sizes([3]);
    assert_caught(&check(with_idle_rival(problem)));
}

#[test]
fn a_hidden_change_at_some_large_sizes_only() {
    for sizes in [3_000..usize::MAX, 400..1_500] {
        let at = |there: fn(&List) -> Vec<u8>| {
            let sizes = sizes.clone();
            move |list: &List| match sizes.contains(&list.read().len()) {
                true => there(list),
                false => list.sorted_copy(),
            }
        };
        assert_caught(&check(
            lists()
                .sizes([4_000])
                .reference("changes", at(List::sorted_in_place))
                .contender("idle", at(List::read)),
        ));
    }
}

#[test]
fn a_hidden_change_behind_a_mutex() {
    assert_caught(&check(
        Problem::new("locked")
            .shape("bytes", |d, n| Opaque(Arc::new(Mutex::new(bytes(d, n)))))
            .sizes([64])
            .reference("changes", |list| {
                let mut list = list.0.lock().unwrap();
                list.sort_unstable();
                list.clone()
            })
            .contender("idle", |list| list.0.lock().unwrap().clone()),
    ));
}

#[test]
fn a_change_far_into_the_text_even_if_no_output_depends_on_it() {
    let padded = |d: &mut Draw, n| ("x".repeat(10_000), Rc::new(RefCell::new(bytes(d, n))));
    assert_caught(&check(
        Problem::new("padded")
            .shape("bytes", padded)
            .sizes([64])
            .reference("reads", |(_, list)| list.borrow().len())
            .contender("changes", |(_, list)| list.take().len()),
    ));
}

#[test]
fn sharing_what_nobody_changes_is_no_fault() {
    let table = Rc::new([7, 8, 9]);
    let checked = check(
        Problem::new("shared")
            .shape("bytes", move |d, n| {
                (Rc::clone(&table), Rc::new(bytes(d, n)))
            })
            .sizes([300])
            .reference_with("make-mut", |c| {
                c.in_place(|(_, list)| Rc::make_mut(list).sort_unstable())
            })
            .contender_with("stable", |c| {
                c.in_place(|(_, list)| Rc::make_mut(list).sort())
            }),
    );
    assert!(
        checked.passed() && checked.warnings.is_empty(),
        "{checked:#?}"
    );
}

#[test]
fn outputs_in_the_order_of_a_hash_set_are_no_sign_of_a_change() {
    use std::collections::HashSet;
    let checked = check(
        Problem::new("sets")
            .shape("bytes", |d, n| HashSet::<u8>::from_iter(bytes(d, n)))
            .sizes([64])
            .reference("first", |set| set.iter().next().copied())
            .contender("found", |set| set.iter().find(|_| true).copied()),
    );
    assert!(checked.passed(), "{checked:#?}");
}

#[test]
fn a_hidden_change_at_a_size_that_is_only_measured() {
    use protocol::{Case, Recipe};
    use worker::fake::Fake;

    use crate::{Check, Settings};

    // Lists of one element are sorted already.
    let problem = with_idle_rival(lists().check_up_to(1));
    let settings = Settings {
        cases: Some(50),
        ..Settings::new("cargo bench")
    };
    let mut check = Check::new(Fake::new(problem), settings);
    crate::run(&mut check, &mut |_| {}).unwrap();
    assert!(check.checked().passed());
    let measured = [Case::new(0, 64, Recipe::Uniform(1))];
    check.verify(&measured, &[0, 1]).unwrap();
    assert_caught(&check.checked());
}
