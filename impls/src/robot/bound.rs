//! How few commands could possibly do.

use super::Room;
use super::compass::Heading;

/// No blind robot that is right in every room cleans `room` in fewer commands than this.
///
/// It is (R − 1) + (B − D) + (2W − 1) + S + max(0, T − V):
///
/// - The robot enters each of the R reachable cells but the start.
/// - A bridge is a passage that is the only way between its two sides. The robot crosses each of
///   the B bridges a second time, except those between the start and where it ends, of which there
///   are at most D.
/// - It must bump each of the W walls beside a reachable cell to know that it is one, and turn
///   after every bump but the last.
/// - S of those walls can be bumped only from straight corridors, and are not ahead of the start.
///   It turns toward each from along the corridor, so that turn follows no bump.
/// - A turning point is a bend, a junction or a dead end that lies on no loop and is not the start.
///   The robot turns twice in each. Between the start and where it ends once will do, and a dead end
///   where it ends needs no turn. That makes at least T turns, of which one is counted already for
///   each of the V walls beside a turning point.
///
/// Time and space are linear in the size of the room, and nothing recurses.
///
/// ```
/// use bakeoff_impls::robot::{Cell, Room, lower_bound};
///
/// // Four bumps, with a turn between each and the next.
/// assert_eq!(lower_bound(&Room::new(&[[true]], Cell::new(0, 0))?), 7);
/// # Ok::<(), bakeoff_impls::robot::RoomError>(())
/// ```
pub fn lower_bound(room: &Room) -> u64 {
    let mut survey = Survey::new(room);
    let most_spared = survey.search();
    let walls_beside = |kind| survey.beside.iter().filter(|&&k| k == Some(kind)).count() as u32;
    let [s, other, v] = [Kind::Straight, Kind::Other, Kind::TurningPoint].map(walls_beside);

    let moves = (survey.reachable - 1) + (survey.round_trip.moves - most_spared.moves);
    let t = survey.round_trip.turns - most_spared.turns;
    u64::from(moves + (2 * (s + other + v) - 1) + s + t.saturating_sub(v))
}

/// What a reachable cell is. A wall counts for the greatest kind beside it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Straight,
    Other,
    TurningPoint,
}

/// Moves back over bridges, and turns at turning points.
#[derive(Clone, Copy, Default)]
struct Commands {
    moves: u32,
    turns: u32,
}

struct Survey<'a> {
    room: &'a Room,
    reachable: u32,
    /// When each open cell was found, from 1.
    found: Vec<u32>,
    /// For each wall, the greatest kind of cell beside it.
    beside: Vec<Option<Kind>>,
    /// What a robot needs that ends where it started.
    round_trip: Commands,
}

/// A cell on the path of the depth-first search.
struct Visit {
    index: u32,
    ways_tried: u8,
    /// The bridges from this cell to its children.
    bridges: u8,
    /// The earliest-found cell next to this one or its descendants, other than by the way in.
    earliest: u32,
    /// The most of each command that is spared by ending in a descendant.
    spared: Commands,
}

impl<'a> Survey<'a> {
    fn new(room: &'a Room) -> Self {
        Self {
            room,
            reachable: 0,
            found: vec![0; room.layout().len()],
            beside: vec![None; room.layout().len()],
            round_trip: Commands::default(),
        }
    }

    /// Tarjan's search for bridges, from a stack on the heap. Returns the most of each command that
    /// a robot is spared by not coming back to the start.
    fn search(&mut self) -> Commands {
        let (start, stride) = (self.room.index(self.room.start()), self.room.stride());
        let mut path: Vec<Visit> = Vec::new();
        let mut visit = self.enter(start);
        loop {
            if let Some(heading) = Heading::ALL.get(usize::from(visit.ways_tried)) {
                visit.ways_tried += 1;
                let next = heading.next_index(visit.index as usize, stride);
                let is_way_in = path.last().is_some_and(|up| up.index as usize == next);
                if !self.room.layout()[next] || is_way_in {
                    continue;
                }
                if self.found[next] == 0 {
                    path.push(visit);
                    visit = self.enter(next);
                } else {
                    visit.earliest = visit.earliest.min(self.found[next]);
                }
            } else if let Some(mut parent) = path.pop() {
                self.leave(visit, &mut parent);
                visit = parent;
            } else {
                self.classify(start, None);
                // The robot faces this way without a turn.
                let ahead = &mut self.beside[Heading::Up.next_index(start, stride)];
                *ahead = ahead.map(|kind| kind.max(Kind::Other));
                return visit.spared;
            }
        }
    }

    fn enter(&mut self, index: usize) -> Visit {
        self.reachable += 1;
        self.found[index] = self.reachable;
        Visit {
            index: index as u32,
            ways_tried: 0,
            bridges: 0,
            earliest: self.reachable,
            spared: Commands::default(),
        }
    }

    fn leave(&mut self, mut visit: Visit, parent: &mut Visit) {
        let is_bridge = visit.earliest > self.found[parent.index as usize];
        let bridges = visit.bridges + u8::from(is_bridge);
        if self.classify(visit.index as usize, Some(bridges)) == Kind::TurningPoint {
            self.round_trip.turns += 2;
            visit.spared.turns += if bridges == 1 { 2 } else { 1 };
        }
        self.round_trip.moves += u32::from(is_bridge);
        visit.spared.moves += u32::from(is_bridge);

        parent.bridges += u8::from(is_bridge);
        parent.earliest = parent.earliest.min(visit.earliest);
        parent.spared.moves = parent.spared.moves.max(visit.spared.moves);
        parent.spared.turns = parent.spared.turns.max(visit.spared.turns);
    }

    /// Finds the kind of a cell that has so many `bridges`, or is the start, and tells its walls.
    fn classify(&mut self, index: usize, bridges: Option<u8>) -> Kind {
        let around = Heading::ALL.map(|heading| heading.next_index(index, self.room.stride()));
        let open = around.map(|next| self.room.layout()[next]);
        let kind = match open {
            [true, false, true, false] | [false, true, false, true] => Kind::Straight,
            _ if bridges == Some(open.into_iter().map(u8::from).sum()) => Kind::TurningPoint,
            _ => Kind::Other,
        };
        for (next, open) in around.into_iter().zip(open) {
            if !open {
                self.beside[next] = self.beside[next].max(Some(kind));
            }
        }
        kind
    }
}
