//! Depth-first search by recursion, marking cells in a bit grid that grows.
//!
//! The robot cleans its cell and tries the four ways out clockwise. After exploring one it backs
//! up, so each call leaves it as it found it. Walls are not remembered.
//!
//! Time is O(n) for n reachable cells, at 10 to 12 commands a cell. Space is a bit a cell of their
//! bounding box, and a stack frame a cell of the longest path: a large room overflows the stack.

use super::Robot;
use super::compass::{Heading, Point};
use super::marks::{BitGrid, Marks};

/// Cleans every cell that `robot` can reach. It may recurse once for each of them.
///
/// ```
/// # use bakeoff_impls::robot::{Simulator, recursive, text};
/// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
/// let mut simulator = Simulator::new(&room);
/// simulator.run(recursive::clean_room);
/// assert_eq!(simulator.finish().cleaned(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn clean_room(robot: &mut impl Robot) {
    explore(robot, &mut BitGrid::new(), Point::START, Heading::Up);
}

pub(super) fn explore(
    robot: &mut impl Robot,
    marks: &mut impl Marks,
    here: Point,
    mut heading: Heading,
) {
    robot.clean();
    marks.mark(here);
    for _ in 0..4 {
        let ahead = here.next(heading);
        if !marks.is_marked(ahead) && robot.step() {
            explore(robot, marks, ahead, heading);
            back_up(robot);
        }
        robot.turn_right();
        heading = heading.right();
    }
}

/// Goes one cell backward, and faces the same way as before.
pub(super) fn back_up(robot: &mut impl Robot) {
    robot.turn_right();
    robot.turn_right();
    robot.step();
    robot.turn_right();
    robot.turn_right();
}
