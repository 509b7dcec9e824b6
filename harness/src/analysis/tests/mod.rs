//! Conclusions drawn from simulated results, in which the truth is known.

mod crossovers;
mod figures;
mod gate;
mod growth;
mod merging;
mod ranking;
pub mod simulated;
mod statistics;
