//! Shapes, and the recipes from which they make an input again in any process.

use std::ops::Range;

use postcard::fixint;
use serde::{Deserialize, Serialize};

use super::corpus::CorpusFile;
use super::native::Native;
use super::{Placement, Slot, Value};
use crate::draw::{Draw, Fill, Tape, words};

/// The bytes of a fuzzer's input that come before the choices.
pub(crate) const FUZZED_HEADER: usize = 4;

/// A named source of inputs.
pub(crate) struct Shape {
    pub name: String,
    /// Whether it is only checked and fuzzed.
    pub check_only: bool,
    pub source: Source,
    /// What it has besides, if all that it draws is an index.
    pub listed: Option<Listed>,
}

/// Inputs that can be listed.
pub(crate) struct Listed {
    pub count: u64,
    pub make: Box<dyn Fn(u64) -> Value>,
    pub make_each: MakeEach,
}

/// Fills a column with the inputs that have these indices.
type MakeEach = Box<dyn Fn(Range<u64>, &mut Slot)>;

type Generator = Box<dyn Fn(&mut Draw, usize) -> Value>;

pub(crate) enum Source {
    Drawn(Generator),
    Native(Native),
    /// It takes a seed and a size, and its choices cannot be seen.
    Seeded(Box<dyn Fn(u64, usize) -> Value>),
    Fixed {
        size: usize,
        /// The name of the files that it is one of, which are not all measured.
        corpus: Option<String>,
        load: Box<dyn Fn() -> Value>,
    },
    File(CorpusFile),
}

/// One input of a problem, as a recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Case {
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
pub(crate) enum Recipe {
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
    fn fill(&self) -> Fill {
        match self {
            Self::Uniform(seed) | Self::Native(seed, _) => Fill::uniform(*seed),
            Self::Proptest(seed) => Fill::leaning(*seed, words::of_proptest(*seed)),
            Self::Quickcheck(seed) => Fill::leaning(*seed, words::of_quickcheck(*seed)),
            Self::Structured(seed) => Fill::structured(*seed),
            Self::Constant(place) => Fill::Constant(*place),
            Self::Tape(values) | Self::Cut(_, values) => Fill::Replay(values.clone().into_iter()),
            Self::Content(_) | Self::Spans(_) => Fill::Replay(Vec::new().into_iter()),
            Self::Counting(values) => Fill::Counting(values.clone().into_iter()),
            Self::Bytes(bytes) => {
                let (header, choices) = bytes.split_at(bytes.len().min(FUZZED_HEADER));
                // libFuzzer is slow to make its inputs longer, and zeros alone would find little
                // meanwhile. The header is the seed, so that editing a choice leaves the rest alone.
                let leans = header.get(1).is_some_and(|byte| byte % 2 == 1);
                let rest = leans.then(|| Box::new(Self::Proptest(seed_of(header)).fill()));
                Fill::Bytes(Vec::from(choices).into_iter(), rest)
            }
        }
    }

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

fn seed_of(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0, |seed, &byte| seed.rotate_left(7) ^ u64::from(byte))
}

impl Shape {
    pub fn new(name: String, check_only: bool, source: Source) -> Self {
        Self {
            name,
            check_only,
            source,
            listed: None,
        }
    }

    /// One that this build does not have, and is never asked for.
    pub fn stand_in(name: String) -> Self {
        let load = Box::new(|| panic!("this build has no such shape"));
        Self::new(
            name,
            true,
            Source::Fixed {
                size: 0,
                corpus: None,
                load,
            },
        )
    }

    pub fn is_drawn(&self) -> bool {
        matches!(self.source, Source::Drawn(_))
    }

    pub fn is_fixed(&self) -> bool {
        self.fixed_size().is_some()
    }

    /// The size of its input, if it has only one.
    pub fn fixed_size(&self) -> Option<usize> {
        match &self.source {
            Source::Fixed { size, .. } => Some(*size),
            Source::File(file) => Some(file.bytes),
            Source::Drawn(_) | Source::Native(_) | Source::Seeded(_) => None,
        }
    }

    pub fn file(&self) -> Option<&CorpusFile> {
        match &self.source {
            Source::File(file) => Some(file),
            _ => None,
        }
    }

    /// The name of the files that it is one of.
    #[cfg(feature = "measure")]
    pub fn corpus(&self) -> Option<&str> {
        match &self.source {
            Source::File(file) => Some(&file.corpus.name),
            Source::Fixed { corpus, .. } => corpus.as_deref(),
            _ => None,
        }
    }

    /// The input, and the choices that made it. There is none past the end of a shrinking path,
    /// or of bytes that a parser declines.
    pub fn generate(&self, size: usize, recipe: &Recipe) -> Option<(Value, Tape)> {
        match &self.source {
            Source::Drawn(generator) => {
                let mut draw = Draw::new(recipe.fill(), size);
                if let Recipe::Cut(smaller, _) = recipe {
                    draw = draw.with_lists_of(*smaller);
                }
                Some((generator(&mut draw, size), draw.into_tape()))
            }
            Source::Native(native) => {
                let (seed, path) = recipe.native();
                Some((native.value(seed, size, path)?, Tape::default()))
            }
            Source::Seeded(generator) => {
                Some((generator(recipe.native().0, size), Tape::default()))
            }
            Source::Fixed { load, .. } => Some((load(), Tape::default())),
            Source::File(file) => Some((file.input(recipe)?, Tape::default())),
        }
    }

    /// The input, and how many choices went on a tape. The recipes that are used at large sizes do
    /// without one, which would dwarf the input.
    pub fn input(&self, size: usize, recipe: &Recipe) -> Option<(Value, usize)> {
        match (&self.source, recipe) {
            (Source::Drawn(generator), Recipe::Uniform(_) | Recipe::Constant(_)) => Some((
                generator(&mut Draw::unrecorded(recipe.fill(), size), size),
                0,
            )),
            _ => (self.generate(size, recipe)).map(|(input, tape)| (input, tape.choices.len())),
        }
    }
}
