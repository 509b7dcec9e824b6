//! NaN, the infinities and -0.0.

use super::{Bug, bug, list, scalar};

pub fn bugs() -> Vec<Bug> {
    vec![
        bug(
            "maximum lets NaN in",
            list::<f64>,
            |values| {
                values
                    .iter()
                    .fold(f64::MIN, |most, &value| most.max(value))
                    .to_string()
                    .replace("-0", "0")
            },
            |values| {
                values
                    .iter()
                    .fold(
                        f64::MIN,
                        |most, &value| if most > value { most } else { value },
                    )
                    .to_string()
                    .replace("-0", "0")
            },
        ),
        bug(
            "magnitude keeps -0.0",
            scalar::<f64>,
            |x| x.is_nan() || x.abs().is_sign_positive(),
            |&x| x.is_nan() || (if x < 0.0 { -x } else { x }).is_sign_positive(),
        ),
        bug(
            "equality by subtraction",
            scalar::<(f32, f32)>,
            |(a, b)| a == b,
            |(a, b)| a - b == 0.0,
        ),
    ]
}
