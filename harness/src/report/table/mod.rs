//! Tables as data, so that the terminal, Markdown and the page show the same cells.

mod against;
mod changes;
mod contenders;
mod grid;
mod points;

pub use against::against;
pub use changes::changes;
pub use contenders::{known_wrong, overall, verdicts};
pub use grid::{Cell, Table};
pub use points::{BRIEF_KEY, costs, figures, times};
