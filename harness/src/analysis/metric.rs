//! The figures of a row that do not depend on the machine's load.

use super::figure::Unit;
use super::sentence::{Sentence, name};
use crate::results::Row;

/// Something that is counted rather than timed. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric<'a> {
    Instructions,
    PeakHeap,
    Allocated,
    Allocations,
    Stack,
    Cost(&'a str),
}

impl Metric<'_> {
    /// Those that every problem has.
    pub const BUILT_IN: [Self; 5] = [
        Self::Instructions,
        Self::PeakHeap,
        Self::Allocated,
        Self::Allocations,
        Self::Stack,
    ];

    /// Its value in a row, if it was measured.
    pub fn of(self, row: &Row) -> Option<f64> {
        let count = match self {
            Self::Instructions => row.instructions?,
            Self::PeakHeap => row.heap?.peak_bytes,
            Self::Allocated => row.heap?.allocated_bytes,
            Self::Allocations => row.heap?.allocations,
            Self::Stack => row.stack_bytes?,
            Self::Cost(cost) => {
                return row.costs.get(cost).copied().filter(|cost| cost.is_finite());
            }
        };
        Some(count as f64)
    }

    /// What scripts know it by.
    pub fn key(self) -> String {
        match self {
            Self::Instructions => "instructions".to_owned(),
            Self::PeakHeap => "heap_bytes".to_owned(),
            Self::Allocated => "allocated_bytes".to_owned(),
            Self::Allocations => "allocations".to_owned(),
            Self::Stack => "stack_bytes".to_owned(),
            Self::Cost(cost) => format!("cost:{cost}"),
        }
    }

    /// What readers know it by.
    pub fn label(self) -> Sentence {
        match self {
            Self::Instructions => "instructions".into(),
            Self::PeakHeap => "peak heap".into(),
            Self::Allocated => "allocated".into(),
            Self::Allocations => "allocations".into(),
            Self::Stack => "peak stack".into(),
            Self::Cost(cost) => name(cost),
        }
    }

    pub fn unit(self) -> Unit {
        match self {
            Self::PeakHeap | Self::Allocated | Self::Stack => Unit::Bytes,
            Self::Instructions | Self::Allocations | Self::Cost(_) => Unit::Plain,
        }
    }
}
