//! A robot's route through a room, as SVG.

use super::{Cell, Cleaning, Room};

/// The side of a cell, in the picture's units.
const CELL: i64 = 16;

/// How far the route keeps to its right, so that going and coming back are two lines.
const LANE: i64 = 2;

/// Walls are grey, and the route runs from a green dot to an orange square.
pub(super) fn route(room: &Room, cleaning: &Cleaning) -> String {
    let route = cleaning.route().unwrap_or_default();
    let walls = room.cells().filter(|&cell| !room.is_open(cell));
    let (start_x, start_y) = centre(room.start());
    let (end_x, end_y) = centre(route.last().copied().unwrap_or(room.start()));
    format!(
        include_str!("picture.svg"),
        width = room.width() as i64 * CELL,
        height = room.height() as i64 * CELL,
        commands = cleaning.commands(),
        walls = walls.map(square).collect::<String>(),
        route = route.windows(2).map(lane).collect::<String>(),
        start_x = start_x,
        start_y = start_y,
        end_x = end_x,
        end_y = end_y,
    )
}

fn centre(cell: Cell) -> (i64, i64) {
    let middle = |at: usize| at as i64 * CELL + CELL / 2;
    (middle(cell.col()), middle(cell.row()))
}

fn square(cell: Cell) -> String {
    let (x, y) = (cell.col() as i64 * CELL, cell.row() as i64 * CELL);
    format!("M{x} {y}h{CELL}v{CELL}h-{CELL}z")
}

/// One move, kept to the robot's right and cut short at both ends, so that turns join up.
fn lane(cells: &[Cell]) -> String {
    let ((x0, y0), (x1, y1)) = (centre(cells[0]), centre(cells[1]));
    let (dx, dy) = (LANE * (x1 - x0).signum(), LANE * (y1 - y0).signum());
    let (from_x, from_y) = (x0 + dx - dy, y0 + dy + dx);
    let (to_x, to_y) = (x1 - dx - dy, y1 - dy + dx);
    format!(" {from_x},{from_y} {to_x},{to_y}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::robot::{Robot, Simulator};

    #[test]
    fn going_and_coming_back_are_two_lines() {
        let room = Room::new(&[[true, false], [true, true]], Cell::new(1, 0)).unwrap();
        let mut robot = Simulator::new(&room).with_route();
        robot.step();
        robot.turn_left();
        robot.turn_left();
        robot.step();
        robot.turn_left();
        robot.step();
        let svg = route(&room, &robot.finish());
        assert!(
            svg.contains(r#"points="8,24 10,22 10,10 6,10 6,22 10,26 22,26 24,24""#),
            "{svg}"
        );
        assert!(svg.contains(r#"d="M16 0h16v16h-16z""#), "{svg}");
    }
}
