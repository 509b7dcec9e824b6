//! Calling the closures and programs of a problem, and saying what happened. It decides nothing.

mod afresh;
mod answers;
mod batch;
#[cfg_attr(not(feature = "criterion"), path = "no_criterion.rs")]
mod criterion_run;
#[cfg(feature = "fake")]
pub mod fake;
mod fuzzed;
mod glance;
mod in_process;
#[cfg_attr(
    not(all(feature = "search", target_os = "linux")),
    allow(dead_code, reason = "most builds search nothing")
)]
mod known;
mod meant;
mod preview;
mod printed;
pub mod program;
#[cfg_attr(
    not(all(feature = "search", target_os = "linux")),
    path = "search/absent.rs"
)]
mod search;
mod serving;
mod setup;
mod strict;
mod sweep;
pub(crate) mod timing;
mod universal;

pub use fuzzed::Fuzzed;
pub use in_process::InProcess;
pub use serving::serve_if_worker;
