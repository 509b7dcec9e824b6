//! Tables as data, so that the terminal, Markdown and the page show the same cells.

mod against;
mod changes;
mod contenders;
mod deviations;
mod grid;
mod points;
mod ratios;
mod sizes;
mod work;

pub use against::{against, against_of, speed};
pub use changes::{changes, changes_of, other_changes};
pub use contenders::{overall, slowest_inputs, verdicts};
pub use deviations::{accuracy, allowed, worst_inputs};
pub use grid::{Cell, Column, Table, notes};
pub use points::{BRIEF_KEY, costs, figures, metrics, times};
pub use ratios::{speed_up, speed_ups};
pub use work::{examples, files, first_meetings, hot, of_times, programs, rates, setups, steps};
