//! Problems as fuzz targets.

#[cfg(all(
    fuzzing,
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod mutator;

use std::any::TypeId;
use std::cell::RefCell;

use check::{Check, Settings};
use worker::{AnyProblem, Fuzzed, InProcess};

use crate::Problem;

/// The type and the address of the function that builds a problem.
type Key = (TypeId, usize);

thread_local! {
    /// A target may fuzz several problems.
    static PROBLEMS: RefCell<Vec<(Key, Fuzzed)>> = RefCell::default();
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
    fuzz_any(
        (TypeId::of::<(I, O)>(), problem as usize),
        &|| problem().into(),
        bytes,
    );
}

fn fuzz_any(key: Key, build: &dyn Fn() -> AnyProblem, bytes: &[u8]) {
    let failed = PROBLEMS.with_borrow_mut(|all| {
        let place = all.iter().position(|it| it.0 == key).unwrap_or_else(|| {
            all.push((key, begin(build())));
            all.len() - 1
        });
        let failure = all[place].1.failure(bytes)?;
        Some((all[place].1.problem().clone(), failure))
    });
    if let Some((problem, (case, failure))) = failed {
        let settings =
            Settings::from_env("cargo test").unwrap_or_else(|mistake| panic!("{mistake}"));
        let mut check = Check::new(Box::new(InProcess::new(problem)), settings);
        if let Some(account) = ::check::fuzzed(&mut check, case, failure) {
            panic!("\n{account}");
        }
    }
}

#[cold]
fn begin(problem: AnyProblem) -> Fuzzed {
    // Without a sanitizer, libFuzzer's crash handler would run on a stack that has just
    // overflowed, and the input that did it would be lost.
    sys::handle_faults_on_another_stack();
    #[cfg(all(
        fuzzing,
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    ))]
    mutator::link();
    problem
        .require_sound()
        .unwrap_or_else(|mistake| panic!("{mistake}"));
    Fuzzed::new(problem.into())
}
