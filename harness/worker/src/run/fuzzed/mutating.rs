//! Editing a fuzzer's bytes as the input that they stand for.
//!
//! libFuzzer gives a long input as many turns as a short one, though each takes a hundred times as
//! long. So the inputs that it hands over are remembered, and each gets an equal share of the time.

use std::hash::BuildHasher;

use protocol::search::Vocabulary;
use protocol::{Party, Random, fuzzed};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Fuzzed, libfuzzer};
use crate::draw::fill;
use crate::edits::{Comparison, Drawn, Editor};
use crate::problem::{Generator, Value};

/// So many inputs of the corpus are remembered, and so many give pieces to others.
const MOST_REMEMBERED: usize = 512;
const DONORS: usize = 8;

/// An input that has missed so many rounds of the corpus gets no turn.
const ABSENCE: usize = 8;

/// An input gets so many edits in a row.
const TURN: usize = 32;

/// An edit of any input takes about as long as drawing so many choices.
const OVERHEAD: usize = 24;

#[derive(Default)]
pub(super) struct Memory {
    /// The last bytes that were made. libFuzzer most often hands those back, and else some of its corpus.
    last: Vec<u8>,
    /// How often it has handed over some of its corpus, and by their hash, when it last did so with each.
    handed: usize,
    seen: FxHashMap<u64, usize>,
    corpus: Vec<Parent>,
    donors: Vec<Drawn>,
    /// The place of the one that is being edited, and how many more edits it gets.
    turn: (usize, usize),
    /// An edit of that one, which is edited in its place for the rest of the turn.
    variant: Option<Parent>,
    /// The choices that the last edit has made.
    cost: usize,
}

struct Parent {
    hash: u64,
    shape: usize,
    drawn: Drawn,
    comparisons: Vec<Comparison>,
    /// The choices that its edits have made.
    cost: usize,
}

impl Fuzzed {
    /// At most so many bytes, of an input near one of the corpus, to which `bytes` may belong.
    pub fn mutant(&mut self, bytes: &[u8], most: usize, seed: u64) -> Option<&[u8]> {
        let mut random = Random::new(seed);
        if bytes != self.memory.last && self.memory.is_new(bytes) {
            self.remember(bytes, &mut random);
        }
        // The tables may have lost a comparison of the parent's, or it may make that only after some edit.
        if self.memory.turn.1 == TURN / 2 && bytes == self.memory.last && random.one_in(2) {
            self.memory.variant = self.study(bytes);
        }
        let (problem, memory) = (&self.runner.problem, &mut self.memory);
        let place = memory.next_parent(&mut random)?;
        let parent = memory.variant.as_ref().unwrap_or(&memory.corpus[place]);
        let shape = parent.shape;
        let generator = &problem.generators[shape];
        let edit = || {
            let mut editor = Editor {
                random: &mut random,
                generator,
                sizes: problem.edited_sizes(shape),
                vocabulary: &Vocabulary::default(),
                donors: &memory.donors,
            };
            let draft = editor.edit(&parent.drawn, &parent.comparisons);
            let before = parent.drawn.tape.choices.len().max(parent.drawn.size);
            is_affordable(draft.values.len().max(draft.size), before, &mut random)
                .then(|| generator.drafted(draft, seed))?
        };
        let (input, drawn) = self.runner.activity.guard(Party::Generator, edit).ok()??;
        memory.cost = drawn.tape.choices.len();
        let bytes = self.written(shape, &drawn);
        (bytes.len() <= most).then(|| self.offer(bytes, shape, drawn.size, Some(input)))
    }

    /// Bytes that libFuzzer has made by itself, with the choices that they leave to chance written out.
    /// It keeps the shortest bytes that run some code, and a few could else stand for a huge and slow input.
    /// There are none if that input is not worth its time, or has more than `most` bytes.
    pub fn completed(&mut self, bytes: &[u8], most: usize, seed: u64) -> Option<&[u8]> {
        let case = fuzzed::case(self.problem(), bytes);
        if !is_affordable(case.size, bytes.len(), &mut Random::new(seed)) {
            return None;
        }
        let generator = &self.runner.problem.generators[case.shape];
        let make = || matches!(generator, Generator::Drawn(..)).then(|| generator.drawn(&case))?;
        let Ok(Some((input, drawn))) = self.runner.activity.guard(Party::Generator, make) else {
            return Some(self.offer(bytes.to_vec(), case.shape, case.size, None));
        };
        let bytes = self.written(case.shape, &drawn);
        (bytes.len() <= most).then(|| self.offer(bytes, case.shape, case.size, Some(input)))
    }

    fn written(&self, shape: usize, drawn: &Drawn) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(drawn.tape.choices.len() + 64);
        bytes.extend(fuzzed::header(self.problem(), shape, drawn.size));
        fill::write(&mut bytes, &drawn.tape.choices);
        bytes
    }

    /// With its input made already, the fuzzer sees none of the generator's branches. A parser's are worth seeing.
    fn offer(&mut self, bytes: Vec<u8>, shape: usize, size: usize, input: Option<Value>) -> &[u8] {
        let case = fuzzed::case(self.problem(), &bytes);
        let is_made =
            self.problem().shapes[shape].is_drawn() && (case.shape, case.size) == (shape, size);
        self.next = input
            .filter(|_| is_made)
            .map(|it| (bytes.clone(), case, it));
        self.memory.last = bytes;
        &self.memory.last
    }

    fn study(&self, bytes: &[u8]) -> Option<Parent> {
        let (problem, case) = (&self.runner.problem, fuzzed::case(self.problem(), bytes));
        let generator = &problem.generators[case.shape];
        let make = || {
            generator
                .drawn(&case)
                .filter(|_| matches!(generator, Generator::Drawn(..) | Generator::File(..)))
        };
        let (input, drawn) = self.runner.activity.guard(Party::Generator, make).ok()??;
        Some(Parent {
            hash: FxBuildHasher.hash_one(bytes),
            shape: case.shape,
            comparisons: self.comparisons(&input, case.size),
            cost: drawn.tape.choices.len() * TURN,
            drawn,
        })
    }

    fn remember(&mut self, bytes: &[u8], random: &mut Random) -> Option<()> {
        let (parent, memory) = (self.study(bytes)?, &mut self.memory);
        if memory.corpus.len() == MOST_REMEMBERED {
            memory.corpus.swap_remove(random.below(MOST_REMEMBERED));
        }
        memory.corpus.push(parent);
        memory.turn.1 = 0;
        Some(())
    }

    /// Those of the contenders on an input that has passed.
    fn comparisons(&self, input: &Value, size: usize) -> Vec<Comparison> {
        let (problem, mut all) = (&self.runner.problem, Vec::new());
        for it in self
            .participants
            .iter()
            .filter(|it| it.takes(problem, size))
        {
            let own = &problem.functions[it.contender];
            let call = || {
                own.accepts(input)
                    .then(|| libfuzzer::comparisons_in(|| own.call(input)))
            };
            all.extend(
                self.runner
                    .activity
                    .guard(Party::Contender(it.contender), call)
                    .ok()
                    .flatten()
                    .unwrap_or_default(),
            );
        }
        all
    }
}

/// The more that an edit has added to an input's length, the less often it is tried.
fn is_affordable(after: usize, before: usize, random: &mut Random) -> bool {
    random.one_in(((after + OVERHEAD) / (before + OVERHEAD) / 2).max(1))
}

impl Memory {
    fn is_new(&mut self, bytes: &[u8]) -> bool {
        self.handed += 1;
        self.seen
            .insert(FxBuildHasher.hash_one(bytes), self.handed)
            .is_none()
    }

    fn next_parent(&mut self, random: &mut Random) -> Option<usize> {
        if self.turn.1 == 0 {
            // libFuzzer does not say when it replaces an input with a shorter one. It only stops handing that over.
            let is_current =
                |it: &Parent| self.handed - self.seen[&it.hash] <= ABSENCE * self.corpus.len();
            let (place, _) = self
                .corpus
                .iter()
                .enumerate()
                .min_by_key(|it| (!is_current(it.1), it.1.cost))?;
            (self.turn, self.variant) = ((place, TURN), None);
            if self.donors.len() == DONORS {
                self.donors.swap_remove(random.below(DONORS));
            }
            // The shorter of two, since a long one is slow to copy and to run.
            let two = [(); 2].map(|()| &self.corpus[random.below(self.corpus.len())].drawn);
            (self.donors).extend(
                two.into_iter()
                    .min_by_key(|it| it.tape.choices.len())
                    .cloned(),
            );
        }
        self.turn.1 -= 1;
        self.corpus[self.turn.0].cost += OVERHEAD + std::mem::take(&mut self.cost);
        Some(self.turn.0)
    }
}
