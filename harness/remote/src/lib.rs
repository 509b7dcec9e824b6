//! Runners whose contenders are in other processes: a worker, or those of two builds. Depend on
//! `bakeoff` instead.

pub mod symbols;
mod twin;
mod worker;

pub use self::twin::Twins;
pub use self::worker::{Functions, Worker, has_valgrind, under_callgrind};
