//! The judge's format.

use bakeoff_impls::queue::text::{List, Reader, parse};
use bakeoff_impls::queue::{MAX_RING, Task};
use bakeoff_impls::text::ParseError;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

fn in_pieces(text: &str, len: usize) -> Result<List, ParseError> {
    let (mut unread, mut reader) = (String::new(), Reader::default());
    for piece in Vec::from_iter(text.chars()).chunks(len) {
        unread.extend(piece);
        reader.drain(&mut unread)?;
    }
    reader.finish(&unread)
}

proptest! {
    #![proptest_config(crate::seeded::seeded())]

    /// The first number of a piece is read the slow way, so short pieces check the fast way too.
    #[test]
    fn a_text_in_pieces_gives_the_same_task_or_the_same_error(
        ring in select(vec![300, 123_456_789, MAX_RING]),
        gaps in vec(prop_oneof![30 => Just(" "), 5 => select(vec!["\n", "\r\n", "\r", "\t  "]), 1 => Just("\u{A0}")], 0..200),
        flaw in select(vec!["", "", " 0 ", " 1 ", "x", "+", "\u{1}", "é", "99999999999999999999"]),
        place: Index,
        len in prop_oneof![1..9usize, 90..400usize],
    ) {
        let targets = crate::scattered(ring, gaps.len());
        let list = gaps.iter().zip(&targets).map(|(gap, target)| format!("{gap}{target}"));
        let mut text = format!("{ring} {}{}", targets.len(), list.collect::<String>());
        let places: Vec<_> = text.char_indices().map(|(at, _)| at).skip(1).collect();
        text.insert_str(*place.get(&places), flaw);

        let whole = parse(&text);
        if flaw.is_empty() {
            prop_assert_eq!(&whole, &Ok(Task::new(ring, targets)?));
        }
        prop_assert_eq!(in_pieces(&text, len).map(|list| list.into_task()), whole.map(Ok));
    }
}

#[test]
fn a_list_read_in_pieces_names_its_repeat_when_it_is_used() {
    for ring in [10, MAX_RING] {
        let list = in_pieces(&format!("{ring} 4\n7 10 2\n10"), 3).unwrap();
        let message = "element 4 of 4 repeats element 2: both are 10";
        assert_eq!(list.count_rotations().unwrap_err(), message);
        assert_eq!(list.into_task().unwrap_err(), message);
    }
}

#[test]
fn any_space_gives_the_same_task() {
    for text in [
        "10 3 2 9 5",
        "\u{FEFF}10\t3\r\n2\u{A0}9 5\r\n",
        "\n10 3\n\n2\n9\n5\n\n",
    ] {
        assert_eq!(
            parse(text).ok(),
            Some(Task::new(10, vec![2, 9, 5]).unwrap()),
            "{text:?}"
        );
    }
}

#[test]
fn empty_and_long_lists_are_read() {
    for (ring, count) in [(0, 0), (7, 0), (3_000, 3_000), (MAX_RING, 3_000)] {
        let targets = crate::scattered(ring, count);
        let list: Vec<_> = targets.iter().map(u64::to_string).collect();
        let task = parse(&format!("{ring} {count}\n{}", list.join(" "))).unwrap();
        assert_eq!((task.ring(), task.targets()), (ring, &targets[..]));
    }
}

#[test]
fn wrong_input_says_what_and_where() {
    for (text, message) in [
        (
            "",
            "line 1, column 1: expected the ring size N, but the input is empty",
        ),
        (
            "10",
            "line 1, column 3: expected the count M, but the input ends",
        ),
        (
            "3 4",
            "line 1, column 3: the count M must be from 0 to 3, but is 4",
        ),
        (
            "10 3\n2 9",
            "line 2, column 4: expected element 3 of 3, but the input ends",
        ),
        (
            "10 2\n2 9 5",
            "line 2, column 5: expected nothing after the list of M = 2 elements, found \"5\"",
        ),
        (
            "10 2\n2 x",
            "line 2, column 3: expected a whole number for element 2 of 2, found \"x\"",
        ),
        (
            "10 2\n0 1",
            "line 2, column 1: element 1 of 2 must be from 1 to 10, but is 0",
        ),
        (
            "10 2\n1 11",
            "line 2, column 3: element 2 of 2 must be from 1 to 10, but is 11",
        ),
        (
            "10 4\n7 10 2\n10",
            "line 3, column 1: element 4 of 4 repeats element 2: both are 10",
        ),
        (
            "1000000000000000001 0",
            "line 1, column 1: the ring size N must be from 0 to 1000000000000000000, but is 1000000000000000001",
        ),
        (
            "99999999 10000001",
            "line 1, column 10: the count M must be from 0 to 10000000, but is 10000001",
        ),
    ] {
        assert_eq!(parse(text).unwrap_err().to_string(), message);
        if !message.contains("repeats") {
            assert_eq!(in_pieces(text, 1).unwrap_err().to_string(), message);
        }
    }
}
