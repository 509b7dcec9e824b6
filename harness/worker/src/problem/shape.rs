//! Making a shape's inputs.

use std::rc::Rc;

use std::ops::Range;

use protocol::{CorpusFile, FUZZED_HEADER, Recipe, Tape, seed_of};

use super::native::Native;
use super::{Slot, Value};
use crate::draw::{Draw, Fill, words};

/// What a shape with inputs that can be listed has besides.
pub(crate) struct Listed {
    pub make: Box<dyn Fn(u64) -> Value>,
    pub make_each: MakeEach,
}

/// Fills a column with the inputs that have these indices.
type MakeEach = Box<dyn Fn(Range<u64>, &mut Slot)>;

pub(super) type Drawer = Box<dyn Fn(&mut Draw, usize) -> Value>;

pub(super) type Parser = Rc<dyn Fn(&[u8]) -> Option<Value>>;

/// The closures behind each kind of `Source`.
pub(crate) enum Generator {
    Drawn(Drawer, Option<Listed>),
    #[cfg_attr(
        not(any(feature = "proptest", feature = "quickcheck")),
        expect(dead_code, reason = "only those make one")
    )]
    Native(Native),
    Seeded(Box<dyn Fn(u64, usize) -> Value>),
    Fixed(Box<dyn Fn() -> Value>),
    File(CorpusFile, Parser),
}

impl Generator {
    pub fn listed(&self) -> Option<&Listed> {
        match self {
            Self::Drawn(_, listed) => listed.as_ref(),
            _ => None,
        }
    }

    /// The input, and the choices that made it. There is none past the end of a shrinking path,
    /// or of bytes that a parser declines.
    pub fn generate(&self, size: usize, recipe: &Recipe) -> Option<(Value, Tape)> {
        match self {
            Self::Drawn(generator, _) => {
                let mut draw = Draw::new(fill(recipe), size);
                if let Recipe::Cut(smaller, _) = recipe {
                    draw = draw.with_lists_of(*smaller);
                }
                Some((generator(&mut draw, size), draw.into_tape()))
            }
            Self::Native(native) => {
                let (seed, path) = recipe.native();
                Some((native.value(seed, size, path)?, Tape::default()))
            }
            Self::Seeded(generator) => Some((generator(recipe.native().0, size), Tape::default())),
            Self::Fixed(load) => Some((load(), Tape::default())),
            Self::File(file, parse) => Some((parsed(file, parse, recipe)?, Tape::default())),
        }
    }

    /// The input, and how many choices went on a tape. The recipes that are used at large sizes do
    /// without one, which would dwarf the input.
    pub fn input(&self, size: usize, recipe: &Recipe) -> Option<(Value, usize)> {
        match (self, recipe) {
            (Self::Drawn(generator, _), Recipe::Uniform(_) | Recipe::Constant(_)) => Some((
                generator(&mut Draw::unrecorded(fill(recipe), size), size),
                0,
            )),
            _ => (self.generate(size, recipe)).map(|(input, tape)| (input, tape.choices.len())),
        }
    }
}

fn fill(recipe: &Recipe) -> Fill {
    match recipe {
        Recipe::Uniform(seed) | Recipe::Native(seed, _) => Fill::uniform(*seed),
        Recipe::Proptest(seed) => Fill::leaning(*seed, words::of_proptest(*seed)),
        Recipe::Quickcheck(seed) => Fill::leaning(*seed, words::of_quickcheck(*seed)),
        Recipe::Structured(seed) => Fill::structured(*seed),
        Recipe::Constant(place) => Fill::Constant(*place),
        Recipe::Tape(values) | Recipe::Cut(_, values) => Fill::Replay(values.clone().into_iter()),
        Recipe::Content(_) | Recipe::Spans(_) => Fill::Replay(Vec::new().into_iter()),
        Recipe::Counting(values) => Fill::Counting(values.clone().into_iter()),
        Recipe::Bytes(bytes) => {
            let (header, choices) = bytes.split_at(bytes.len().min(FUZZED_HEADER));
            // libFuzzer is slow to make its inputs longer, and zeros alone would find little
            // meanwhile. The header is the seed, so that editing a choice leaves the rest alone.
            let leans = header.get(1).is_some_and(|byte| byte % 2 == 1);
            let rest = leans.then(|| Box::new(fill(&Recipe::Proptest(seed_of(header)))));
            Fill::Bytes(Vec::from(choices).into_iter(), rest)
        }
    }
}

/// What the parser makes of a file, or of what a recipe has left of it.
fn parsed(file: &CorpusFile, parse: &Parser, recipe: &Recipe) -> Option<Value> {
    let bytes = match recipe {
        Recipe::Content(bytes) => return parse(bytes),
        Recipe::Spans(spans) => file.read(spans),
        _ => file.read_whole(),
    };
    parse(&bytes.unwrap_or_else(|error| panic!("cannot read {file}: {error}")))
}
