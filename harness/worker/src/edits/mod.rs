//! Small edits of an input. Each is an edit of its tape, from which the shape makes the input anew.
//! So whatever comes of one is an input that the shape can draw.

mod compared;
mod letters;
mod lists;
#[cfg(test)]
mod tests;

pub(crate) use compared::Comparison;

use std::ops::{Range, RangeInclusive};

use protocol::search::Vocabulary;
use protocol::{Case, Choice, Domain, Kind, List, Random, Recipe, Tape};

use crate::draw::{Draw, awkward};
use crate::problem::{Generator, Value};

/// In an input with more choices than this, two small edits seldom have to do with each other.
const LONG: usize = 64;

/// A new character is any up to one of these.
const LAST_CHARACTERS: [i128; 8] = [0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0x30ff, 0x10_ffff];

const PUNCTUATION: &[u8] = b"\t\n\r !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

/// An input as the choices that made it. The bytes of a file are a list like any other.
#[derive(Clone)]
pub(crate) struct Drawn {
    pub size: usize,
    pub tape: Tape,
}

/// The values for a shape to draw. Where they run out, random ones follow.
pub(crate) struct Draft {
    pub size: usize,
    pub values: Vec<i128>,
}

impl Drawn {
    fn draft(&self) -> Draft {
        Draft {
            size: self.size,
            values: self.tape.values(),
        }
    }

    fn of_bytes(bytes: &[u8]) -> Self {
        let domain = Domain {
            kind: Kind::Int(1),
            ..Domain::indices(0, 255)
        };
        let choices = bytes.iter().map(|&it| Choice {
            value: it.into(),
            domain,
        });
        let list = List {
            length: None,
            bounds: (0..=bytes.len()).collect(),
        };
        Self {
            size: bytes.len(),
            tape: Tape {
                choices: choices.collect(),
                lists: vec![list],
                ..Tape::default()
            },
        }
    }
}

impl Generator {
    /// A case's input with its choices, unless a parser declines it.
    pub(crate) fn drawn(&self, case: &Case) -> Option<(Value, Drawn)> {
        let (input, tape) = self.generate(case.size, &case.recipe)?;
        let drawn = match (self, &case.recipe) {
            (Self::File(..), Recipe::Content(bytes)) => Drawn::of_bytes(bytes),
            (Self::File(file, _), _) if file.bytes <= protocol::LONGEST_CONTENT => {
                Drawn::of_bytes(&file.read_whole().ok()?)
            }
            _ => Drawn {
                size: case.size,
                tape,
            },
        };
        Some((input, drawn))
    }

    /// The same for a draft. The choices of some generators cannot be seen, and `seed` is all that they take.
    pub(crate) fn drafted(&self, draft: Draft, seed: u64) -> Option<(Value, Drawn)> {
        let size = draft.size;
        let (input, tape) = match self {
            Self::Drawn(generate, _) => {
                let mut draw = Draw::continuing(draft.values, size, seed);
                (generate(&mut draw, size), draw.into_tape())
            }
            Self::File(_, parse) => {
                let bytes = Vec::from_iter(draft.values.iter().map(|&it| it as u8));
                return Some((parse(&bytes)?, Drawn::of_bytes(&bytes)));
            }
            _ => self.generate(size, &Recipe::Native(seed, Vec::new()))?,
        };
        Some((input, Drawn { size, tape }))
    }

    /// The recipe of what [`drafted`](Self::drafted) has made with this seed.
    pub(crate) fn recipe(&self, drawn: &Drawn, seed: u64) -> Recipe {
        match self {
            Self::Drawn(..) => Recipe::Tape(drawn.tape.values()),
            Self::File(..) => {
                Recipe::Content(drawn.tape.choices.iter().map(|it| it.value as u8).collect())
            }
            _ => Recipe::Native(seed, Vec::new()),
        }
    }
}

pub(crate) struct Editor<'a> {
    pub random: &'a mut Random,
    pub generator: &'a Generator,
    /// Those that the shape may be given.
    pub sizes: RangeInclusive<usize>,
    pub vocabulary: &'a Vocabulary,
    /// Other inputs, to take pieces from.
    pub donors: &'a [Drawn],
}

impl Editor<'_> {
    /// An input with no choices given, which is most often small.
    pub fn fresh(&mut self) -> Draft {
        let spread = (self.sizes.end() - self.sizes.start()).min(4 << self.random.below(7));
        Draft {
            size: self.sizes.start() + self.random.below(spread + 1),
            values: Vec::new(),
        }
    }

    /// An input near `parent`, on which the contenders made these `comparisons`.
    pub fn edit(&mut self, parent: &Drawn, comparisons: &[Comparison]) -> Draft {
        let draft = self.edit_once(parent, comparisons);
        // Where the compiler has merged two conditions, meeting one of them shows as nothing new.
        if !self.random.one_in(4) || draft.values.len().max(draft.size) > LONG {
            return draft;
        }
        match self.generator.drafted(draft, self.random.word()) {
            Some((_, edited)) => self.edit_once(&edited, comparisons),
            None => self.edit_once(parent, comparisons),
        }
    }

    fn edit_once(&mut self, parent: &Drawn, comparisons: &[Comparison]) -> Draft {
        let is_long = parent.tape.choices.len() > LONG;
        let attempt = |_| match self.random.below(22) {
            0..=6 => self.meet(parent, comparisons),
            7..=9 => self.change_values(parent),
            10..=11 => self.edit_list(parent),
            12..=13 => self.edit_letters(parent),
            14 => self.replace_part(parent),
            15 => self.change_size(parent),
            16..=19 if !is_long => self.reword(parent),
            _ => self.scramble(parent),
        };
        (0..8).find_map(attempt).unwrap_or_else(|| self.fresh())
    }

    fn any<'a, T>(&mut self, all: &'a [T]) -> Option<&'a T> {
        all.get(self.random.below(all.len()))
    }

    /// Nearly all characters are unassigned, and code treats those alike.
    fn any_value(&mut self, mut domain: Domain) -> i128 {
        if domain.kind == Kind::Char {
            domain.hi = domain
                .hi
                .min(self.random.pick(&LAST_CHARACTERS))
                .max(domain.lo);
        }
        self.random.uniform(domain)
    }

    fn change_values(&mut self, parent: &Drawn) -> Option<Draft> {
        let (mut draft, choices) = (parent.draft(), &parent.tape.choices);
        for _ in 0..self.random.pick(&[1, 1, 1, 1, 1, 1, 2, 3]) {
            let place = self.random.below(choices.len());
            let Choice { value, domain } = *choices.get(place)?;
            let special = match self.random.below(12) {
                0..=1 => awkward::near(self.random, value),
                2 => awkward::edge(self.random, domain),
                3 => Some(awkward::power(self.random, domain)),
                4 => Some(awkward::small(self.random, domain, 95)),
                5 => self.any(choices).map(|it| it.value),
                6..=7 => self.literal(domain),
                _ => None,
            };
            let new = special.filter(|&it| it != value && domain.contains(it));
            let new = new.unwrap_or_else(|| self.any_value(domain));
            // What follows a list has to keep its place.
            if let Some(list) = (parent.tape.lists.iter()).find(|it| it.length == Some(place)) {
                // Most lengths are long ones, which are slow.
                let len = new as usize >> self.random.below(new.max(1).ilog2() as usize + 1);
                return Some(self.with_length(parent, list, len));
            }
            draft.values[place] = new;
        }
        Some(draft)
    }

    /// Draws many values anew: some throughout, or all but those at the ends, which code often reads first.
    /// A long input takes as long to run however much of it has changed.
    fn scramble(&mut self, parent: &Drawn) -> Option<Draft> {
        // Among several lists, choices decide what follows. Only a list of plain values keeps its meaning.
        let range = match &parent.tape.lists[..] {
            [] | [_] => 0..parent.tape.choices.len(),
            lists => {
                let list = self.any(lists)?;
                Some(list.choices(0..list.len())).filter(|it| it.len() == list.len().max(1))?
            }
        };
        let (mut draft, choices) = (parent.draft(), &parent.tape.choices[range.clone()]);

        let rarity = self.random.pick(&[1, 1, 2, 2, 8]);
        let [first, last] = [(); 2].map(|()| match rarity {
            1 => self.random.below(choices.len()) >> self.random.below(5),
            _ => 0,
        });
        let pairs = draft.values[range].iter_mut().zip(choices);
        for (value, choice) in pairs.take(choices.len() - last).skip(first) {
            if self.random.one_in(rarity) {
                *value = self.any_value(choice.domain);
            }
        }
        // What follows a list has to keep its place.
        (parent.tape.lists.iter().filter_map(|it| it.length))
            .for_each(|it| draft.values[it] = parent.tape.choices[it].value);
        Some(draft)
    }

    /// Fills a stretch with small numbers, punctuation and values of the kept inputs. That is what most formats
    /// are made of, and no comparison has to be seen for it.
    fn reword(&mut self, parent: &Drawn) -> Option<Draft> {
        let (mut draft, choices) = (parent.draft(), &parent.tape.choices);
        let start = self.random.below(choices.len()) >> self.random.pick(&[0, 0, 2, 31]);
        let is_binary = self.random.one_in(2);
        for (place, choice) in choices
            .iter()
            .enumerate()
            .skip(start)
            .take(2 + self.random.below(16))
        {
            let value = match self.random.below(6) {
                0..=2 if is_binary => ((1 + self.random.below(8)) >> self.random.below(2)) as i128,
                0..=1 => self.random.pick(PUNCTUATION).into(),
                2 if !is_binary => draft.values[place.saturating_sub(1)],
                3 if !is_binary => self.any(choices)?.value,
                _ => {
                    let donor = &self.any(self.donors).unwrap_or(parent).tape.choices;
                    (0..3)
                        .find_map(|_| self.any(donor).filter(|it| it.value != 0))
                        .unwrap_or(choice)
                        .value
                }
            };
            if choice.domain.contains(value)
                && parent.tape.lists.iter().all(|it| it.length != Some(place))
            {
                draft.values[place] = value;
            }
        }
        (!choices.is_empty()).then_some(draft)
    }

    /// A number of the code's, or one beside it.
    fn literal(&mut self, domain: Domain) -> Option<i128> {
        let (sign, nudge) = (
            self.random.pick(&[1, 1, 1, -1]),
            self.random.pick(&[0, 0, 1, -1]),
        );
        let Vocabulary {
            integers, floats, ..
        } = self.vocabulary;
        let value = match domain.kind {
            Kind::Float(precision) => precision.encode(self.any(floats)? * sign as f64),
            _ => self.any(integers)?.checked_mul(sign)?,
        };
        value.checked_add(nudge)
    }

    /// Draws a group or an element anew, or takes one of its kind from a donor.
    fn replace_part(&mut self, parent: &Drawn) -> Option<Draft> {
        let mut draft = parent.draft();
        let Some(part) = self.any(&parts(&parent.tape)).cloned() else {
            draft.values.truncate(self.random.below(draft.values.len()));
            return Some(draft);
        };
        let anew;
        let (source, gift) = if self.random.one_in(2) {
            let (donor, kind) = (
                self.any(self.donors)?,
                parent.tape.choices[part.start].domain,
            );
            let mut alike = parts(&donor.tape);
            alike.retain(|it| donor.tape.choices[it.start].domain == kind);
            (donor, self.any(&alike)?.clone())
        } else {
            // Only the shape can tell where the new part ends.
            let before = Draft {
                size: parent.size,
                values: draft.values[..part.start].to_vec(),
            };
            anew = self.generator.drafted(before, self.random.word())?.1;
            let there = parts(&anew.tape)
                .into_iter()
                .filter(|it| it.start == part.start);
            (&anew, there.max_by_key(Range::len)?)
        };
        let gift = source.tape.choices[gift].iter().map(|it| it.value);
        draft.values.splice(part, gift);
        Some(draft)
    }
}

/// The groups, and the elements that have several choices.
fn parts(tape: &Tape) -> Vec<Range<usize>> {
    let elements = tape.lists.iter().flat_map(List::elements);
    let groups = tape.groups.iter().filter(|it| !it.is_empty()).cloned();
    groups.chain(elements.filter(|it| it.len() > 1)).collect()
}
