//! The map format of the MovingAI grid benchmarks.

use crate::robot::{Cell, Room};
use crate::text::{ParseError, Scanner};

/// Whether the text opens as a map does.
pub(super) fn starts(mut scanner: Scanner) -> bool {
    ["type", "height", "width"]
        .iter()
        .any(|word| scanner.eat(word))
}

pub(super) fn read(mut scanner: Scanner, start: Option<Cell>) -> Result<Room, ParseError> {
    if scanner.eat("type") && !scanner.eat("octile") {
        return Err(scanner.expected("the map type \"octile\" (other types are other formats)"));
    }
    let (height, width) = if scanner.peek().eq_ignore_ascii_case("width") {
        let width = side(&mut scanner, "width")?;
        (side(&mut scanner, "height")?, width)
    } else {
        (side(&mut scanner, "height")?, side(&mut scanner, "width")?)
    };
    if !scanner.eat("map") {
        return Err(scanner.expected("\"map\""));
    }

    let at_grid = scanner;
    let mut rows = Vec::with_capacity(height);
    while rows.len() < height {
        if scanner.is_at_end() {
            let row = rows.len();
            return Err(scanner.expected(format_args!("row {row} of a map of height {height}")));
        }
        rows.push(row(&mut scanner, rows.len(), width)?);
    }
    scanner.finish(format_args!("the last row of a map of height {height}"))?;

    let start = start.or_else(|| first_open(&rows));
    let start = start.ok_or_else(|| at_grid.error("the map has no open cell"))?;
    Room::new(&rows, start).map_err(|error| at_grid.error(error))
}

fn side(scanner: &mut Scanner, name: &str) -> Result<usize, ParseError> {
    if !scanner.eat(name) {
        return Err(scanner.expected(format_args!("\"{name}\"")));
    }
    let side = scanner.number_in(format_args!("the {name}"), 1..=Room::MAX_SIDE as u64)?;
    Ok(side as usize)
}

fn row(scanner: &mut Scanner, row: usize, width: usize) -> Result<Vec<bool>, ParseError> {
    let terrain = scanner.peek();
    let mut cells = Vec::with_capacity(width);
    for (offset, letter) in terrain.char_indices().take(width) {
        cells.push(match letter.to_ascii_uppercase() {
            '.' | 'G' | 'S' => true,
            '@' | 'O' | 'T' | 'W' => false,
            _ => {
                scanner.advance(offset);
                return Err(scanner.error(format_args!(
                    "unknown terrain {letter:?}: . G S are open, and @ O T W are walls"
                )));
            }
        });
    }
    if terrain.len() != width {
        let len = terrain.chars().count();
        return Err(scanner.error(format_args!(
            "the map is ragged: row {row} has length {len}, but the width is {width}"
        )));
    }
    scanner.advance(width);
    Ok(cells)
}

fn first_open(rows: &[Vec<bool>]) -> Option<Cell> {
    rows.iter().enumerate().find_map(|(row, cells)| {
        let col = cells.iter().position(|&open| open)?;
        Some(Cell::new(row, col))
    })
}
