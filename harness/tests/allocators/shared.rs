//! What the tests of the allocator forms of `main!` share. Each needs an executable of its own.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bakeoff::Problem;
use libtest_mimic::Arguments;
use serde_json::Value;

#[expect(
    dead_code,
    unused_imports,
    unused_macros,
    reason = "only part of it is needed here"
)]
#[path = "../bench/run.rs"]
mod run;

/// The most allocations that any one `Own` has made.
static MOST: AtomicUsize = AtomicUsize::new(0);

/// A user's allocator, with a state that is lost unless there is only one of it.
pub struct Own(AtomicUsize);

impl Own {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Own {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        MOST.fetch_max(self.0.fetch_add(1, Relaxed) + 1, Relaxed);
        // SAFETY: our caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Its check fails unless `Own` does the allocating.
pub fn problem() -> Problem<(), usize> {
    Problem::new("allocate")
        .input("nothing", 1, || ())
        .reference("buffer", |()| {
            let before = MOST.load(Relaxed);
            black_box(Vec::<u8>::with_capacity(1_000));
            MOST.load(Relaxed) - before
        })
        .checker(|(), &seen| {
            (seen > 0)
                .then_some(())
                .ok_or("`Own` was passed over".into())
        })
}

/// Runs `bench` if this process is the bench target, and otherwise the test of its peak heap.
pub fn main(bench: fn() -> ExitCode, peak: Option<u64>) -> ExitCode {
    if std::env::var_os(run::SUBJECT).is_some() {
        return bench();
    }
    let test = libtest_mimic::Trial::test("the_users_allocator_is_kept", move || {
        let scratch = run::Scratch::new();
        scratch.bench(run::BRIEF).exits(0);
        let problem = scratch.problem();
        let row = run::row(&problem, 0, "buffer");
        assert_eq!(row["status"], "measured");
        assert_eq!(row["heap_bytes"], Value::from(peak));
        Ok(())
    });
    libtest_mimic::run(&Arguments::from_args(), vec![test]).exit_code()
}
