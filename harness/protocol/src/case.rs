//! The recipe from which a shape makes an input again, in any process.

use std::ops::Range;

use postcard::fixint;
use serde::{Deserialize, Serialize};

use crate::Placement;

/// The bytes of a fuzzer's input that come before the choices.
pub const FUZZED_HEADER: usize = 4;

/// One input of a problem, as a recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// The shape's index in its problem.
    pub shape: usize,
    pub size: usize,
    pub recipe: Recipe,
    /// It counts only under the strict allocator.
    pub placement: Placement,
    /// Those that a contender meets first, each time that it is called on this one.
    pub earlier: Vec<Case>,
}

impl Case {
    pub fn new(shape: usize, size: usize, recipe: Recipe) -> Self {
        Self {
            shape,
            size,
            recipe,
            placement: Placement::default(),
            earlier: Vec::new(),
        }
    }

    /// The same input, after these others.
    pub fn after(&self, earlier: Vec<Self>) -> Self {
        Self {
            placement: self.placement,
            earlier,
            ..Self::new(self.shape, self.size, self.recipe.clone())
        }
    }

    /// Another of the same shape, placed in the same way and after the same others.
    pub fn with(&self, size: usize, recipe: Recipe) -> Self {
        Self {
            placement: self.placement,
            earlier: self.earlier.clone(),
            ..Self::new(self.shape, size, recipe)
        }
    }
}

/// Where a case's choices come from. A fixed input ignores it, and a native shape takes its seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Recipe {
    /// Evenly spread values, as used for measuring.
    Uniform(#[serde(with = "fixint::le")] u64),
    /// Leaning values, over proptest's generator.
    Proptest(#[serde(with = "fixint::le")] u64),
    /// Leaning values, over words like quickcheck's.
    Quickcheck(#[serde(with = "fixint::le")] u64),
    /// Lists that are pieced together from earlier ones, or whose bytes have an order.
    Structured(#[serde(with = "fixint::le")] u64),
    /// These values, then the simplest.
    Tape(Vec<i128>),
    /// These values, then the lowest.
    Counting(Vec<i128>),
    /// A fuzzer's bytes, with the header that chose the shape and size.
    Bytes(Vec<u8>),
    /// A native shape's value, shrunk by its library along this path.
    Native(u64, Vec<u32>),
    /// These bytes in place of a file's.
    Content(Vec<u8>),
    /// These parts of a file, where they are too long to be passed around.
    Spans(Vec<Range<usize>>),
    /// Every value from this place in its range, of which 0 is the lowest and `u64::MAX` the highest.
    Constant(#[serde(with = "fixint::le")] u64),
    /// A tape, whose lists are only as long as at this smaller size.
    Cut(usize, Vec<i128>),
}

impl Recipe {
    /// The seed and the shrinking path that a native shape takes from this recipe.
    pub fn native(&self) -> (u64, &[u32]) {
        match self {
            Self::Native(seed, path) => (*seed, path),
            Self::Uniform(seed)
            | Self::Proptest(seed)
            | Self::Quickcheck(seed)
            | Self::Structured(seed)
            | Self::Constant(seed) => (*seed, &[]),
            Self::Bytes(bytes) => (seed_of(bytes), &[]),
            _ => (0, &[]),
        }
    }
}

pub fn seed_of(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0, |seed, &byte| seed.rotate_left(7) ^ u64::from(byte))
}
