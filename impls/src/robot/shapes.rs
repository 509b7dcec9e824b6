//! Rooms to check and measure in. Each has at most `HEIGHT` rows and, where its size allows, twice
//! as many columns.

use bakeoff::Draw;
use proptest::collection::vec;
use proptest::strategy::Strategy;
use quickcheck::{Arbitrary, Gen};

use super::{Cell, Room};

type Grid = Vec<Vec<bool>>;

/// No walls but those around it.
pub fn empty<const HEIGHT: usize>(d: &mut Draw, size: usize) -> Room {
    let (height, width) = near_square(size, HEIGHT);
    start_anywhere(d, vec![vec![true; width]; height])
}

/// One cell in five is a wall.
pub fn obstacles<const HEIGHT: usize>(d: &mut Draw, size: usize) -> Room {
    let (height, width) = near_square(size, HEIGHT);
    let grid = d.vec(height, |d| d.vec(width, |d| d.int(0..5u8) < 4));
    start_anywhere(d, grid)
}

/// Corridors with one way between any two cells, dug by a random depth-first search.
pub fn maze<const HEIGHT: usize>(d: &mut Draw, size: usize) -> Room {
    let (height, width) = near_square(size, HEIGHT);
    let mut grid = vec![vec![false; width]; height];
    let mut path = vec![(0usize, 0usize)];
    grid[0][0] = true;
    while let Some(&(row, col)) = path.last() {
        let (above, before) = (row.wrapping_sub(2), col.wrapping_sub(2));
        let mut ways = vec![(row, col + 2), (row + 2, col), (row, before), (above, col)];
        ways.retain(|&(row, col)| row < height && col < width && !grid[row][col]);
        if ways.is_empty() {
            path.pop();
            continue;
        }
        let (next_row, next_col) = d.pick(&ways);
        grid[row.midpoint(next_row)][col.midpoint(next_col)] = true;
        grid[next_row][next_col] = true;
        path.push((next_row, next_col));
    }
    let mut junction = |side: usize| 2 * d.int(0..side.div_ceil(2));
    room(grid, junction(height), junction(width))
}

/// One corridor that winds from side to side, entered at its end: the deepest recursion for its cells.
pub fn serpentine<const HEIGHT: usize>(_: &mut Draw, size: usize) -> Room {
    let (height, width) = near_square(size, HEIGHT);
    let row = |row: usize| {
        let gap = if row % 4 == 1 { width - 1 } else { 0 };
        let is_open = |col| row.is_multiple_of(2) || col == gap;
        (0..width).map(is_open).collect()
    };
    room((0..height).map(row).collect(), 0, 0)
}

/// Any proportions and any share of walls.
pub fn any<const HEIGHT: usize>(d: &mut Draw, size: usize) -> Room {
    let size = size.min(Room::MAX_SIDE);
    let short = d.int(1..=size.isqrt());
    let (height, width) = match d.bool() {
        false => (short, size / short),
        true => (size / short, short),
    };
    let (height, width) = (height.min(HEIGHT), width.min(2 * HEIGHT));
    let rarity = d.int(1..8u8);
    let grid = d.vec(height, |d| d.vec(width, |d| d.int(0..=rarity) < rarity));
    start_anywhere(d, grid)
}

/// Rooms of at most `size` cells, made and shrunk by proptest.
pub(super) fn strategy(size: usize) -> impl Strategy<Value = Room> {
    let side = size.isqrt();
    (1..=side).prop_flat_map(move |width| {
        let rows = vec(vec(proptest::bool::weighted(0.75), width), 1..=side);
        (rows, 0..side, 0..width).prop_map(|(grid, row, col)| {
            let row = row % grid.len();
            room(grid, row, col)
        })
    })
}

/// Rooms of at most the generator's size in cells. They shrink by losing a row, a column or a wall.
impl Arbitrary for Room {
    fn arbitrary(g: &mut Gen) -> Self {
        let side = g.size().isqrt().clamp(1, Self::MAX_SIDE);
        let mut below = |end: usize| usize::arbitrary(g) % end;
        let (height, width) = (1 + below(side), 1 + below(side));
        let row = |_| (0..width).map(|_| below(4) != 1).collect();
        let grid = (0..height).map(row).collect();
        room(grid, below(height), below(width))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let (row, col) = (self.start().row(), self.start().col());
        let cells = |row| (0..self.width()).map(move |col| self.is_open(Cell::new(row, col)));
        let grid: Grid = (0..self.height()).map(|row| cells(row).collect()).collect();

        let rows = (0..self.height()).filter(move |&at| at != row);
        let cols = (0..self.width()).filter(move |&at| at != col);
        let walls: Vec<_> = self.cells().filter(|&cell| !self.is_open(cell)).collect();
        let steps = (rows.map(ShrinkStep::Row).chain(cols.map(ShrinkStep::Col)))
            .chain(walls.into_iter().map(ShrinkStep::Wall));
        Box::new(steps.map(move |step| step.apply(grid.clone(), row, col)))
    }
}

/// One way to make a room simpler.
enum ShrinkStep {
    Row(usize),
    Col(usize),
    Wall(Cell),
}

impl ShrinkStep {
    fn apply(self, mut grid: Grid, mut row: usize, mut col: usize) -> Room {
        match self {
            Self::Row(at) => {
                grid.remove(at);
                row -= usize::from(at < row);
            }
            Self::Col(at) => {
                for cells in &mut grid {
                    cells.remove(at);
                }
                col -= usize::from(at < col);
            }
            Self::Wall(cell) => grid[cell.row()][cell.col()] = true,
        }
        room(grid, row, col)
    }
}

/// The height and width of a room of `size` cells, rounded up to whole columns.
fn near_square(size: usize, most_rows: usize) -> (usize, usize) {
    let height = size.isqrt().min(most_rows);
    (height, size.div_ceil(height))
}

fn start_anywhere(d: &mut Draw, grid: Grid) -> Room {
    let (row, col) = (d.int(0..grid.len()), d.int(0..grid[0].len()));
    room(grid, row, col)
}

/// Opens the start, whatever was there.
fn room(mut grid: Grid, row: usize, col: usize) -> Room {
    grid[row][col] = true;
    Room::new(&grid, Cell::new(row, col)).expect("a shape makes a rectangle within the limits")
}

#[cfg(test)]
mod tests {
    use proptest::test_runner::{TestError, TestRunner};

    use super::*;
    use crate::robot::{Simulator, known_wrong};

    /// Whether the robot that keeps no marks circles for ever, as it does round any 2 x 2 block.
    fn circles(room: &Room) -> bool {
        let mut simulator = Simulator::new(room);
        simulator.run(known_wrong::no_marks);
        simulator.finish().was_stopped()
    }

    #[test]
    fn proptest_alone_catches_a_planted_bug() {
        let outcome = TestRunner::deterministic().run(&strategy(36), |room| {
            proptest::prop_assert!(!circles(&room));
            Ok(())
        });
        assert!(matches!(outcome, Err(TestError::Fail(_, room)) if circles(&room)));
    }

    #[test]
    fn quickcheck_alone_catches_a_planted_bug_and_shrinks_it() {
        let mut generator = Gen::from_size_and_seed(100, 489);
        let mut rooms = (0..100).map(|_| Room::arbitrary(&mut generator));
        let mut room = rooms
            .find(|room| room.size() > 20 && circles(room))
            .unwrap();
        while let Some(simpler) = room.shrink().find(circles) {
            room = simpler;
        }
        assert_eq!((room.size(), room.reachable()), (4, 4), "{room:?}");
    }
}
