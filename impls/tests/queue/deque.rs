//! The linked deque against `VecDeque`, on any sequence of operations.

use std::collections::VecDeque;

use bakeoff_impls::queue::linked_list::Deque;
use quickcheck::{Gen, QuickCheck};

fn behaves_as_vecdeque(start: Vec<u8>, operations: Vec<(u32, u8)>) {
    let mut ours: Deque<u8> = start.iter().copied().collect();
    let mut model = VecDeque::from(start);
    for (operation, value) in operations {
        let one = model.len().min(1);
        match operation % 7 {
            0 => {
                ours.push_front(value);
                model.push_front(value);
            }
            1 => {
                ours.push_back(value);
                model.push_back(value);
            }
            2 => {
                ours.rotate_left();
                model.rotate_left(one);
            }
            3 => {
                ours.rotate_right();
                model.rotate_right(one);
            }
            4 => assert_eq!(ours.pop_back(), model.pop_back()),
            _ => assert_eq!(ours.pop_front(), model.pop_front()),
        }
        assert_eq!(
            (ours.len(), ours.is_empty()),
            (model.len(), model.is_empty())
        );
        assert_eq!(ours.front(), model.front());
        assert!(ours.iter().eq(&model));
        assert!(ours.iter().rev().eq(model.iter().rev()));
    }
    assert_eq!(format!("{ours:?}"), format!("{model:?}"));
}

#[test]
fn the_deque_behaves_as_vecdeque_does() {
    let mut check = QuickCheck::new()
        .tests(300)
        .rng(Gen::from_size_and_seed(40, 1));
    check.quickcheck(behaves_as_vecdeque as fn(_, _));
}

#[test]
fn iterating_from_both_ends_stops_in_the_middle() {
    let deque: Deque<_> = (1..=3).collect();
    let mut iter = deque.iter();
    assert_eq!(
        [iter.next(), iter.next_back(), iter.next()],
        [Some(&1), Some(&3), Some(&2)]
    );
    assert_eq!([iter.next_back(), iter.next()], [None, None]);
    assert!(Deque::<u8>::default().is_empty());
}
