//! LeetCode's two forms: a list of lists and then the start, with or without their names.

use crate::robot::{Cell, Room, RoomError};
use crate::text::{ParseError, Scanner};

const PUNCTUATION: &[char] = &['[', ']', ',', '=', ':', ';'];

pub(super) fn read(text: &str, chosen_start: Option<Cell>) -> Result<Room, ParseError> {
    let mut scanner = Scanner::with_punctuation(text, PUNCTUATION);
    // The judge's page puts this before an example, and it gets copied along.
    scanner.eat_wrapped("input:");
    if !scanner.eat_wrapped("room=") && scanner.peek() != "[" {
        return Err(scanner.expected("a room such as [[1,1],[0,1]], or a MovingAI map"));
    }
    let at_grid = scanner;
    let rows = grid(&mut scanner)?;
    skip_separator(&mut scanner);

    let at_start = scanner;
    let (start, at_error) = match chosen_start {
        Some(start) => {
            if !scanner.is_at_end() {
                written_start(&mut scanner)?;
            }
            (start, at_grid)
        }
        None => (written_start(&mut scanner)?, at_start),
    };
    skip_separator(&mut scanner);
    scanner.finish("the start's column")?;
    Room::new(&rows, start).map_err(|error| at_error.error(error))
}

fn skip_separator(scanner: &mut Scanner) {
    if !scanner.eat_byte(b',') {
        scanner.eat_byte(b';');
    }
}

fn grid(scanner: &mut Scanner) -> Result<Vec<Vec<bool>>, ParseError> {
    let mut width = None;
    list(scanner, "the room", |scanner, row| {
        let at_row = *scanner;
        let cells = list(scanner, "a row", |scanner, _| cell(scanner))?;
        let (len, width) = (cells.len(), *width.get_or_insert(cells.len()));
        if len != width {
            return Err(at_row.error(RoomError::Ragged { row, len, width }));
        }
        Ok(cells)
    })
}

/// One side's worth of items in brackets. `item` is told how many came before it.
fn list<T>(
    scanner: &mut Scanner,
    what: &str,
    mut item: impl FnMut(&mut Scanner, usize) -> Result<T, ParseError>,
) -> Result<Vec<T>, ParseError> {
    let at_list = *scanner;
    if !scanner.eat_byte(b'[') {
        return Err(scanner.expected(format_args!("\"[\" to open {what}")));
    }
    let mut items = Vec::new();
    while !scanner.eat_byte(b']') {
        if items.len() == Room::MAX_SIDE {
            return Err(scanner.error(RoomError::TooLarge));
        }
        items.push(item(scanner, items.len())?);
        if !scanner.eat_byte(b',') && !scanner.rest().starts_with(']') {
            return Err(scanner.expected(format_args!("\",\" or \"]\" in {what}")));
        }
    }
    if items.is_empty() {
        return Err(at_list.error(format_args!("{what} has no cells")));
    }
    Ok(items)
}

fn cell(scanner: &mut Scanner) -> Result<bool, ParseError> {
    match scanner.rest().as_bytes() {
        [digit @ (b'0' | b'1'), after @ ..] if !after.first().is_some_and(u8::is_ascii_digit) => {
            scanner.advance(1);
            Ok(*digit == b'1')
        }
        _ => Err(scanner.expected("1 (open) or 0 (a wall)")),
    }
}

fn written_start(scanner: &mut Scanner) -> Result<Cell, ParseError> {
    let is_named = scanner.eat_wrapped("row=");
    let row = coordinate(scanner, "the start's row", is_named)?;
    skip_separator(scanner);
    if is_named && !scanner.eat_wrapped("col=") {
        return Err(scanner.expected("\"col =\""));
    }
    let col = coordinate(scanner, "the start's column", is_named)?;
    Ok(Cell::new(row, col))
}

/// Only after a name can a line break fall inside a number: without names it parts two numbers.
fn coordinate(scanner: &mut Scanner, what: &str, is_named: bool) -> Result<usize, ParseError> {
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = scanner.rest();
    let after = rest.trim_start_matches(|c| is_digit(c) || c == '\r' || c == '\n');
    let wrapped = &rest[..rest.len() - after.len()];
    if is_named && let Ok(value) = wrapped.matches(is_digit).collect::<String>().parse() {
        scanner.advance(wrapped.len());
        return Ok(value);
    }
    Ok(scanner.number_in(what, 0..=Room::MAX_SIDE as u64 - 1)? as usize)
}
