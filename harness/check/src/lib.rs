//! Finding out whether the contenders agree.
//!
//! A [`Check`] holds what has been found. [`run`] takes it through the usual stages, and the other
//! functions here through those that one case, a program or a search needs. All of them hand their cases
//! to `cases`, which has `judge` say who is wrong, `minimize` shrink that, and `record` write it down.

mod alone;
mod as_text;
mod cases;
mod cases_bar;
mod check;
mod compare;
mod counterexample;
mod difference;
mod explain;
mod faults;
mod fuzzed;
pub mod guided;
mod hash_order;
mod input_changes;
mod judge;
mod log;
mod measured;
mod memory;
mod minimize;
mod order;
mod origin;
mod passes;
mod plan;
mod queries;
mod record;
mod saved;
mod settings;
mod shrink;
mod smoke;
mod stages;
mod state;
mod steps;
mod strict;
mod symptom;
#[cfg(test)]
mod tests;
mod token;

pub use cases_bar::{CasesBar, Reached};
pub use check::Check;
pub use fuzzed::fuzzed;
pub use order::{Turn, run, run_with};
pub use passes::{Until, run_in_passes};
pub use saved::problems_with_saved_failures;
pub use settings::{DEFAULT_CASES, Settings};
pub use shrink::{Halt, shrink};
pub use smoke::smoke;
pub use stages::files::fixed_cases;
pub use token::{read_recipe, write_recipe};
