//! Problems as fuzz targets.

#[cfg(unix)]
mod overflow;

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::Problem;
use crate::check::Fuzzer;

thread_local! {
    /// By the type and address of the function that built them, since a target may fuzz several.
    static FUZZERS: RefCell<HashMap<(TypeId, usize), Rc<Fuzzer>>> = RefCell::default();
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
    let fuzzer = FUZZERS
        .with_borrow(|fuzzers| fuzzers.get(&key).cloned())
        .unwrap_or_else(|| {
            #[cfg(unix)]
            overflow::let_the_fuzzer_see_it();
            let fuzzer = Rc::new(
                Fuzzer::new(problem().erased).unwrap_or_else(|mistakes| panic!("{mistakes}")),
            );
            FUZZERS.with_borrow_mut(|fuzzers| fuzzers.insert(key, Rc::clone(&fuzzer)));
            fuzzer
        });
    if let Err(account) = fuzzer.try_bytes(bytes) {
        panic!("\n{account}");
    }
}
