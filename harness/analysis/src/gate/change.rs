//! A figure that moved since the baseline or the twin.

use serde::Serialize;
use wording::figure::Unit;

/// One figure of one row that moved by more than the threshold.
#[derive(Debug, Serialize)]
pub struct Change {
    pub problem: String,
    /// The title of its problem, which tells merged runs apart.
    pub title: String,
    pub shape: String,
    pub size: usize,
    pub contender: String,
    pub effect: Effect,
    /// A key of a row in `summary.json`, `cost:NAME`, `time` or `status`.
    pub metric: String,
    pub unit: Unit,
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// The growth, unless it was from 0 or has no number.
    pub percent: Option<f64>,
    /// Whether either figure is infinite or NaN.
    pub is_non_finite: bool,
    /// The row's status, then and now.
    pub statuses: [String; 2],
    pub doubt: Option<Doubt>,
}

/// What a change means for the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// It fails the gate.
    Regression,
    /// It looks worse, but has a likely cause other than the contender's code.
    Inconclusive,
    /// It is better.
    Improvement,
}

/// Why a worse figure may say nothing about the contender's code.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    /// The interval of a time reaches below the floor.
    Noise,
    /// A time grew and its instructions did not, and each build has only one layout.
    Layout,
    /// Instructions grew, and the time did not.
    NoTime,
}

impl Change {
    pub(super) fn with_values(self, unit: Unit, before: f64, after: f64) -> Self {
        let percent = (after - before) / before.abs() * 100.0;
        Self {
            unit,
            before: Some(before),
            after: Some(after),
            percent: percent.is_finite().then_some(percent),
            ..self
        }
    }
}
