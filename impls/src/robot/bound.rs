//! How few commands could possibly do.

use super::Room;
use super::compass::Heading;

/// No blind robot that is right in every room cleans `room` in fewer commands than this.
///
/// It is (R − 1) + (B − D) + (2W − 1):
///
/// - The robot enters each of the R reachable cells but the start.
/// - A bridge is a passage that is the only way between its two sides. The robot crosses each of
///   the B bridges a second time, except those between the start and where it ends, of which there
///   are at most D.
/// - It must bump each of the W walls beside a reachable cell to know that it is one, and turn
///   after every bump but the last.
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
    let counts = RoomCounts::of(room);
    let moves = (counts.reachable - 1) + (counts.bridges - counts.most_bridges_on_a_path);
    u64::from(moves + (2 * counts.walls - 1))
}

#[derive(Default)]
struct RoomCounts {
    reachable: u32,
    walls: u32,
    bridges: u32,
    most_bridges_on_a_path: u32,
}

/// A cell on the path of the depth-first search.
struct Visit {
    index: u32,
    ways_tried: u8,
    /// The earliest-found cell next to this one or its descendants, other than by the way in.
    earliest: u32,
    /// The most bridges on a path from here down through its descendants.
    bridges_below: u32,
}

impl RoomCounts {
    /// Tarjan's search for bridges, from a stack on the heap.
    fn of(room: &Room) -> Self {
        let mut counts = Self::default();
        // When each open cell was found, from 1. For a wall, any value but 0 says it is counted.
        let mut found = vec![0; room.layout().len()];
        let mut path: Vec<Visit> = Vec::new();
        let mut visit = counts.enter(room.index(room.start()), &mut found);
        loop {
            if let Some(heading) = Heading::ALL.get(usize::from(visit.ways_tried)) {
                visit.ways_tried += 1;
                let next = heading.next_index(visit.index as usize, room.stride());
                if !room.layout()[next] {
                    counts.walls += u32::from(found[next] == 0);
                    found[next] = 1;
                } else if found[next] == 0 {
                    path.push(visit);
                    visit = counts.enter(next, &mut found);
                } else if path
                    .last()
                    .is_none_or(|parent| parent.index as usize != next)
                {
                    visit.earliest = visit.earliest.min(found[next]);
                }
            } else if let Some(mut parent) = path.pop() {
                let bridge = u32::from(visit.earliest > found[parent.index as usize]);
                counts.bridges += bridge;
                parent.earliest = parent.earliest.min(visit.earliest);
                parent.bridges_below = parent.bridges_below.max(visit.bridges_below + bridge);
                visit = parent;
            } else {
                counts.most_bridges_on_a_path = visit.bridges_below;
                return counts;
            }
        }
    }

    fn enter(&mut self, index: usize, found: &mut [u32]) -> Visit {
        self.reachable += 1;
        found[index] = self.reachable;
        Visit {
            index: index as u32,
            ways_tried: 0,
            earliest: self.reachable,
            bridges_below: 0,
        }
    }
}
