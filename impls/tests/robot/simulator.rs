//! The room, and the simulator that plays it.

use bakeoff_impls::robot::{Cell, Robot, Room, RoomError, Simulator};

use crate::rooms::{build, drawn};

#[test]
fn it_moves_turns_and_bumps() {
    let room = drawn("..#/#^.");
    let mut robot = Simulator::new(&room).with_route();
    assert!(robot.step());
    assert!(!robot.step(), "outside the grid is wall");
    robot.turn_right();
    assert!(!robot.step());
    robot.turn_left();
    robot.turn_left();
    assert!(robot.step());
    robot.clean();
    robot.clean();

    let cleaning = robot.finish();
    assert_eq!(
        format!("{cleaning:?}"),
        "Cleaning { cleaned: 1, moves: 2, bumps: 2, turns: 3, was_stopped: false }"
    );
    assert_eq!(cleaning.commands(), 7);
    assert_eq!(cleaning.first_missed(&room), Some(Cell::new(0, 1)));
    let route = [(1, 1), (0, 1), (0, 0)].map(|(row, col)| Cell::new(row, col));
    assert_eq!(cleaning.route(), Some(&route[..]));
}

#[test]
fn an_endless_loop_of_any_call_is_stopped() {
    let room = drawn("^.");
    let calls: [(fn(&mut Simulator), _); 4] = [
        (|robot| _ = robot.step(), 128),
        (|robot| robot.turn_left(), 128),
        (|robot| robot.turn_right(), 128),
        (|robot| robot.clean(), 0),
    ];
    for (call, commands) in calls {
        let mut simulator = Simulator::new(&room);
        simulator.run(|robot| (0..1_000).for_each(|_| call(robot)));
        let cleaning = simulator.finish();
        assert!(cleaning.was_stopped());
        assert_eq!(cleaning.commands(), commands);
    }
}

#[test]
#[should_panic(expected = "the contender's own")]
fn a_panic_is_not_taken_for_a_spent_budget() {
    Simulator::new(&drawn("^")).run(|_| panic!("the contender's own"));
}

#[test]
fn a_room_is_validated() {
    let start = Cell::new(0, 1);
    let error = |rows: &[&[bool]]| Room::new(rows, start).unwrap_err();
    let long = [true; Room::MAX_SIDE + 1];
    assert_eq!(error(&[]), RoomError::Empty);
    assert_eq!(error(&[&[]]), RoomError::Empty);
    assert_eq!(error(&[&long]), RoomError::TooLarge);
    assert_eq!(error(&long.map(|_| &[true; 2][..])), RoomError::TooLarge);
    assert_eq!(error(&[&[true, false]]), RoomError::StartOnWall { start });
    assert!(matches!(
        error(&[&[true]]),
        RoomError::StartOutside {
            height: 1,
            width: 1,
            ..
        }
    ));
    assert!(matches!(
        error(&[&[true], &[]]),
        RoomError::Ragged {
            row: 1,
            len: 0,
            width: 1
        }
    ));
}

#[test]
fn a_large_room_is_drawn_in_part() {
    let picture = format!("{:?}", build((100, 100), (50, 7), |row, _| row > 0));
    assert!(picture.ends_with(" and so on: 9900 open, start at row 50, column 7]"));
    assert!(picture.len() < 1_200);
}
