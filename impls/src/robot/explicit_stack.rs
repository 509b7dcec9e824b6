//! The commands and the bit grid of [`recursive`](super::recursive), from a stack on the heap.
//!
//! Place and heading can be worked out again while backing up, so all that a level has to keep is
//! how many of its four ways out are left to try.
//!
//! Time is O(n) for n reachable cells. Space is a bit a cell of their bounding box and a byte a
//! cell of the longest path, all on the heap.

use super::Robot;
use super::compass::{Heading, Point};
use super::marks::{BitGrid, Marks};
use super::recursive::back_up;

/// Cleans every cell that `robot` can reach.
///
/// ```
/// # use bakeoff_impls::robot::{Simulator, explicit_stack, text};
/// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
/// let mut simulator = Simulator::new(&room);
/// simulator.run(explicit_stack::clean_room);
/// assert_eq!(simulator.finish().cleaned(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn clean_room(robot: &mut impl Robot) {
    let mut marks = BitGrid::new();
    let (mut here, mut heading) = (Point::START, Heading::Up);
    let mut ways_left: u8 = 4;
    let mut stack = Vec::new();
    robot.clean();
    marks.mark(here);
    loop {
        let ahead = here.next(heading);
        if ways_left == 0 {
            let Some(earlier) = stack.pop() else { return };
            back_up(robot);
            (here, ways_left) = (here.next(heading.back()), earlier);
        } else if !marks.is_marked(ahead) && robot.step() {
            stack.push(ways_left);
            (here, ways_left) = (ahead, 4);
            robot.clean();
            marks.mark(here);
            continue;
        }
        robot.turn_right();
        heading = heading.right();
        ways_left -= 1;
    }
}
