//! What a report shows beside the ranking.

mod pictures;
mod tools;

pub(super) use tools::Tool;
