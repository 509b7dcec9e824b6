//! The judge's format: the side `n` and the step `m` in, `x y` out, all counted from 1.
//!
//! ```
//! use bakeoff_impls::hilbert::text;
//!
//! let (curve, step) = text::parse("4 10")?;
//! assert_eq!(text::answer(curve.decode(step)?), "3 4");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use super::{Cell, Curve, Step};
use crate::text::{ParseError, Scanner};

/// Reads a curve and a step on it. The step returned counts from 0.
///
/// ```
/// # use bakeoff_impls::hilbert::text;
/// let (curve, step) = text::parse("4 10")?;
/// assert_eq!((curve.order(), step), (2, 9));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Unless the text is two whole numbers: a power of two up to 2³², then one from 1 to its square.
pub fn parse(text: &str) -> Result<(Curve<u64>, u64), ParseError> {
    let mut scanner = Scanner::new(text);

    let at_side = scanner;
    let side = scanner.number("the side n")?;
    let curve = (side.is_power_of_two().then(|| side.ilog2()))
        .and_then(|order| Curve::new(order).ok())
        .ok_or_else(|| {
            let max = 1u64 << u64::MAX_ORDER;
            at_side.error(format_args!(
                "the side n must be a power of two from 1 to {max}, but is {side}"
            ))
        })?;

    // The last step of the largest curve is 2^64, one more than a u64 holds.
    let at_step = scanner;
    let (step, cells) = (scanner.number("the step m")?, side * side);
    if !(1..=cells).contains(&step) {
        return Err(at_step.error(format_args!(
            "the step m must be from 1 to {cells} when n is {side}, but is {step}"
        )));
    }
    scanner.finish("the step m")?;
    Ok((curve, (step - 1) as u64))
}

/// Writes a cell as the judge expects it, counted from 1.
///
/// ```
/// assert_eq!(bakeoff_impls::hilbert::text::answer([2, 3]), "3 4");
/// ```
pub fn answer([x, y]: Cell<u64>) -> String {
    format!("{} {}", u64::from(x) + 1, u64::from(y) + 1)
}
