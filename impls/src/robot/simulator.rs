//! A robot in a room, with counters and a budget.

use std::fmt::{self, Debug};
use std::panic::{self, AssertUnwindSafe};

use super::compass::Heading;
use super::{Cell, Robot, Room};

/// Calls allowed for each cell of the room. A depth-first robot makes at most 14.
const BUDGET_PER_CELL: u64 = 64;

/// What a contender unwinds with when its budget is spent.
struct OverBudget;

/// A [`Robot`] in a [`Room`]. It counts commands, and stops a contender that goes on for ever.
///
/// ```
/// use bakeoff_impls::robot::{Cell, Robot, Room, Simulator};
///
/// let room = Room::new(&[[true, true]], Cell::new(0, 0))?;
/// let mut simulator = Simulator::new(&room);
/// simulator.run(|robot| {
///     robot.turn_right();
///     while robot.step() {
///         robot.clean();
///     }
/// });
/// let cleaning = simulator.finish();
/// assert_eq!((cleaning.moves(), cleaning.bumps(), cleaning.turns()), (1, 1, 1));
/// assert_eq!(cleaning.first_missed(&room), Some(Cell::new(0, 0)));
/// # Ok::<(), bakeoff_impls::robot::RoomError>(())
/// ```
#[derive(Debug)]
pub struct Simulator<'a> {
    room: &'a Room,
    index: usize,
    heading: Heading,
    budget: u64,
    cleaning: Cleaning,
}

impl<'a> Simulator<'a> {
    /// A robot at the start of `room`, facing up, with a budget of 64 calls a cell.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Robot, Simulator, text};
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// let mut simulator = Simulator::new(&room);
    /// assert!(simulator.step());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(room: &'a Room) -> Self {
        let floor = |&open: &bool| if open { Floor::Dirty } else { Floor::Wall };
        Self {
            room,
            index: room.index(room.start()),
            heading: Heading::Up,
            budget: BUDGET_PER_CELL * room.size() as u64,
            cleaning: Cleaning {
                floor: room.layout().iter().map(floor).collect(),
                moves: 0,
                bumps: 0,
                turns: 0,
                was_stopped: false,
                route: None,
            },
        }
    }

    /// Also keeps the [route](Cleaning::route) from here on.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Simulator, text};
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// let simulator = Simulator::new(&room).with_route();
    /// assert_eq!(simulator.finish().route(), Some(&[room.start()][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_route(mut self) -> Self {
        self.cleaning.route = Some(vec![self.room.cell(self.index)]);
        self
    }

    /// Lets `contender` drive the robot until it returns or its budget is spent.
    ///
    /// The calls of [`Robot`] cannot fail, so the first one past the budget unwinds, silently, to
    /// here. A panic of the contender's own goes on its way.
    ///
    /// Under `panic = "abort"`, a robot that never stops therefore ends the process.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Robot, Simulator, text};
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// let mut simulator = Simulator::new(&room);
    /// simulator.run(|robot| robot.clean());
    /// assert_eq!(simulator.finish().cleaned(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run(&mut self, contender: impl FnOnce(&mut Self)) {
        match panic::catch_unwind(AssertUnwindSafe(|| contender(self))) {
            Err(payload) if !payload.is::<OverBudget>() => panic::resume_unwind(payload),
            _ => {}
        }
    }

    /// What the robot has done.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Simulator, text};
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// assert_eq!(Simulator::new(&room).finish().commands(), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn finish(self) -> Cleaning {
        self.cleaning
    }

    #[inline]
    fn charge(&mut self) {
        match self.budget.checked_sub(1) {
            Some(left) => self.budget = left,
            None => self.stop(),
        }
    }

    #[cold]
    fn stop(&mut self) -> ! {
        self.cleaning.was_stopped = true;
        panic::resume_unwind(Box::new(OverBudget))
    }

    #[inline]
    fn face(&mut self, heading: Heading) {
        self.charge();
        self.cleaning.turns += 1;
        self.heading = heading;
    }
}

impl Robot for Simulator<'_> {
    #[inline]
    fn step(&mut self) -> bool {
        self.charge();
        let ahead = self.heading.next_index(self.index, self.room.stride());
        if self.cleaning.floor[ahead] == Floor::Wall {
            self.cleaning.bumps += 1;
            return false;
        }
        self.cleaning.moves += 1;
        self.index = ahead;
        if let Some(route) = &mut self.cleaning.route {
            extend_route(route, self.room, ahead);
        }
        true
    }

    #[inline]
    fn turn_left(&mut self) {
        self.face(self.heading.left());
    }

    #[inline]
    fn turn_right(&mut self) {
        self.face(self.heading.right());
    }

    #[inline]
    fn clean(&mut self) {
        self.charge();
        self.cleaning.floor[self.index] = Floor::Clean;
    }
}

/// Out of line, so that a run with no route pays only for a branch.
#[cold]
fn extend_route(route: &mut Vec<Cell>, room: &Room, index: usize) {
    route.push(room.cell(index));
}

/// Walls are kept with the dirt, so that a step and a cleaning share one cache miss.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Floor {
    Wall,
    Dirty,
    Clean,
}

/// What a robot did in a [`Simulator`].
///
/// ```
/// # use bakeoff_impls::robot::{Cleaning, Simulator, clean_room, text};
/// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
/// let mut simulator = Simulator::new(&room);
/// simulator.run(clean_room);
/// let cleaning: Cleaning = simulator.finish();
/// assert_eq!(cleaning.first_missed(&room), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Cleaning {
    /// By the room's indices.
    floor: Vec<Floor>,
    moves: u64,
    bumps: u64,
    turns: u64,
    was_stopped: bool,
    route: Option<Vec<Cell>>,
}

impl Cleaning {
    /// How many different cells were cleaned.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Robot, Simulator, text};
    /// # let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// # let mut simulator = Simulator::new(&room);
    /// simulator.clean();
    /// simulator.clean();
    /// assert_eq!(simulator.finish().cleaned(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cleaned(&self) -> usize {
        self.floor
            .iter()
            .filter(|&&floor| floor == Floor::Clean)
            .count()
    }

    /// Steps that succeeded.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Robot, Simulator, text};
    /// # let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// # let mut simulator = Simulator::new(&room);
    /// while simulator.step() {}
    /// assert_eq!(simulator.finish().moves(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// Steps that failed at a wall.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Robot, Simulator, text};
    /// # let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// # let mut simulator = Simulator::new(&room);
    /// while simulator.step() {}
    /// assert_eq!(simulator.finish().bumps(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bumps(&self) -> u64 {
        self.bumps
    }

    /// Turns of 90°.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Robot, Simulator, text};
    /// # let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// # let mut simulator = Simulator::new(&room);
    /// simulator.turn_left();
    /// simulator.turn_right();
    /// assert_eq!(simulator.finish().turns(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// Moves, bumps and turns together. Cleaning is not counted.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Robot, Simulator, text};
    /// # let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// # let mut simulator = Simulator::new(&room);
    /// simulator.turn_left();
    /// simulator.step();
    /// simulator.clean();
    /// assert_eq!(simulator.finish().commands(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn commands(&self) -> u64 {
        self.moves + self.bumps + self.turns
    }

    /// Whether the contender was stopped for passing its budget.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Robot, Simulator, text};
    /// # let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// # let mut simulator = Simulator::new(&room);
    /// simulator.run(|robot| loop { robot.turn_left() });
    /// assert!(simulator.finish().was_stopped());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn was_stopped(&self) -> bool {
        self.was_stopped
    }

    /// The cells stood on, in order, if the simulator [kept them](Simulator::with_route).
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Cell, Robot, Simulator, text};
    /// let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// let mut simulator = Simulator::new(&room).with_route();
    /// simulator.step();
    /// assert_eq!(simulator.finish().route(), Some(&[Cell::new(1, 0), Cell::new(0, 0)][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn route(&self) -> Option<&[Cell]> {
        self.route.as_deref()
    }

    /// The first cell, in reading order, that could be reached and was not cleaned.
    /// `room` is the one that was simulated.
    ///
    /// ```
    /// # use bakeoff_impls::robot::{Cell, Robot, Simulator, text};
    /// # let room = text::parse("[[1,1,1],[1,0,1]] 1 0")?;
    /// # let mut simulator = Simulator::new(&room);
    /// simulator.clean();
    /// assert_eq!(simulator.finish().first_missed(&room), Some(Cell::new(0, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn first_missed(&self, room: &Room) -> Option<Cell> {
        let mut cells = room.flood_fill().into_iter().zip(&self.floor);
        let missed = cells.position(|(reachable, &floor)| reachable && floor == Floor::Dirty)?;
        Some(room.cell(missed))
    }
}

impl Debug for Cleaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cleaning")
            .field("cleaned", &self.cleaned())
            .field("moves", &self.moves)
            .field("bumps", &self.bumps)
            .field("turns", &self.turns)
            .field("was_stopped", &self.was_stopped)
            .finish()
    }
}
