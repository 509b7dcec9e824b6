//! Robots with mistakes that people really make. The check has to catch every one.

use std::collections::HashSet;

use super::Robot;
use super::compass::{Heading, Point};
use super::marks::{BitGrid, Marks};
use super::recursive::{back_up, explore};

/// Steps back out of a cell, and forgets to face the way it did before.
pub(super) fn no_turn_back(robot: &mut impl Robot) {
    fn explore(robot: &mut impl Robot, marks: &mut BitGrid, here: Point, mut heading: Heading) {
        robot.clean();
        marks.mark(here);
        for _ in 0..4 {
            if !marks.is_marked(here.next(heading)) && robot.step() {
                explore(robot, marks, here.next(heading), heading);
                robot.turn_right();
                robot.turn_right();
                robot.step();
            }
            robot.turn_right();
            heading = heading.right();
        }
    }
    explore(robot, &mut BitGrid::new(), Point::START, Heading::Up);
}

/// Writes row and column into one string with nothing between, so (1, 10) and (11, 0) are one cell.
pub(super) fn glued_key(robot: &mut impl Robot) {
    struct Keys(HashSet<String>);

    impl Marks for Keys {
        fn mark(&mut self, Point { row, col }: Point) {
            self.0.insert(format!("{row}{col}"));
        }

        fn is_marked(&mut self, Point { row, col }: Point) -> bool {
            self.0.contains(&format!("{row}{col}"))
        }
    }
    explore(robot, &mut Keys(HashSet::new()), Point::START, Heading::Up);
}

/// Cleans after each step, which is right unless the robot cannot take one.
pub(super) fn dirty_start(robot: &mut impl Robot) {
    struct CleanOnArrival<'a, R>(&'a mut R);

    impl<R: Robot> Robot for CleanOnArrival<'_, R> {
        fn step(&mut self) -> bool {
            self.0.step().then(|| self.0.clean()).is_some()
        }

        fn turn_left(&mut self) {
            self.0.turn_left();
        }

        fn turn_right(&mut self) {
            self.0.turn_right();
        }

        fn clean(&mut self) {}
    }
    super::recursive::clean_room(&mut CleanOnArrival(robot));
}

/// Avoids only the cell it came from, which works in a maze and circles for ever anywhere else.
pub(super) fn no_marks(robot: &mut impl Robot) {
    fn explore(robot: &mut impl Robot, is_start: bool) {
        robot.clean();
        for turns in 0..4 {
            if (is_start || turns != 2) && robot.step() {
                explore(robot, false);
                back_up(robot);
            }
            robot.turn_right();
        }
    }
    explore(robot, true);
}
