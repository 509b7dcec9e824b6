//! The curve as a contender sees it: its cells, joined in the order of their steps.

use super::batch::Batch;
use super::calls::Converted;
use super::direction::Direction;
use crate::hilbert::Step;

pub(super) fn svg<S: Step, D: Direction<S>>(
    batch: &Batch<S, D::Input>,
    output: &Converted<D::Output>,
) -> String {
    let pairs = batch.points.iter().zip(output.iter().flatten());
    let mut visits: Vec<_> = pairs.map(|(&from, &to)| D::visit(from, to)).collect();
    visits.sort_unstable();
    let points: Vec<_> = (visits.iter())
        .map(|(_, [x, y])| format!("{x:?},{y:?}"))
        .collect();
    format!(
        include_str!("picture.svg"),
        side = batch.curve.side(),
        points = points.join(" "),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hilbert::problem::direction::{Decode, Encode};

    #[test]
    fn both_directions_draw_the_cells_in_the_order_of_their_steps() {
        let cells = Ok(vec![[0, 0], [0, 1], [1, 1], [1, 0]]);
        let decoded = svg::<u32, Decode>(&Batch::numbered(1, 0..4), &cells);
        let encoded = svg::<u32, Encode>(&Batch::numbered(1, 0..4), &Ok(vec![0, 3, 1, 2]));
        assert!(decoded.contains(r#"points="0,0 0,1 1,1 1,0""#), "{decoded}");
        assert_eq!(decoded, encoded);
    }
}
