//! Numbers as a reader wants them: grouped, with units, and no more digits than they deserve.

use serde::{Deserialize, Serialize};

/// What a number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    Nanoseconds,
    Bytes,
    Factor,
    Plain,
    Error,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Nanoseconds => time(value),
            Self::Bytes => bytes(value),
            Self::Factor => factor(value),
            Self::Plain => number(value),
            Self::Error => error(value),
        }
    }
}

/// `1,234,567`.
pub fn count(value: impl ToString) -> String {
    let digits = value.to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    Vec::from_iter(groups.map(String::from_utf8_lossy)).join(",")
}

/// `value` rounded to this many significant digits.
pub fn significant(value: f64, digits: usize) -> String {
    if value < 0.0 {
        return format!("-{}", significant(-value, digits));
    }
    let scientific = format!("{value:.*e}", digits - 1);
    let exponent = scientific
        .split_once('e')
        .and_then(|(_, exponent)| exponent.parse().ok());
    let (Some(exponent @ -6..15_i32), Ok(rounded)) = (exponent, scientific.parse::<f64>()) else {
        return scientific;
    };
    match usize::try_from(digits as i32 - 1 - exponent) {
        Ok(decimals @ 1..) => format!("{rounded:.decimals$}"),
        _ => count(rounded as u64),
    }
}

/// The size of a crossover, to the two digits that bisection gives.
pub fn rough_size(size: usize) -> String {
    match size {
        ..100 => count(size),
        _ => significant(size as f64, 2),
    }
}

/// A cost, which may be a count or a fraction.
pub fn number(value: f64) -> String {
    if (0.0..1e15).contains(&value) && (value.fract() == 0.0 || value >= 1000.0) {
        count(value.round() as u64)
    } else {
        significant(value, 3)
    }
}

/// `1.04×`, `3.71×`, `128×`.
pub fn factor(value: f64) -> String {
    format!("{}×", significant(value, 3))
}

/// The interval of a factor: `3.65 to 3.80`.
pub fn interval(ends: [f64; 2]) -> String {
    ends.map(|end| significant(end, 3)).join(" to ")
}

/// `19.6 µs`.
pub fn time(ns: f64) -> String {
    let (value, unit) = scaled(ns, 1000.0, &["ns", "µs", "ms", "s"]);
    format!("{} {unit}", significant(value, 3))
}

/// `64 B`, `3.91 KiB`.
pub fn bytes(bytes: f64) -> String {
    let (value, unit) = scaled(bytes, 1024.0, &["B", "KiB", "MiB", "GiB", "TiB"]);
    format!("{} {unit}", number(value))
}

/// `1.50 GB/s`, `35.2 M lookups/s`.
pub fn rate(per_second: f64, unit: &str) -> String {
    let (value, prefix) = scaled(per_second, 1000.0, &["", "k", "M", "G", "T"]);
    match (significant(value, 3), unit, prefix) {
        (value, "bytes", _) => format!("{value} {prefix}B/s"),
        (value, _, "") => format!("{value} {unit}/s"),
        (value, ..) => format!("{value} {prefix} {unit}/s"),
    }
}

/// `0`, `2.2e-16`.
pub fn error(value: f64) -> String {
    if value == 0.0 {
        "0".to_owned()
    } else {
        format!("{value:.1e}")
    }
}

/// `3`, `1,024`, `4.4e18`.
pub fn ulps(value: f64) -> String {
    if value < 1e6 {
        number(value)
    } else {
        error(value)
    }
}

/// `value` in the largest of `units`, each `step` times the last, that leaves it at 1 or more.
pub fn scaled(mut value: f64, step: f64, units: &[&'static str]) -> (f64, &'static str) {
    let mut unit = 0;
    while value >= step - 0.5 && unit + 1 < units.len() {
        value /= step;
        unit += 1;
    }
    (value, units[unit])
}
