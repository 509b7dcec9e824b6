//! The judge's text: a room in, a line of counts out.
//!
//! A room comes in any of three forms:
//!
//! - `[[1,1],[0,1]] 0 1`: the grid, in which 1 is open, then the start's row and column.
//! - `room = [[1,1],[0,1]], row = 0, col = 1`, with line breaks anywhere.
//! - A MovingAI map. It names no start, so the first open cell is taken.

mod lists;
mod moving_ai;

use super::{Cell, Cleaning, Room};
use crate::text::{ParseError, Scanner};

/// Reads a room in any of the three forms.
///
/// ```
/// use bakeoff_impls::robot::text::parse;
///
/// let room = parse("[[1,1],[0,1]]\n0\n0")?;
/// assert_eq!(room, parse("room = [[1,1],[0,1]], row = 0, col = 0")?);
/// assert_eq!(room, parse("type octile\nheight 2\nwidth 2\nmap\n..\n@.")?);
/// # Ok::<(), bakeoff_impls::text::ParseError>(())
/// ```
///
/// # Errors
///
/// If the text is in none of the forms, or does not describe a valid [`Room`].
pub fn parse(text: &str) -> Result<Room, ParseError> {
    read(text, None)
}

/// Reads a room, and puts the robot at `start` whether or not the text names a start.
///
/// ```
/// # use bakeoff_impls::robot::{Cell, text};
/// let room = text::parse_with_start("[[1,1]] 0 0", Cell::new(0, 1))?;
/// assert_eq!(room.start(), Cell::new(0, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`parse`].
pub fn parse_with_start(text: &str, start: Cell) -> Result<Room, ParseError> {
    read(text, Some(start))
}

fn read(text: &str, start: Option<Cell>) -> Result<Room, ParseError> {
    let scanner = Scanner::new(text);
    if moving_ai::starts(scanner) {
        moving_ai::read(scanner, start)
    } else {
        lists::read(text, start)
    }
}

/// The line that reports a cleaning of `room`, such as
/// `cleaned=30 reachable=30 moves=58 bumps=46 turns=236`.
///
/// ```
/// # use bakeoff_impls::robot::{Robot, Simulator, text};
/// # let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
/// # let mut simulator = Simulator::new(&room);
/// simulator.clean();
/// let line = text::answer(&room, &simulator.finish());
/// assert_eq!(line, "cleaned=1 reachable=5 moves=0 bumps=0 turns=0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn answer(room: &Room, cleaning: &Cleaning) -> String {
    format!(
        "cleaned={} reachable={} moves={} bumps={} turns={}",
        cleaning.cleaned(),
        room.reachable(),
        cleaning.moves(),
        cleaning.bumps(),
        cleaning.turns(),
    )
}
