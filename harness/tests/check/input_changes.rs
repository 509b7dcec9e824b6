//! Contenders that change the input which they share.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::rc::Rc;

use bakeoff::Problem;
use results::Checked;

use crate::fixtures::{assert_says, check};

#[track_caller]
fn assert_changed_input(checked: &Checked, name: &str) {
    assert_says(checked, &[&format!("`{name}` changed its input")]);
    let mut contenders = checked.contenders.iter();
    assert!(
        contenders.all(|c| c.failure.is_none() && !c.passed()),
        "{checked:#?}"
    );
}

#[test]
fn a_reference_that_sorts_the_input_does_not_make_an_idle_contender_pass() {
    let checked = check(|| {
        Problem::new("sort")
            .shape("bytes", |d, n| RefCell::new(d.vec(n, |d| d.any::<u8>())))
            .sizes([64])
            .reference("sorts", |list| {
                list.borrow_mut().sort();
                list.borrow().clone()
            })
            .contender("idle", |list| list.borrow().clone())
    });
    assert_changed_input(&checked, "sorts");
}

#[test]
fn a_change_to_an_input_that_is_made_only_once_is_a_fault_too() {
    let checked = check(|| {
        let fixture = Rc::new(RefCell::new(vec![2, 1]));
        Problem::new("sort")
            .input("fixture", 2, move || Rc::clone(&fixture))
            .reference("sorts", |list| {
                list.borrow_mut().sort();
                list.borrow().clone()
            })
            .contender("idle", |list| list.borrow().clone())
    });
    assert_says(&checked, &["an input that a contender then changed"]);
}

#[test]
fn one_rare_change_does_not_fail_the_others() {
    let checked = check(|| {
        Problem::new("p")
            .shape("number", |d, _| Cell::new(d.int(0..200)))
            .sizes([1])
            .reference("first", Cell::get)
            .contender("changes-77", |n| match n.get() {
                77 => n.replace(78),
                n => n,
            })
            .contender("last", Cell::get)
    });
    assert_changed_input(&checked, "changes-77");
    assert_says(&checked, &["input: Cell { value: 77 }"]);
}

#[test]
fn an_input_that_cannot_be_printed_to_the_end_is_still_checked() {
    #[derive(Debug)]
    struct Ring(OnceCell<Rc<Ring>>);

    struct Secret;

    impl fmt::Debug for Secret {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            panic!("a secret is never printed")
        }
    }

    let checked = check(|| {
        Problem::new("p")
            .shape("ring", |_, _| {
                let ring = Rc::new(Ring(OnceCell::new()));
                ring.0.get_or_init(|| Rc::clone(&ring));
                Ok(ring)
            })
            .shape("secret", |_, _| Err(Secret))
            .sizes([4])
            .reference("a", Result::is_ok)
            .contender("b", Result::is_ok)
    });
    assert!(checked.passed(), "{checked:#?}");
}
