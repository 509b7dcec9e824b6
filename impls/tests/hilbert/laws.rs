//! What holds of any Hilbert curve, with no reference to compare with.

use std::collections::HashSet;

use bakeoff_impls::hilbert::Curve;
use proptest::prelude::*;
use quickcheck::{Gen, QuickCheck};

fn curve(order: u32) -> Curve<u64> {
    Curve::new(order).unwrap()
}

/// A curve of order 1 or more, and a step on it that is not the last.
fn inner_step() -> impl Strategy<Value = (Curve<u64>, u64)> {
    (1..=32u32).prop_flat_map(|order| (Just(curve(order)), 0..curve(order).last_step()))
}

proptest! {
    #![proptest_config(crate::seeded::seeded())]

    #[test]
    fn encoding_undoes_decoding((curve, step) in inner_step()) {
        prop_assert_eq!(curve.encode(curve.decode(step)?), Ok(step));
    }

    #[test]
    fn consecutive_cells_touch((curve, step) in inner_step()) {
        // The end of a square of any size is where a jump would be.
        for level in 0..curve.order() {
            let step = (step | ((1 << (2 * level)) - 1)).min(curve.last_step() - 1);
            let ([x, y], [next_x, next_y]) = (curve.decode(step)?, curve.decode(step + 1)?);
            prop_assert_eq!(x.abs_diff(next_x) + y.abs_diff(next_y), 1);
        }
    }

    #[test]
    fn walking_backward_mirrors_the_curve((curve, step) in inner_step()) {
        let [x, y] = curve.decode(step)?;
        let mirrored = [(curve.side() - 1) as u32 - x, y];
        prop_assert_eq!(curve.decode(curve.last_step() - step), Ok(mirrored));
    }

    #[test]
    fn filling_gives_the_cell_of_each_step((curve, first) in inner_step(), len in 0..800u64) {
        let steps = (first..=curve.last_step()).take(len as usize);
        let expected = steps.map(|step| curve.decode(step)).collect::<Result<Vec<_>, _>>()?;
        let mut cells = vec![[7; 2]; expected.len()];
        curve.fill(first, &mut cells)?;
        prop_assert_eq!(cells, expected);
    }

    #[test]
    fn a_walk_can_skip(order in 5..=32u32, skips in prop::collection::vec(0..300usize, 0..20)) {
        let (mut walk, mut step) = (curve(order).walk(), 0);
        for skipped in skips {
            step += skipped as u64;
            prop_assert_eq!(walk.nth(skipped), curve(order).decode(step).ok());
            step += 1;
        }
    }
}

fn quickcheck(law: impl quickcheck::Testable) {
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(100, 1))
        .quickcheck(law);
}

#[test]
fn decoding_undoes_encoding() {
    fn law(order: u32, x: u32, y: u32) -> bool {
        let curve = curve(order % 33);
        let cell = [x, y].map(|coordinate| (u64::from(coordinate) % curve.side()) as u32);
        curve.encode(cell).and_then(|step| curve.decode(step)) == Ok(cell)
    }
    quickcheck(law as fn(_, _, _) -> _);
}

#[test]
fn four_steps_make_one_of_the_order_below() {
    fn law(order: u32, step: u64) -> bool {
        let (coarse, fine) = (curve(order % 32), curve(order % 32 + 1));
        let step = step & fine.last_step();
        fine.decode(step).map(|[x, y]| [x / 2, y / 2]) == coarse.decode(step / 4)
    }
    quickcheck(law as fn(_, _) -> _);
}

#[test]
fn the_step_type_does_not_change_the_curve() {
    fn law(order: u32, step: u32) -> bool {
        let narrow = Curve::<u32>::new(order % 17).unwrap();
        let step = step & narrow.last_step();
        narrow.decode(step).map(|cell| cell.map(u32::from)) == curve(order % 17).decode(step.into())
    }
    quickcheck(law as fn(_, _) -> _);
}

#[test]
fn the_curve_enters_bottom_left_and_leaves_bottom_right() {
    for curve in (0..=32).map(curve) {
        let exit = [(curve.side() - 1) as u32, 0];
        assert_eq!(curve.decode(0), Ok([0, 0]));
        assert_eq!(curve.decode(curve.last_step()), Ok(exit));
        assert_eq!(curve.walk().nth(curve.last_step() as usize), Some(exit));
        let mut last = [[7; 2]];
        assert_eq!(curve.fill(curve.last_step(), &mut last), Ok(()));
        assert_eq!(last, [exit]);
    }
}

#[test]
fn a_walk_visits_every_cell_once_in_order() {
    for order in 0..=7 {
        let (curve, len) = (Curve::<u32>::new(order).unwrap(), 1 << (2 * order));
        assert_eq!(curve.walk().size_hint(), (len, Some(len)));
        let walked: Vec<_> = curve.walk().collect();
        assert_eq!(walked.iter().collect::<HashSet<_>>().len(), len);

        let (mut steps, mut filled) = (vec![0; len], vec![[7; 2]; len]);
        assert_eq!(curve.encode_slice(&walked, &mut steps), Ok(()));
        assert!(steps.iter().copied().eq(0..len as u32));
        assert_eq!(curve.fill(0, &mut filled), Ok(()));
        assert_eq!(filled, walked);
        filled.fill([7; 2]);
        assert_eq!(curve.decode_slice(&steps, &mut filled), Ok(()));
        assert_eq!(filled, walked);
    }
}
