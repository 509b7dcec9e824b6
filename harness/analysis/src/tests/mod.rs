//! Conclusions drawn from simulated results, in which the truth is known.

mod against;
mod growth;
mod merging;
