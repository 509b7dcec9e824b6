//! Tables as data, so that the terminal, Markdown and the page show the same cells.

mod against;
mod changes;
mod contenders;
mod deviations;
mod grid;
mod points;
mod work;

pub use against::against;
pub use changes::changes;
pub use contenders::{known_wrong, overall, slowest_inputs, verdicts};
pub use deviations::{accuracy, allowed, worst_inputs};
pub use grid::{Cell, Column, Table};
pub use points::{BRIEF_KEY, costs, figures, times};
pub use work::{examples, files, hot, of_times, programs, rates, setups};
