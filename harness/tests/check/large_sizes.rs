//! Mistakes that show only at the sizes that are measured, or a little past them.

use std::time::Duration;

use bakeoff::Problem;
use bakeoff::internal::Settings;
use results::{Checked, Verdict};
use wording::Account;

use crate::fixtures::{assert_agrees, checks, failure, settings};

fn sum(bytes: &[u8]) -> u64 {
    bytes.iter().map(|&it| u64::from(it)).sum()
}

fn sums() -> Problem<Vec<u8>, u64> {
    Problem::new("p")
        .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
        .reference("plain", |list| sum(list))
}

/// Each try of such an input is slow.
fn unshrunk() -> Settings {
    Settings {
        shrink_time: Duration::ZERO,
        ..settings()
    }
}

fn reach(checked: &Checked) -> &str {
    let note = checked
        .notes
        .iter()
        .find_map(|it| it.strip_prefix("The search for bugs went up to size "));
    note.expect("a pass says how far it went")
}

#[test]
fn by_default_the_check_goes_past_the_largest_measured_size() {
    let check = checks(|_| {
        let drops_a_remainder = |sizes: std::ops::Range<usize>| {
            move |list: &Vec<u8>| match sizes.contains(&list.len()) {
                true => list.chunks_exact(8).map(sum).sum(),
                false => sum(list),
            }
        };
        let narrow_count = |list: &Vec<u8>| match list.iter().filter(|&&it| it == 0).count() {
            65_536.. => 1,
            _ => sum(list),
        };
        sums()
            .contender("large", drops_a_remainder(10_000..usize::MAX))
            .contender("middling", drops_a_remainder(10_000..20_000))
            .contender("past", drops_a_remainder(65_537..usize::MAX))
            // Only bytes that are nearly all 0xFF overflow 24 bits.
            .contender("lane", |list| sum(list) % (1 << 24))
            .contender("zeros", narrow_count)
            .contender("right", |list| list.chunks(8).map(sum).sum())
    });
    let checked = check(0, unshrunk());
    for name in ["large", "middling", "past", "lane", "zeros"] {
        assert_eq!(
            failure(&checked, name, Verdict::WrongAnswer).case.found_by,
            "random search"
        );
    }
    assert_agrees(&checked, "right");
    assert_eq!(reach(&checked), "69,631.");
}

#[test]
fn the_users_own_sizes_are_reached_and_never_passed() {
    let check = checks(|is_capped| {
        let problem = sums().sizes([20_000]);
        let problem = if is_capped == 1 {
            problem.check_up_to(9_000)
        } else {
            problem
        };
        problem
            .contender("odd", |list| sum(list) + u64::from(list.len() == 19_999))
            .contender("beyond", |list| sum(list) + u64::from(list.len() > 20_000))
            .contender_with("small", |c| c.call(|list| sum(list)).max_size(100))
    });
    let checked = check(0, unshrunk());
    failure(&checked, "odd", Verdict::WrongAnswer);
    assert_agrees(&checked, "beyond");
    assert!(reach(&checked).starts_with("20,000, for `small` to "));
    let checked = check(1, unshrunk());
    assert!(checked.passed() && reach(&checked).starts_with("9,000, "));
    assert!(reach(&checked).ends_with("`check_up_to` takes it further."));
}

#[test]
fn a_shape_that_cannot_make_our_sizes_is_no_fault_unless_they_are_the_users() {
    let check = checks(|is_declared| {
        let problem = Problem::new("p")
            .shape("keys", |d, n| d.distinct(n, 0..=u16::MAX))
            .reference("len", Vec::len)
            .contender("count", |keys| keys.iter().map(|_| 1).sum());
        if is_declared == 1 {
            problem.sizes([70_000])
        } else {
            problem
        }
    });
    let checked = check(0, unshrunk());
    assert!(checked.passed(), "{}", checked.account("p"));
    assert_eq!(reach(&checked), "65,536.");
    assert!(
        check(1, unshrunk()).faults[0]
            .message
            .contains("`Draw::distinct` was asked for 69999")
    );
}
