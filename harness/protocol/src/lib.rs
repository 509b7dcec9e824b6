//! What a worker and the process that drives it both know: a problem as data, and the requests and
//! answers between them. Depend on `bakeoff` instead.

pub mod activity;
mod answers;
mod batch;
mod case;
mod command;
mod corpus;
pub mod criterion;
mod description;
mod deviations;
pub mod digest;
mod ending;
mod failure;
mod figures;
mod folder;
pub mod fuzzed;
mod limits;
mod listing;
mod mistakes;
mod mutant;
mod names;
mod orders;
pub mod panics;
mod placement;
mod random;
mod requests;
mod runner;
pub mod search;
mod shape;
mod surroundings;
mod tape;
pub mod text;
mod tolerance;
mod turn;
mod verdict;
pub mod wire;

pub use activity::Activity;
pub use answers::*;
pub use batch::*;
pub use case::*;
pub use command::*;
pub use corpus::*;
pub use description::*;
pub use deviations::*;
pub use digest::Digest;
pub use ending::*;
pub use failure::*;
pub use figures::*;
pub use folder::*;
pub use limits::*;
pub use listing::*;
pub use mutant::mutant;
pub use names::*;
pub use orders::*;
pub use placement::*;
pub use random::*;
pub use requests::*;
pub use runner::*;
pub use shape::*;
pub use surroundings::*;
pub use tape::*;
pub use text::Excerpt;
pub use tolerance::*;
pub use turn::*;
pub use verdict::*;

/// A hash of this crate's source. Two sides with different ones cannot understand each other.
pub const VERSION: &str = env!("BAKEOFF_SOURCE");

/// For the command, which builds this crate again for whatever compiler the user has.
#[cfg(feature = "source")]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
