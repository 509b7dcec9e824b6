//! The usual answer: the search of [`recursive`](super::recursive), marking cells in a hash set.
//!
//! Time is O(n) expected for n reachable cells, most of it hashing. Space is a set entry a cell,
//! and a stack frame a cell of the longest path: a large room overflows the stack.

use std::collections::HashSet;

use super::Robot;
use super::compass::{Heading, Point};
use super::marks::Marks;
use super::recursive::explore;

/// Cleans every cell that `robot` can reach. It may recurse once for each of them.
///
/// ```
/// # use bakeoff_impls::robot::{Simulator, recursive_hashset, text};
/// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
/// let mut simulator = Simulator::new(&room);
/// simulator.run(recursive_hashset::clean_room);
/// assert_eq!(simulator.finish().cleaned(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn clean_room(robot: &mut impl Robot) {
    explore(robot, &mut HashSet::new(), Point::START, Heading::Up);
}

impl Marks for HashSet<Point> {
    #[inline]
    fn mark(&mut self, point: Point) {
        self.insert(point);
    }

    #[inline]
    fn is_marked(&mut self, point: Point) -> bool {
        self.contains(&point)
    }
}
