//! A chart's scale, with ticks that suit its unit.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use wording::figure::{Unit, scaled, significant};

const MOST_TICKS: usize = 7;
/// The share of an axis that is left empty at each end.
const MARGIN: f64 = 0.05;
/// The share of an axis that a label needs.
const LABEL_WIDTH: f64 = 0.11;
/// The least factor between the ends of a logarithmic axis, so that noise does not look like a gap.
const NARROWEST: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct Axis {
    unit: Unit,
    /// Only a logarithmic axis has this. Zero has no logarithm, so it gets a place below the rest.
    zero_at: Option<f64>,
    /// Its ends, in scaled values.
    ends: Range<f64>,
    ticks: Vec<f64>,
}

impl Axis {
    /// An axis that holds `values`: logarithmic, unless some are negative or none is positive.
    pub fn of_values(values: &[f64], unit: Unit) -> Self {
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        let most = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        if least < 0.0 || most <= 0.0 {
            return Self::linear(values, unit);
        }
        let positive = values.iter().copied().filter(|&value| value > 0.0);
        let (low, high) = (positive.fold(most, f64::min).log10(), most.log10());
        let slack = (NARROWEST.log10() - (high - low)).max(0.0) / 2.0;
        let (low, high) = (low - slack, high + slack);
        let zero_at = low - (high - low) / 4.0;
        let margin = (high - low) * MARGIN;
        let mut ticks = log_ticks(low - margin..high + margin, unit);
        let start = if least == 0.0 {
            ticks.insert(0, 0.0);
            zero_at
        } else {
            low
        };
        Self {
            unit,
            zero_at: Some(zero_at),
            ends: start - margin..high + margin,
            ticks,
        }
    }

    /// An axis with a tick at each of the ascending `sizes` that has room for a label.
    pub fn of_sizes(sizes: &[f64]) -> Self {
        let mut axis = Self::of_values(sizes, Unit::Plain);
        let mut ticks: Vec<_> = sizes.iter().rev().copied().collect();
        ticks.dedup_by(|smaller, kept| axis.share(*kept) - axis.share(*smaller) < LABEL_WIDTH);
        axis.ticks = ticks;
        axis
    }

    /// An axis that holds `values` and zero, as bars need.
    pub fn linear(values: &[f64], unit: Unit) -> Self {
        let least = values.iter().copied().fold(0.0, f64::min);
        let most = values.iter().copied().fold(0.0, f64::max);
        let span = if most > least { most - least } else { 1.0 };
        let ends = least..least + span * (1.0 + MARGIN);
        let ticks = RangedCoordf64::from(ends.clone()).key_points(MOST_TICKS);
        Self {
            unit,
            zero_at: None,
            ends,
            ticks,
        }
    }

    /// How far along the axis a value lies, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        let scaled = match self.zero_at {
            None => value,
            Some(_) if value > 0.0 => value.log10(),
            Some(zero_at) => zero_at,
        };
        (scaled - self.ends.start) / (self.ends.end - self.ends.start)
    }
}

/// The densest ladder of round values that is not crowded between these logarithms.
fn log_ticks(logs: Range<f64>, unit: Unit) -> Vec<f64> {
    let values = 10_f64.powf(logs.start)..10_f64.powf(logs.end);
    if unit != Unit::Bytes && values.end / values.start < 4.0 {
        return RangedCoordf64::from(values).key_points(MOST_TICKS);
    }
    let ladder = |base: f64, stride: i32, steps: &[f64]| -> Vec<f64> {
        let power = |log: f64| (log / base.log10()).floor() as i32;
        let powers = (power(logs.start)..=power(logs.end)).filter(|power| power % stride == 0);
        let rungs = powers.flat_map(|power| steps.iter().map(move |step| step * base.powi(power)));
        rungs.filter(|rung| values.contains(rung)).collect()
    };
    let (base, fine): (_, [&[f64]; 2]) = match unit {
        Unit::Bytes => (2.0, [&[1.0, 1.25, 1.5, 1.75], &[1.0, 1.5]]),
        _ => (10.0, [&[1.0, 1.5, 2.0, 3.0, 5.0, 7.0], &[1.0, 2.0, 5.0]]),
    };
    let fine = fine.into_iter().map(|steps| ladder(base, 1, steps));
    let mut ladders = fine.chain((1..).map(|stride| ladder(base, stride, &[1.0])));
    ladders
        .find(|ticks| ticks.len() <= MOST_TICKS)
        .unwrap_or_default()
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.share(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks.clone()
        }
    }

    fn range(&self) -> Range<f64> {
        match self.zero_at {
            None => self.ends.clone(),
            Some(_) => 10_f64.powf(self.ends.start)..10_f64.powf(self.ends.end),
        }
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let (step, units): (_, &[_]) = match self.unit {
            Unit::Nanoseconds => (1000.0, &[" ns", " µs", " ms", " s"]),
            Unit::Bytes => (1024.0, &[" B", " KiB", " MiB", " GiB", " TiB"]),
            Unit::Factor => (1000.0, &["×", "k×", "M×"]),
            Unit::Error => return Unit::Error.show(*value).replace(".0e", "e"),
            Unit::Plain => (1000.0, &["", "k", "M", "G", "T"]),
        };
        let (magnitude, unit) = scaled(value.abs(), step, units);
        let digits = significant(magnitude.copysign(*value + 0.0), 3);
        let trimmed = digits.trim_end_matches('0').trim_end_matches('.');
        match digits.contains('.') && !digits.contains('e') {
            true => trimmed.to_owned() + unit,
            false => digits + unit,
        }
    }
}
