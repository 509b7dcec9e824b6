//! The three forms of a room.

use bakeoff_impls::robot::text::{parse, parse_with_start};
use bakeoff_impls::robot::{Cell, Room};
use proptest::prelude::*;

use crate::rooms::{any_room, build, drawn};
use crate::seeded::seeded;

const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n@..\n.@.\n";

fn rows(room: &Room, [wall, open]: [&str; 2], between: &str) -> Vec<String> {
    let cell = |row, col| {
        if room.is_open(Cell::new(row, col)) {
            open
        } else {
            wall
        }
    };
    let row = |row| Vec::from_iter((0..room.width()).map(|col| cell(row, col))).join(between);
    (0..room.height()).map(row).collect()
}

fn lists(room: &Room) -> String {
    format!("[[{}]]", rows(room, ["0", "1"], ",").join("],["))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_form_reads_back(room in any_room(14)) {
        let (grid, start) = (lists(&room), room.start());
        let (row, col) = (start.row(), start.col());
        prop_assert_eq!(&parse(&format!("{grid}\n{row}\n{col}"))?, &room);
        prop_assert_eq!(&parse(&format!("room = {grid}, row = {row}, col = {col}"))?, &room);
        let terrain = rows(&room, ["T", "."], "").join("\n");
        let map = format!("height {}\nwidth {}\nmap\n{terrain}", room.height(), room.width());
        prop_assert_eq!(parse_with_start(&map, start)?, room);
    }

    #[test]
    fn a_damaged_text_is_read_or_refused_in_one_line(
        text in prop::sample::select(vec![MAP, "[[0,1],[1,1]] 0 1", "room = [[0,1]], row = 0, col = 1"]),
        (at, cut) in (0..40usize, 0..4usize),
        insert in r"[\[\],=019@.+ \r\n\u{A0}é😀-]{0,3}",
    ) {
        let piece = |range| text.get(range).unwrap_or_default();
        let damaged = [piece(0..at), &insert, piece(at + cut..text.len())].concat();
        match parse(&damaged) {
            Ok(room) => prop_assert!(room.is_open(room.start())),
            Err(error) => prop_assert!(!error.to_string().contains(['\n', '\r']), "{error}"),
        }
    }
}

#[test]
fn the_named_form_can_be_wrapped_anywhere() {
    let room = build((12, 13), (10, 12), |row, col| row != col);
    let text = format!("Input: room = {}, row = 10, col = 12", lists(&room));
    for at in 0..=text.len() {
        let wrapped = format!("{}\r\n{}", &text[..at], &text[at..]);
        assert_eq!(parse(&wrapped).as_ref(), Ok(&room), "{wrapped}");
    }
}

#[test]
fn the_forms_may_vary() {
    for text in [
        "[[0,1,1],[1,0,1]],0,1",
        "\n [\n\t[0,\u{A0}1, 1,],\r\n\t[1, 0, 1],\r\n]\r\n\r\n0\r\n1\r\n",
        "ROOM=[[0,1,1],[1,0,1]] ROW=0 COL=1;",
        "room = [[0,1,1],[1,0,1]]; row = 0; col = 1;",
        MAP,
        &MAP.replace('\n', "\r\n"),
        &MAP.replace('\n', " "),
        "width 3\nheight 2\nmap\nogS\nGwG\n\n",
    ] {
        assert_eq!(parse(text), Ok(drawn("#^./.#.")), "{text}");
    }
}

#[test]
fn a_chosen_start_replaces_the_written_one() {
    for text in [MAP, "[[0,1,1],[1,0,1]]", "[[0,1,1],[1,0,1]] 0 0"] {
        assert_eq!(
            parse_with_start(text, Cell::new(1, 2)),
            Ok(drawn("#../.#^"))
        );
    }
}

#[test]
fn errors_say_what_and_where() {
    let wide = format!("[[{}1]] 0 0", "1,".repeat(Room::MAX_SIDE));
    #[rustfmt::skip]
    let cases = [
        ("", (1, 1), "the input is empty"),
        ("4 10", (1, 1), "expected a room such as"),
        ("[] 0 0", (1, 1), "the room has no cells"),
        ("[[1,1],\n [1]] 0 0", (2, 2), "row 1 has length 1, but row 0 has length 2"),
        ("[[1,2]] 0 0", (1, 5), "expected 1 (open) or 0 (a wall), found \"2\""),
        ("[[1,10]] 0 0", (1, 5), "found \"10\""),
        ("[[1,1]", (1, 7), "but the input ends"),
        ("[[1,1]] 0", (1, 10), "expected the start's column"),
        ("[[1,1]] -1 0", (1, 9), "a whole number for the start's row"),
        ("[[1,0]] 0 1", (1, 9), "the start (row 0, column 1) is a wall"),
        ("[[1,0]] 1 0", (1, 9), "outside the 1 x 2 room"),
        ("[[1]] 0 0 0", (1, 11), "nothing after the start's column"),
        ("room = [[1]], row = 0, 0", (1, 24), "expected \"col =\""),
        (&wide, (1, 8195), "the limit is 4096 rows and 4096 columns"),
        ("type octile-corner\nheight 1", (1, 6), "found \"octile-corner\""),
        ("height 4097\nwidth 1", (1, 8), "from 1 to 4096, but is 4097"),
        ("height 1\nwidth 2\n..", (3, 1), "expected \"map\""),
        ("height 1\nwidth 2\nmap\n.x", (4, 2), "unknown terrain 'x'"),
        ("height 1\nwidth 2\nmap\n...", (4, 1), "row 0 has length 3, but the width is 2"),
        ("height 2\nwidth 2\nmap\n..\n", (5, 1), "expected row 1 of a map of height 2"),
        ("height 1\nwidth 2\nmap\n..\n..", (5, 1), "nothing after the last row"),
        ("height 1\nwidth 2\nmap\n@@", (4, 1), "no open cell"),
    ];
    for (text, place, message) in cases {
        let error = parse(text).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!((error.line(), error.column()), place, "{error}");
    }
}
