//! What the slice forms of all contenders share.

use super::Error;

pub(super) fn check_lengths<I, O>(input: &[I], output: &[O]) -> Result<(), Error> {
    let (input, output) = (input.len(), output.len());
    if input == output {
        Ok(())
    } else {
        Err(Error::LengthMismatch { input, output })
    }
}

/// Converts a slice with one call for each point, and stops at the first error.
#[inline]
pub(super) fn each<I: Copy, O>(
    input: &[I],
    output: &mut [O],
    convert: impl Fn(I) -> Result<O, Error>,
) -> Result<(), Error> {
    check_lengths(input, output)?;
    for (&point, slot) in input.iter().zip(output) {
        *slot = convert(point)?;
    }
    Ok(())
}

/// Checks a batch from the bitwise OR of its points, which is on the curve exactly when they all
/// are. Only if it is not are the points read again, to name the first that is off.
pub(super) fn check_union<P: Copy>(
    union: P,
    points: &[P],
    check: impl Fn(P) -> Result<(), Error>,
) -> Result<(), Error> {
    check(union).or_else(|_| points.iter().copied().try_for_each(check))
}
