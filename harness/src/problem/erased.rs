//! A problem with its types erased: what every later stage works on.

use std::collections::HashSet;
use std::error::Error;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{AnyContender, Shape, Source, Value};
use crate::results::Role;

const DEFAULT_SIZES: [usize; 4] = [16, 256, 4_096, 65_536];
const DEFAULT_CHECK_UP_TO: usize = 8_192;

/// A function of an input and an output, or of two outputs.
pub(crate) type OfCall<T> = Box<dyn Fn(&Value, &Value) -> T>;
type Checker = OfCall<Result<(), Box<dyn Error>>>;

pub(crate) struct AnyProblem {
    pub name: String,
    pub shapes: Vec<Shape>,
    /// The reference, if there is one, comes first.
    pub contenders: Vec<AnyContender>,
    /// Whether two outputs agree: the expected one, then the other.
    pub compare: OfCall<bool>,
    /// Judges outputs in place of `compare`.
    pub checker: Option<Checker>,
    /// Each with its name.
    pub costs: Vec<(String, OfCall<f64>)>,
    pub pictures: Vec<Drawing>,
    pub limits: Limits,
    pub min_size: usize,
    pub(super) sizes: Option<Vec<usize>>,
    pub(super) check_up_to: Option<usize>,
    /// Mistakes that a builder method saw in its arguments.
    pub(super) misuses: Vec<String>,
}

/// A picture that the problem can draw of one case.
pub(crate) struct Drawing {
    pub shape: String,
    pub size: usize,
    pub svg: OfCall<String>,
}

/// What one call may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub time: Duration,
    /// The time for any code but a contender's, such as a generator's.
    pub setup_time: Duration,
    pub stack_bytes: usize,
    pub memory_bytes: usize,
}

impl Limits {
    /// The stack is that of a thread that Rust spawns.
    const DEFAULT: Self = Self {
        stack_bytes: 2 << 20,
        memory_bytes: 1 << 30,
        ..Self::only_time(Duration::ZERO).with_time(Duration::from_secs(3))
    };

    pub const fn only_time(time: Duration) -> Self {
        Self {
            time,
            setup_time: time,
            stack_bytes: usize::MAX,
            memory_bytes: usize::MAX,
        }
    }

    pub(super) const fn with_time(mut self, time: Duration) -> Self {
        (self.time, self.setup_time) = (time, time.saturating_mul(4));
        self
    }
}

impl AnyProblem {
    pub(super) fn new(name: String, compare: OfCall<bool>) -> Self {
        Self {
            name,
            shapes: Vec::new(),
            contenders: Vec::new(),
            compare,
            checker: None,
            costs: Vec::new(),
            pictures: Vec::new(),
            limits: Limits::DEFAULT,
            min_size: 0,
            sizes: None,
            check_up_to: None,
            misuses: Vec::new(),
        }
    }

    /// Whether outputs are held against each other.
    pub fn compares(&self) -> bool {
        self.checker.is_none()
    }

    /// Whether a contender is meant to be right.
    pub fn is_real(&self, contender: usize) -> bool {
        self.contenders[contender].role != Role::KnownWrong
    }

    pub fn is_reference(&self, contender: usize) -> bool {
        self.contenders[contender].role == Role::Reference
    }

    /// The sizes to measure, in ascending order.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = match &self.sizes {
            Some(sizes) => sizes.clone(),
            None => DEFAULT_SIZES.map(|size| size.max(self.min_size)).to_vec(),
        };
        sizes.retain(|&size| size >= self.min_size);
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    }

    /// The sizes at which a shape is checked and fuzzed.
    pub fn checked_sizes(&self, shape: &Shape) -> RangeInclusive<usize> {
        let largest = self.check_up_to.unwrap_or_else(|| {
            self.sizes()
                .last()
                .map_or(0, |&size| size.min(DEFAULT_CHECK_UP_TO))
        });
        match &shape.source {
            Source::Drawn(_) => self.min_size..=largest.max(self.min_size),
            Source::Native(native) => {
                self.min_size..=largest.min(native.largest).max(self.min_size)
            }
            Source::Fixed { size, .. } => *size..=*size,
        }
    }

    /// Whether the problem itself says how far to check.
    pub fn has_check_up_to(&self) -> bool {
        self.check_up_to.is_some()
    }

    /// Whether a shape is measured. A native one is only if the problem has no shape to measure.
    pub fn measures(&self, shape: &Shape) -> bool {
        let is_measured_shape = |shape: &Shape| shape.is_drawn() && !shape.check_only;
        match shape.source {
            Source::Native(_) => !self.shapes.iter().any(is_measured_shape),
            Source::Drawn(_) | Source::Fixed { .. } => !shape.check_only,
        }
    }

    /// Everything that is wrong with the description, a sentence each.
    pub fn mistakes(&self) -> Vec<String> {
        let mut mistakes = self.misuses.clone();
        let mut require = |holds: bool, mistake: &str| {
            if !holds {
                mistakes.push(mistake.to_owned());
            }
        };
        require(!self.name.is_empty(), "the problem's name is empty");
        require(
            !self.name.contains(['\n', '\r']),
            "the problem's name has a line break",
        );
        require(
            !self.shapes.is_empty(),
            "there are no inputs: add a `shape` or an `input`",
        );
        require(
            self.contenders
                .iter()
                .any(|contender| contender.role != Role::KnownWrong),
            "there is no reference and no contender that could be right",
        );
        require(
            self.contenders.len() != 1 || self.checker.is_some(),
            "there is nothing to compare with: add a second contender or a `checker`",
        );
        require(
            self.contenders
                .iter()
                .filter(|contender| contender.role == Role::Reference)
                .count()
                <= 1,
            "there is more than one reference",
        );
        require(
            !self.sizes().is_empty(),
            "`sizes` has no size that is at least `min_size`",
        );
        require(
            self.check_up_to.is_none_or(|size| size >= self.min_size),
            "`check_up_to` is below `min_size`",
        );
        require(!self.limits.time.is_zero(), "the time limit is zero");
        require(
            self.limits.stack_bytes >= 64 << 10,
            "the stack limit is below 64 KiB; it is in bytes",
        );
        require(
            self.limits.memory_bytes >= 1 << 20,
            "the memory limit is below 1 MiB; it is in bytes",
        );

        mistakes.extend(bad_names(
            "contender",
            self.contenders.iter().map(|c| &c.name),
        ));
        mistakes.extend(bad_names(
            "shape",
            self.shapes.iter().map(|shape| &shape.name),
        ));
        mistakes.extend(bad_names("cost", self.costs.iter().map(|cost| &cost.0)));
        for picture in &self.pictures {
            if self.shape_named(&picture.shape).is_none() {
                mistakes.push(format!(
                    "`picture` names the shape `{}`, and there is none",
                    picture.shape
                ));
            }
        }
        mistakes
    }

    /// Fails with all of the [`mistakes`](Self::mistakes) on one line, if there are any.
    pub fn require_sound(&self) -> Result<(), String> {
        match &self.mistakes()[..] {
            [] => Ok(()),
            mistakes => Err(format!("{}: {}", self.name, mistakes.join("; "))),
        }
    }

    /// The index of the shape with this name.
    pub fn shape_named(&self, name: &str) -> Option<usize> {
        self.shapes.iter().position(|shape| shape.name == name)
    }
}

fn bad_names<'a>(what: &str, names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mistake = |name: &'a String| match seen.insert(name) {
        _ if name.is_empty() => Some(format!("a {what} has an empty name")),
        _ if name.contains(['\n', '\r']) => {
            Some(format!("the {what} {name:?} has a line break in its name"))
        }
        false => Some(format!("duplicate name: two {what}s are called `{name}`")),
        true => None,
    };
    names.filter_map(mistake).collect()
}
