//! The robot as a `bakeoff` problem. Its size is the number of cells, open or not.

use std::error::Error;

use bakeoff::{Contender, Entry, Problem};

use super::{Cleaning, Room, Simulator, known_wrong, lower_bound, picture, shapes};

/// A frame a cell fits a 2 MiB stack up to this size, even in a debug build.
const SAFE_DEPTH: usize = 4_096;

/// The size of the rooms that the report draws.
const PICTURED: usize = 15 * 15;

/// Clean every cell that can be reached. Any route will do.
///
/// ```
/// let problem = bakeoff_impls::robot::problem::robot().sizes([400]);
/// ```
#[rustfmt::skip]
pub fn robot() -> Problem<Room, Cleaning> {
    rooms_and_rules()
        .reference_with("recursive-hashset", |c| drive(c, compiled::recursive_hashset).may_run_out_above(SAFE_DEPTH))
        .contender_with("recursive", |c| drive(c, compiled::recursive).may_run_out_above(SAFE_DEPTH))
        .contender_with("explicit-stack", |c| drive(c, compiled::explicit_stack))
        .contender_with("frontier", |c| drive(c, compiled::frontier))
        .contender_with("no-turn-back", |c| wrong(c, |r| known_wrong::no_turn_back(r)))
        .contender_with("glued-key", |c| wrong(c, |r| known_wrong::glued_key(r)))
        .contender_with("dirty-start", |c| wrong(c, |r| known_wrong::dirty_start(r)))
        .contender_with("no-marks", |c| wrong(c, |r| known_wrong::no_marks(r)))
}

/// The contenders are generic, so each crate that calls one compiles it in its own way. These are
/// the copies that the problem measures, for iai-callgrind to count the same machine code. They are
/// outside the promise of compatibility.
#[doc(hidden)]
pub mod compiled {
    macro_rules! for_the_simulator {
        ($($contender:ident),+) => {$(
            #[inline(never)]
            pub fn $contender(simulator: &mut crate::robot::Simulator) {
                crate::robot::$contender::clean_room(simulator);
            }
        )+};
    }

    for_the_simulator!(recursive_hashset, recursive, explicit_stack, frontier);
}

fn rooms_and_rules() -> Problem<Room, Cleaning> {
    Problem::<Room, Cleaning>::new("robot")
        .describe("A blind robot cleans a room.")
        .size_unit("cells")
        .shape("empty", shapes::empty::<{ Room::MAX_SIDE }>)
        .shape("obstacles", shapes::obstacles::<{ Room::MAX_SIDE }>)
        .shape("maze", shapes::maze::<{ Room::MAX_SIDE }>)
        .shape("serpentine", shapes::serpentine::<{ Room::MAX_SIDE }>)
        .check_shape("any", shapes::any::<{ Room::MAX_SIDE }>)
        .from_strategy("proptest", shapes::strategy)
        .from_quickcheck("quickcheck")
        .min_size(1)
        .sizes([64, 512, 4_096, 20_000, 65_536, 512 * 512])
        .checker(check)
        .cost("moves", |_, cleaning| cleaning.moves() as f64)
        .cost("bumps", |_, cleaning| cleaning.bumps() as f64)
        .cost("turns", |_, cleaning| cleaning.turns() as f64)
        .cost("commands", |_, cleaning| cleaning.commands() as f64)
        .cost("lower-bound", |room, _| lower_bound(room) as f64)
        .cost("commands-over-bound", |room, cleaning| {
            cleaning.commands() as f64 / lower_bound(room) as f64
        })
        .picture("obstacles", PICTURED, picture::route)
}

/// The simulator cleans only where the robot stands, so no cell outside the flood fill can be clean.
fn check(room: &Room, cleaning: &Cleaning) -> Result<(), Box<dyn Error>> {
    if cleaning.was_stopped() {
        return Err("the robot was still going when its budget of commands ran out".into());
    }
    match cleaning.first_missed(room) {
        Some(cell) => Err(format!("the cell at {cell} can be reached, and was not cleaned").into()),
        None => Ok(()),
    }
}

/// Times `clean_room` in a simulator that is built off the clock.
fn drive(
    entry: Entry<Room, Cleaning>,
    clean_room: impl Fn(&mut Simulator) + 'static,
) -> Contender<Room, Cleaning> {
    entry.staged(move |run| {
        run.prepare(|room| (room, Simulator::new(room)))
            .time_mut(|(_, simulator)| simulator.run(&clean_room))
            .finish(|((room, mut simulator), ())| {
                // Keeping a route takes time, so a picture gets an untimed run of its own.
                if room.size() == PICTURED {
                    simulator = Simulator::new(room).with_route();
                    simulator.run(&clean_room);
                }
                simulator.finish()
            })
    })
}

/// These recurse, some until the budget is spent, so their rooms stay small.
fn wrong(
    entry: Entry<Room, Cleaning>,
    clean_room: impl Fn(&mut Simulator) + 'static,
) -> Contender<Room, Cleaning> {
    drive(entry, clean_room).max_size(512).known_wrong()
}
