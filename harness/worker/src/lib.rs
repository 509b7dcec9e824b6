//! The part of bakeoff that is linked with a user's functions: it describes a problem, draws its
//! inputs, calls and times its contenders, and answers requests. Depend on `bakeoff` instead.

mod draw;
#[cfg_attr(
    not(all(feature = "search", target_os = "linux")),
    allow(dead_code, reason = "most builds edit nothing")
)]
mod edits;
mod inspection;
mod problem;
mod run;

pub use draw::{Draw, Drawable, Float, Int, Len, suggest};
pub use inspection::{call, measured_input};
pub use problem::{
    AnyProblem, Approx, Contender, Done, Entry, Prepared, Problem, Run, Timed, transfer,
};
#[cfg(feature = "fake")]
pub use run::fake;
pub use run::timing::allocator::Counting;
pub use run::timing::chosen::{Chosen, choose_allocator};
pub use run::{Fuzzed, InProcess, program, serve_if_worker};

use protocol::{Compiled, text};

/// The source that a time depends on.
const TIMING: [&str; 7] = [
    include_str!("problem/staged.rs"),
    include_str!("run/in_process/turns.rs"),
    include_str!("run/serving.rs"),
    include_str!("run/timing/allocator.rs"),
    include_str!("run/timing/clock.rs"),
    include_str!("run/timing/pacer.rs"),
    include_str!("run/timing/setup.rs"),
];

/// How this executable was compiled.
pub fn compiled() -> Compiled {
    Compiled {
        compiler: env!("BAKEOFF_COMPILER").to_owned(),
        rustflags: env!("BAKEOFF_RUSTFLAGS").to_owned(),
        is_optimised: env!("BAKEOFF_OPT_LEVEL") != "0" || !cfg!(debug_assertions),
        source: (TIMING.iter()).fold(protocol::VERSION.to_owned(), |all, it| {
            format!("{:016x}", text::hash(&(all + it)))
        }),
        has_criterion: cfg!(feature = "criterion"),
        has_allocator: run::timing::allocator::is_installed(),
    }
}

/// For the command, which builds this crate again for whatever compiler the user has.
#[cfg(feature = "source")]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
