//! Address space that is reserved and never used.

use std::hint::black_box;
use std::thread;

use bakeoff::Problem;
use results::Verdict;
use wording::Account;

use crate::fixtures::{assert_agrees, check, failure};

const LIMIT: usize = 32 << 20;

/// Its contender's thread has a stack four times the limit, and uses next to none of it.
fn threaded() -> Problem<u8, u8> {
    let on_a_thread = |&n: &u8| {
        let builder = thread::Builder::new().stack_size(4 * LIMIT);
        builder.spawn(move || n).unwrap().join().unwrap()
    };
    let problem = Problem::new("copy")
        .memory_limit(LIMIT)
        .input("one", 1, || 7);
    problem
        .reference("plain", |&n| n)
        .contender("threaded", on_a_thread)
}

#[test]
fn a_large_stack_that_is_not_used_is_no_failure() {
    let checked = check(|| threaded().min_size(1));
    assert!(checked.passed(), "{}", checked.account("p"));
    assert!(
        checked
            .notes
            .iter()
            .any(|note| note.starts_with("`threaded` reserves"))
    );
}

#[test]
fn the_memory_in_use_is_still_limited() {
    let checked = check(|| {
        threaded().input("two", 2, || 8).contender("runaway", |&n| {
            let mut kept = Vec::new();
            // So that it ends even if nothing stops it.
            while n == 8 && kept.len() < 2_048 {
                kept.push(black_box(vec![1_u8; 1 << 20]));
            }
            n
        })
    });
    assert_agrees(&checked, "threaded");
    failure(&checked, "runaway", Verdict::OutOfMemory);
}
