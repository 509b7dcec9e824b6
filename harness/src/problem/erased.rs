//! A problem with its types erased: what every later stage works on.

use std::collections::{BTreeSet, HashSet};
use std::error::Error;
use std::fmt::{self, Debug};
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::contender::Condition;
use super::corpus::CorpusFile;
use super::transfer::Transfer;
use super::{
    AnyContender, Borrowed, Case, Column, Errors, Recipe, Shape, Source, Tolerance, Value,
};
use crate::results::Role;

const DEFAULT_SIZES: [usize; 4] = [16, 256, 4_096, 65_536];

/// Above this size a shape gets only a few cases, unless `check_up_to` asks for more.
const LARGEST_SEARCHED: usize = 8_192;

/// The default sizes are checked a little further, to a length that leaves a remainder of any block.
const PAST_DEFAULT_SIZES: usize = 65_536 + 4_095;

/// The one mistake that `--against` makes up for.
const ALONE: &str = "there is nothing to compare with: add a second contender or a `checker`, or use `cargo bench --bench NAME -- --against REV`";

/// A function of an input and an output, or of two outputs.
pub(crate) type OfCall<T> = Box<dyn Fn(&Value, &Value) -> T>;
type Printer = Box<dyn Fn(&Value, &mut fmt::Formatter<'_>) -> fmt::Result>;
/// The same, for those that judge every case.
type Judge<T> = Box<dyn Fn(Borrowed, Borrowed) -> T>;
type Allow = Box<dyn Fn(Borrowed, Borrowed, Borrowed) -> bool>;
type AreEqual = fn(&dyn Column, &dyn Column) -> bool;
pub(crate) type Work = Box<dyn Fn(&Value) -> usize>;
type Checker = Judge<Result<(), Box<dyn Error>>>;

pub(crate) struct AnyProblem {
    pub name: String,
    pub shapes: Vec<Shape>,
    /// The reference, if there is one, comes first, and any twins last.
    pub contenders: Vec<AnyContender>,
    /// The output type's `==`.
    pub equal: Option<Judge<bool>>,
    pub equal_columns: Option<AreEqual>,
    /// The user's own comparison. There is always this or `equal`.
    pub(super) compare: Option<Judge<bool>>,
    /// What that comparison allows, if `tolerance` made it.
    pub tolerance: Option<Tolerance>,
    pub errors: Option<Judge<Errors>>,
    /// The known differences, each with its name.
    pub allows: Vec<(String, Allow)>,
    /// The changes since another build that are meant, each with its name.
    pub changes: Vec<(String, Condition)>,
    pub(super) canonical: Option<Printer>,
    pub transfer: Option<Transfer>,
    pub checker: Option<Checker>,
    /// Whether inputs have the type of outputs, and so can be compared too.
    pub compares_inputs: bool,
    /// Each with its name.
    pub costs: Vec<(String, OfCall<f64>)>,
    pub pictures: Vec<Drawing>,
    /// With its unit.
    pub throughput: Option<(String, Work)>,
    pub description: Option<String>,
    pub size_unit: Option<String>,
    pub limits: Limits,
    pub min_size: usize,
    pub(super) sizes: Option<Vec<usize>>,
    pub check_up_to: Option<usize>,
    /// Whether `bakeoff stress` made it. Its user has flags, and can call no method.
    pub is_of_stress: bool,
    /// Whether a contender that is only slow fails, as it would at a judge.
    pub has_hard_time_limit: bool,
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
    pub const DEFAULT: Self = Self {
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
    pub(super) fn new(name: String, compares_inputs: bool) -> Self {
        Self {
            name,
            shapes: Vec::new(),
            contenders: Vec::new(),
            equal: None,
            equal_columns: None,
            compare: None,
            tolerance: None,
            errors: None,
            allows: Vec::new(),
            changes: Vec::new(),
            canonical: None,
            transfer: None,
            checker: None,
            compares_inputs,
            costs: Vec::new(),
            pictures: Vec::new(),
            throughput: None,
            description: None,
            size_unit: None,
            limits: Limits::DEFAULT,
            min_size: 0,
            sizes: None,
            check_up_to: None,
            is_of_stress: false,
            has_hard_time_limit: false,
            misuses: Vec::new(),
        }
    }

    /// Whether outputs are held against each other. A checker replaces only the default, `==`.
    pub fn compares(&self) -> bool {
        self.checker.is_none() || self.compare.is_some()
    }

    pub fn agree<'a>(
        &self,
        expected: impl Into<Borrowed<'a>>,
        other: impl Into<Borrowed<'a>>,
    ) -> bool {
        let agree = self.compare.as_ref().or(self.equal.as_ref());
        agree.expect("each constructor sets one")(expected.into(), other.into())
    }

    pub fn compares_exactly(&self) -> bool {
        self.compare.is_none()
    }

    /// The index of the first `allow` that covers a difference.
    pub fn allow_for(&self, input: Borrowed, expected: Borrowed, got: Borrowed) -> Option<usize> {
        (self.allows.iter()).position(|(_, covers)| covers(input, expected, got))
    }

    pub fn has_programs(&self) -> bool {
        self.contenders.iter().any(|it| it.program.is_some())
    }

    pub fn has_scratch(&self) -> bool {
        self.contenders.iter().any(|it| it.scratch.is_some())
    }

    /// Of two sentences, the one for whoever described it: with methods, or with flags.
    pub fn advice<'a>(&self, with_methods: &'a str, with_flags: &'a str) -> &'a str {
        if self.is_of_stress {
            with_flags
        } else {
            with_methods
        }
    }

    /// Whether a contender is meant to be right.
    pub fn is_real(&self, contender: usize) -> bool {
        self.contenders[contender].role.is_real()
    }

    /// Whether a contender's answers can be found wrong with no rival present.
    pub fn is_judged_alone(&self, contender: usize) -> bool {
        self.checker_vouches() || self.twin(contender).is_some()
    }

    /// Whether an output that the checker accepts is right. Beside a reference, that of `bakeoff stress`
    /// is shown an output as its own answer, so it can only refuse.
    pub fn checker_vouches(&self) -> bool {
        self.checker.is_some() && !(self.is_of_stress && self.is_reference(0))
    }

    pub fn twin(&self, contender: usize) -> Option<usize> {
        (self.contenders.iter()).position(|it| it.twin_of == Some(contender))
    }

    /// The contender whose twin this is, or else itself.
    pub fn original(&self, contender: usize) -> usize {
        self.contenders[contender].twin_of.unwrap_or(contender)
    }

    /// `contenders` and all without whom they cannot be judged, in order.
    pub fn with_those_needed(&self, contenders: &[usize]) -> Vec<usize> {
        let all = contenders.iter().flat_map(|&it| [it, self.original(it)]);
        Vec::from_iter(BTreeSet::from_iter(all))
    }

    /// Gives each real contender but the `lacking` a twin, with `suffix` after its name.
    #[cfg(feature = "measure")]
    pub fn add_twins(&mut self, suffix: &str, lacking: &[usize]) {
        for index in 0..self.contenders.len() {
            if self.is_real(index) && !lacking.contains(&index) {
                let twin = self.contenders[index].twin(index, suffix);
                self.contenders.push(twin);
            }
        }
    }

    pub fn has_canonical(&self) -> bool {
        self.canonical.is_some()
    }

    /// Whether it takes the user's own `compare` to judge two outputs that print differently.
    pub fn has_own_comparison(&self) -> bool {
        self.compare.is_some() && self.tolerance.is_none() && !self.has_canonical()
    }

    /// What is compared of an output with that of another build.
    pub fn canonical<'a>(&'a self, output: &'a Value) -> impl Debug {
        struct Canonical<'a>(&'a Option<Printer>, &'a Value);
        impl Debug for Canonical<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    Some(print) => print(self.1, f),
                    None => self.1.fmt(f),
                }
            }
        }
        Canonical(&self.canonical, output)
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
        sizes.sort();
        sizes.dedup();
        sizes
    }

    /// The largest size at which a shape gets any case. Its `checked_sizes` may end sooner.
    pub fn largest_checked(&self, shape: &Shape) -> usize {
        let (searched, measured) = (*self.checked_sizes(shape).end(), self.sizes().pop());
        let has_sizes = !shape.is_fixed() && shape.listed.is_none();
        match measured.filter(|_| has_sizes && (shape.is_drawn() || self.measures(shape))) {
            Some(size) if self.check_up_to.is_none() => match self.sizes {
                Some(_) => size,
                None => size.max(PAST_DEFAULT_SIZES),
            },
            _ => searched,
        }
    }

    /// Whether the user has said that the shapes can make inputs of this size.
    pub fn declares(&self, size: usize) -> bool {
        self.sizes
            .iter()
            .flatten()
            .chain(&self.check_up_to)
            .any(|&it| it >= size)
    }

    /// The sizes at which a shape is fuzzed, and gets nearly all of its cases.
    pub fn checked_sizes(&self, shape: &Shape) -> RangeInclusive<usize> {
        let usual = || self.sizes().pop().unwrap_or(0).min(LARGEST_SEARCHED);
        let largest = self.check_up_to.unwrap_or_else(usual);
        match &shape.source {
            _ if shape.listed.is_some() => self.min_size..=self.min_size,
            Source::Drawn(_) | Source::Seeded(_) => self.min_size..=largest.max(self.min_size),
            Source::Native(native) => {
                self.min_size..=largest.min(native.largest).max(self.min_size)
            }
            Source::Fixed { size, .. } | Source::File(CorpusFile { bytes: size, .. }) => {
                *size..=*size
            }
        }
    }

    /// The case with this index, of a shape that is listed.
    pub fn listed_case(&self, shape: usize, index: u64) -> Case {
        Case::new(shape, self.min_size, Recipe::Counting(vec![index.into()]))
    }

    /// Whether a shape is measured. A native one is only if the problem has no shape to measure.
    pub fn measures(&self, shape: &Shape) -> bool {
        let is_measured_shape = |shape: &Shape| shape.is_drawn() && !shape.check_only;
        match shape.source {
            Source::Native(_) => !self.shapes.iter().any(is_measured_shape),
            _ => !shape.check_only,
        }
    }

    /// Everything that is wrong with the description, a sentence each.
    pub fn mistakes(&self) -> Vec<String> {
        let (name, limits, contenders) = (&self.name, self.limits, self.contenders.iter());
        let count = |role| contenders.clone().filter(|it| it.role == role).count();
        let (references, rivals) = (count(Role::Reference), count(Role::Contender));
        let is_alone = contenders.len() == 1 && self.checker.is_none();
        let checks_nothing = self.check_up_to.is_some_and(|size| size < self.min_size);
        let rules = [
            name.is_empty().then_some("the problem's name is empty"),
            (name.contains(['\n', '\r'])).then_some("the problem's name has a line break"),
            (self.shapes.is_empty() && self.misuses.is_empty())
                .then_some("there are no inputs: add a `shape` or an `input`"),
            (!self.allows.is_empty() && !self.compares())
                .then_some("`allow` has no effect, because only a `checker` judges the outputs"),
            (references + rivals == 0)
                .then_some("there is no reference and no contender that could be right"),
            is_alone.then_some(ALONE),
            (references > 1).then_some("there is more than one reference"),
            (self.sizes().is_empty()).then_some("`sizes` has no size that is at least `min_size`"),
            checks_nothing.then_some("`check_up_to` is below `min_size`"),
            limits.time.is_zero().then_some("the time limit is zero"),
            (limits.stack_bytes < 64 << 10)
                .then_some("the stack limit is below 64 KiB; it is in bytes"),
            (limits.memory_bytes < 1 << 20)
                .then_some("the memory limit is below 1 MiB; it is in bytes"),
        ];
        let mut mistakes = self.misuses.clone();
        mistakes.extend(rules.into_iter().flatten().map(String::from));
        let misuse = |it: &AnyContender| Some(format!("`{}` {}", it.name, it.misuse?));
        mistakes.extend(contenders.clone().filter_map(misuse));
        mistakes.extend(bad_names("contender", contenders.map(|it| &it.name)));
        mistakes.extend(bad_names("shape", self.shapes.iter().map(|it| &it.name)));
        mistakes.extend(bad_names("cost", self.costs.iter().map(|it| &it.0)));
        mistakes.extend(bad_names("`allow`", self.allows.iter().map(|it| &it.0)));
        let mut files = self.shapes.iter().filter_map(Shape::file);
        mistakes.extend(
            files
                .find(|it| it.bytes > limits.memory_bytes / 4)
                .map(|it| {
                    format!(
                        "{it} has {} bytes, which is over a quarter of `memory_limit`",
                        it.bytes
                    )
                }),
        );
        let pictured = self.pictures.iter().map(|picture| &picture.shape);
        for shape in pictured.filter(|shape| self.shape_named(shape).is_none()) {
            mistakes.push(format!(
                "`picture` names the shape `{shape}`, and there is none"
            ));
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

    /// The same, but one that only `--against` has anything to compare with can still be run.
    #[cfg(feature = "measure")]
    pub fn require_runnable(&self) -> Result<(), String> {
        match self.mistakes() == [ALONE] {
            true => Ok(()),
            false => self.require_sound(),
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
