//! How long a float is to write.

pub(super) const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// Up to here every whole number is a float.
pub(super) const WHOLE: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub(super) fn is_whole(magnitude: f64) -> bool {
    magnitude <= WHOLE && magnitude.fract() == 0.0
}

pub(super) fn exponent(magnitude: f64) -> i32 {
    (magnitude.to_bits() >> FRACTION_BITS) as i32 - (f64::MAX_EXP - 1)
}

/// Whole numbers come first. Then the rest, by their binary digits and their distance from 1; then
/// infinity; then NaN.
pub(super) fn complexity(float: f64) -> u128 {
    let magnitude = float.abs();
    if is_whole(magnitude) {
        return magnitude as u128;
    }
    let bits = magnitude.to_bits();
    let digits = FRACTION_BITS.saturating_sub(bits.trailing_zeros());
    let class = digits + if magnitude.is_finite() { 1 } else { 64 };
    u128::from(class) << 80
        | u128::from(exponent(magnitude).unsigned_abs()) << 64
        | u128::from(bits)
}
