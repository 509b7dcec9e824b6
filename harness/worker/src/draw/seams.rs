//! The places in a list at which code tends to go wrong.

use protocol::Random;

/// A place in `0..=last`, most often one where a loop over a list begins, ends or changes gear.
pub(super) fn place(random: &mut Random, last: usize) -> usize {
    let block = 2 << random.below(last.max(2).ilog2() as usize);
    let seam = match random.below(10) {
        0 => return 0,
        1..=2 => return last,
        3..=4 => return random.below(last + 1),
        5..=6 => last.div_ceil(2),
        7 => block,
        _ => (last + 1) / block * block,
    };
    (seam + random.pick(&[0, 1, 1])).saturating_sub(1).min(last)
}
