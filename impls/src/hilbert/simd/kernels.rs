//! Stands in for `x86` and `neon` on a processor that has no kernel.

use super::Widest;
use crate::hilbert::{Curve, Step};

pub(super) fn convert<S: Step, const ENCODE: bool>(
    _: Widest,
    _: Curve<S>,
    _: &[u8],
    _: &mut [u8],
) -> Option<S> {
    None
}
