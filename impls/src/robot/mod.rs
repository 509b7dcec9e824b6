//! A blind robot cleans a room (LeetCode 489, Robot Room Cleaner).
//!
//! The robot stands on an open cell of a grid, facing up, and sees nothing. It must clean every
//! cell that it can reach. A contender drives it through the four calls of [`Robot`], and a
//! [`Simulator`] plays the [`Room`] and counts them.
//!
//! ```
//! use bakeoff_impls::robot::{self, Simulator};
//!
//! let room = robot::text::parse("room = [[1,1,1],[1,0,1]], row = 1, col = 0")?;
//! let mut simulator = Simulator::new(&room);
//! simulator.run(robot::clean_room);
//! let cleaning = simulator.finish();
//! assert_eq!(cleaning.cleaned(), room.reachable());
//! assert!(cleaning.commands() >= robot::lower_bound(&room));
//! # Ok::<(), bakeoff_impls::text::ParseError>(())
//! ```

pub mod explicit_stack;
pub mod frontier;
#[cfg(feature = "problems")]
pub mod problem;
pub mod recursive;
pub mod recursive_hashset;
// For the command. It is outside the promise of compatibility.
#[cfg(feature = "problems")]
#[doc(hidden)]
pub mod shapes;
pub mod text;

mod bound;
mod compass;
#[cfg(feature = "problems")]
mod known_wrong;
mod marks;
#[cfg(feature = "problems")]
mod picture;
mod plane;
mod room;
mod simulator;

pub use bound::lower_bound;
pub use room::{Cell, Room, RoomError};
pub use simulator::{Cleaning, Simulator};

/// All that a contender can do. It never sees the room.
///
/// ```
/// use bakeoff_impls::robot::Robot;
///
/// fn clean_to_the_wall(robot: &mut impl Robot) {
///     robot.clean();
///     while robot.step() {
///         robot.clean();
///     }
/// }
/// ```
pub trait Robot {
    /// Steps one cell forward. At a wall it stays where it is and returns `false`.
    fn step(&mut self) -> bool;

    /// Turns 90° to the left, on the spot.
    fn turn_left(&mut self);

    /// Turns 90° to the right, on the spot.
    fn turn_right(&mut self);

    /// Cleans the cell it stands on.
    fn clean(&mut self);
}

/// Cleans every cell that `robot` can reach, with the contender that needs the fewest commands.
///
/// ```
/// # use bakeoff_impls::robot::{Simulator, clean_room, text};
/// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
/// let mut simulator = Simulator::new(&room);
/// simulator.run(clean_room);
/// assert_eq!(simulator.finish().cleaned(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn clean_room(robot: &mut impl Robot) {
    frontier::clean_room(robot);
}
