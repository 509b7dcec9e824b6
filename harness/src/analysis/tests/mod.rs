//! Conclusions drawn from simulated results, in which the truth is known.

pub mod against;
mod crossovers;
mod figures;
mod gate;
mod growth;
mod merging;
mod non_finite;
mod ranking;
pub mod simulated;
mod statistics;
