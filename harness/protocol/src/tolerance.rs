//! How far floats may differ by rounding.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Tolerance {
    pub relative: f64,
    pub absolute: f64,
}

/// An absolute error, a relative one, and one in units in the last place.
pub type Errors = [f64; 3];

impl Tolerance {
    #[inline]
    pub fn admits(self, [a, b]: [f64; 2]) -> bool {
        if !a.is_finite() || !b.is_finite() {
            return a == b || (a.is_nan() && b.is_nan());
        }
        let gap = (a - b).abs();
        gap <= self.absolute || gap <= self.relative * a.abs().max(b.abs())
    }

    /// Why this tolerance would make the check meaningless, if it would.
    pub fn absurdity(self) -> Option<String> {
        let Self { relative, absolute } = self;
        let is_sane = (0.0..1.0).contains(&relative) && (0.0..f64::MAX).contains(&absolute);
        (!is_sane).then(|| {
            format!(
                "tolerance({relative:?}, {absolute:?}) is absurd: the relative bound must be at \
                 least 0 and below 1, and the absolute bound at least 0 and finite"
            )
        })
    }
}
