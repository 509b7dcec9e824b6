//! The Hilbert curve: its contenders against each other, its laws, its kernels and its text.

#[cfg(feature = "problems")]
#[path = "../cases/mod.rs"]
mod cases;
mod errors;
mod kernels;
mod laws;
mod points;
#[cfg(feature = "problems")]
mod problems;
#[path = "../seeded/mod.rs"]
mod seeded;
mod text;

use std::fmt::Debug;

use bakeoff_impls::hilbert::Step;

fn narrow<T: TryFrom<u64, Error: Debug>>(value: u64) -> T {
    value.try_into().unwrap()
}

/// A step type whose steps and coordinates [`narrow`] can make.
trait Width: Step<Coordinate: TryFrom<u64, Error: Debug>> + TryFrom<u64, Error: Debug> {}
impl Width for u32 {}
impl Width for u64 {}
