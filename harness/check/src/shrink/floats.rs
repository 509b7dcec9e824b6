//! Shrinking a float toward one that is short to write.

use protocol::Precision;

use super::complexity::{FRACTION_BITS, WHOLE, complexity, exponent, is_whole};
use super::{Pass, Shrinker, with};

impl Shrinker<'_> {
    /// Lowers the equal floats at `places`.
    pub(super) fn lower_float(&mut self, places: &[usize], precision: Precision) -> Pass {
        let (base, domain) = (self.best.values.clone(), self.best.domains[places[0]]);
        let float = precision.decode(base[places[0]]);
        let edit = |float: f64| with(&base, places, domain.clamp(precision.encode(float)));
        let magnitude = float.abs();
        let rounded = (0..FRACTION_BITS).flat_map(|digits| {
            let unit = 1 << (FRACTION_BITS - digits);
            let down = magnitude.to_bits() & !(unit - 1);
            [down, down + unit].map(f64::from_bits)
        });
        let largest = precision.decode(precision.largest());
        let whole = [0.0, 1.0, 2.0, magnitude.floor(), magnitude.ceil(), WHOLE];
        let special = [0.5, largest, f64::INFINITY, f64::NAN];
        let simpler = (whole.into_iter().chain(special).chain(rounded))
            .filter(|&other| complexity(other) < complexity(float))
            .map(|other| other.copysign(float));
        let positive = float.is_sign_negative().then_some(magnitude);
        if self.attempt_any([0.0].into_iter().chain(positive).chain(simpler).map(edit))? {
            let now = &self.best.values;
            let has_moved = now.len() == base.len() && now[places[0]] != base[places[0]];
            return if has_moved {
                self.lower(places)
            } else {
                Ok(())
            };
        }
        if is_whole(magnitude) {
            self.bisect(magnitude as u128, |amount| {
                edit((magnitude - amount as f64).copysign(float))
            })
        } else if magnitude.is_finite() {
            let exponent = exponent(magnitude);
            let scaled = |amount: u128| edit(float * 2f64.powi(-exponent.signum() * amount as i32));
            self.bisect(exponent.unsigned_abs().into(), scaled)
        } else {
            Ok(())
        }
    }
}
