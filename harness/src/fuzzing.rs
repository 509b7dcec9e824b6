//! Problems as fuzz targets.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::HashMap;

use check::{Check, Settings};
use worker::InProcess;

use crate::Problem;

thread_local! {
    /// By the type and address of the function that built them, since a target may fuzz several.
    static CHECKS: RefCell<HashMap<(TypeId, usize), Box<Check>>> = RefCell::default();
}

/// Judges a problem's contenders on the case that a fuzzer's `bytes` stand for.
///
/// The problem is built once, and its contenders run in this process, where coverage is counted.
/// If one crashes or hangs, the fuzzer leaves the bytes in `fuzz/artifacts/`, and the next
/// `cargo test` names the contender and shrinks the input.
///
/// ```
/// # use bakeoff::Problem;
/// # macro_rules! fuzz_target { ($target:expr) => { $target(b"some bytes") } }
/// fn sort() -> Problem<Vec<u8>, Vec<u8>> {
///     Problem::new("sort")
///         .shape("random", |d, n| d.vec(n, |d| d.any::<u8>()))
///         .reference_with("stable", |c| c.in_place(|v| v.sort()))
///         .contender_with("unstable", |c| c.in_place(|v| v.sort_unstable()))
/// }
///
/// fuzz_target!(|bytes: &[u8]| bakeoff::fuzz(sort, bytes));
/// ```
///
/// # Panics
///
/// If a contender is wrong or panics, with the shrunk input, which is also saved in
/// `bakeoff-regressions/`. Also if the problem's description has a mistake.
pub fn fuzz<I: 'static, O: 'static>(problem: fn() -> Problem<I, O>, bytes: &[u8]) {
    let key = (TypeId::of::<(I, O)>(), problem as usize);
    let check = CHECKS.with_borrow_mut(|checks| checks.remove(&key));
    let mut check = check.unwrap_or_else(|| {
        // Without a sanitizer, libFuzzer's crash handler would run on a stack that has just
        // overflowed, and the input that did it would be lost.
        sys::handle_faults_on_another_stack();
        let problem = worker::AnyProblem::from(problem());
        let settings = (problem.require_sound()).and_then(|()| Settings::from_env("cargo test"));
        let settings = settings.unwrap_or_else(|mistake| panic!("{mistake}"));
        Check::new(Box::new(InProcess::new(problem.into())), settings).into()
    });
    if let Some(account) = check.fuzz(bytes) {
        panic!("\n{account}");
    }
    CHECKS.with_borrow_mut(|checks| checks.insert(key, check));
}
