//! Keep a map, and always try an unexplored cell close by, going there by the shortest known path.
//!
//! The robot remembers walls, so it bumps each once. It turns the short way, and stops where it is
//! when no unexplored cell is left beside an explored one. Among the nearest such cells it prefers
//! those hemmed in by what it knows, since a gap left behind costs a trip later. In a maze it
//! finishes each branch before it leaves.
//!
//! A trip of d commands is found by a search of O(d²) steps, and long trips are rare, so time is
//! close to linear in the n reachable cells, at 1 to 5 commands a cell. Space is two bytes a cell
//! of their bounding box, and a word a cell of the widest search.

mod choice;
mod focus;
mod map;
mod search;

use super::Robot;
use super::compass::{Heading, Point};
use focus::History;
use map::Map;
use search::{Command, Search};

/// Cleans every cell that `robot` can reach.
///
/// ```
/// # use bakeoff_impls::robot::{Simulator, frontier, text};
/// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
/// let mut simulator = Simulator::new(&room);
/// simulator.run(frontier::clean_room);
/// assert_eq!(simulator.finish().cleaned(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn clean_room(robot: &mut impl Robot) {
    let mut map = Map::new();
    let mut search = Search::default();
    let mut here = Point::START;
    let mut pose = map.enter(here, Heading::Up);
    let mut history = History::new();
    robot.clean();

    while map.frontier_len() > 0 {
        let focus = history.focus(&map);
        let mut heading = pose.heading;
        pose = search.plan(&mut map, pose, focus);
        for command in search.commands() {
            match command {
                Command::Step => {
                    robot.step();
                    here = here.next(heading);
                }
                Command::Left => {
                    robot.turn_left();
                    heading = heading.left();
                }
                Command::Right => {
                    robot.turn_right();
                    heading = heading.right();
                }
            }
        }

        if robot.step() {
            robot.clean();
            here = here.next(heading);
            pose = map.enter(here, heading);
            history.record(&map, here, pose);
        } else {
            map.bump(pose);
        }
    }
}
