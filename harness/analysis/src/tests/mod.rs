//! Conclusions drawn from simulated results, in which the truth is known.

mod against;
mod figures;
mod growth;
mod merging;
mod statistics;
