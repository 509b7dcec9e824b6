//! The figures of a row that do not depend on the machine's load.

use std::collections::BTreeSet;

use results::Row;
use serde::{Serialize, Serializer};
use wording::figure::Unit;

/// Something that is counted rather than timed. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric<'a> {
    Instructions,
    PeakHeap,
    Allocated,
    Allocations,
    Stack,
    SetupHeap,
    Cost(&'a str),
}

impl<'a> Metric<'a> {
    /// Those that every problem has.
    pub const BUILT_IN: [Self; 5] = [
        Self::Instructions,
        Self::PeakHeap,
        Self::Allocated,
        Self::Allocations,
        Self::Stack,
    ];

    /// The costs that any of these rows has, in order of name.
    pub fn costs(rows: impl IntoIterator<Item = &'a Row>) -> Vec<Self> {
        let names: BTreeSet<_> = rows.into_iter().flat_map(|row| row.costs.keys()).collect();
        names.into_iter().map(|name| Self::Cost(name)).collect()
    }

    /// Whether it was measured in a row, and came out infinite or NaN.
    pub fn is_non_finite(self, row: &Row) -> bool {
        matches!(self, Self::Cost(name) if row.costs.get(name).is_some_and(|it| !it.is_finite()))
    }

    /// Its value in a row, if it was measured and is finite.
    pub fn of(self, row: &Row) -> Option<f64> {
        let count = match self {
            Self::Instructions => row.instructions?,
            Self::PeakHeap => row.heap?.peak_bytes,
            Self::Allocated => row.heap?.allocated_bytes,
            Self::Allocations => row.heap?.allocations,
            Self::Stack => row.stack_bytes?,
            Self::SetupHeap => row.setup?.heap_bytes?,
            Self::Cost(cost) => {
                return row.costs.get(cost).copied().filter(|cost| cost.is_finite());
            }
        };
        Some(count as f64)
    }

    /// What scripts and templates know it by.
    pub fn key(self) -> String {
        match self {
            Self::Instructions => "instructions".to_owned(),
            Self::PeakHeap => "heap_bytes".to_owned(),
            Self::Allocated => "allocated_bytes".to_owned(),
            Self::Allocations => "allocations".to_owned(),
            Self::Stack => "stack_bytes".to_owned(),
            Self::SetupHeap => "setup_heap_bytes".to_owned(),
            Self::Cost(cost) => format!("cost:{cost}"),
        }
    }

    pub fn unit(self) -> Unit {
        match self {
            Self::PeakHeap | Self::Allocated | Self::Stack | Self::SetupHeap => Unit::Bytes,
            Self::Instructions | Self::Allocations | Self::Cost(_) => Unit::Plain,
        }
    }
}

impl Serialize for Metric<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.key())
    }
}
