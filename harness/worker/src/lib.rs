//! The part of bakeoff that is linked with a user's functions: it describes a problem, draws its
//! inputs, calls and times its contenders, and answers requests. Depend on `bakeoff` instead.

mod draw;
mod inspection;
mod problem;
mod run;

pub use draw::{Draw, Drawable, Float, Int, Len};
pub use inspection::{call, measured_input};
pub use problem::{
    AnyProblem, Approx, Contender, Done, Entry, Prepared, Problem, Run, Timed, transfer,
};
#[cfg(feature = "fake")]
pub use run::fake;
pub use run::timing::allocator::Counting;
pub use run::timing::chosen::{Chosen, choose_allocator};
pub use run::{InProcess, program, serve_if_worker};

use protocol::Compiled;

/// How this executable was compiled.
pub fn compiled() -> Compiled {
    Compiled {
        compiler: env!("BAKEOFF_COMPILER").to_owned(),
        rustflags: env!("BAKEOFF_RUSTFLAGS").to_owned(),
        is_optimised: env!("BAKEOFF_OPT_LEVEL") != "0" || !cfg!(debug_assertions),
        source: format!("{}{}", protocol::VERSION, env!("BAKEOFF_SOURCE")),
        has_criterion: cfg!(feature = "criterion"),
        has_allocator: run::timing::allocator::is_installed(),
    }
}
