//! `bakeoff solve robot`

use bakeoff::internal::Listing;
use bakeoff_impls::robot::{self, Cell, Room, Simulator, problem, text};

use super::call::{USUAL_STACK, call, refusal};
use super::{Answer, Input};

/// The most stack that a recursive contender is given.
const LARGEST_STACK: usize = 256 << 20;

pub fn solve(input: Input, contender: Option<Listing>, start: Option<&str>) -> Answer {
    let room = match start.map(cell).transpose()? {
        None => input.parse(text::parse)?,
        Some(start) => input.parse(|room| text::parse_with_start(room, start))?,
    };
    let cleaning = match contender {
        None => {
            let mut simulator = Simulator::new(&room);
            simulator.run(robot::clean_room);
            simulator.finish()
        }
        Some(contender) => {
            let stack = stack_for(&contender, &room)?;
            call(problem::robot, &contender, room.clone(), room.size(), stack)?
        }
    };
    Ok(text::answer(&room, &cleaning))
}

fn cell(start: &str) -> Result<Cell, String> {
    let number = |text: &str| text.trim().parse().ok();
    let cell = |(row, col)| Some(Cell::new(number(row)?, number(col)?));
    start.split_once(',').and_then(cell).ok_or_else(|| {
        format!("--start takes ROW,COL counted from 0, such as 3,5, but is {start:?}")
    })
}

/// The usual stack holds `may_run_out_above` cells, and at worst every reachable cell is on it.
fn stack_for(contender: &Listing, room: &Room) -> Result<usize, String> {
    let (cells, safe) = (room.reachable(), contender.may_run_out_above.max(1));
    let (stacks, most_stacks) = (cells.div_ceil(safe), LARGEST_STACK / USUAL_STACK);
    if stacks > most_stacks {
        let why = format!(
            "recurses once a cell and could overflow its stack: it takes up to {} reachable cells, \
             and this room has {cells}",
            most_stacks * safe
        );
        return Err(refusal(&contender.name, &why));
    }
    Ok(stacks * USUAL_STACK)
}
