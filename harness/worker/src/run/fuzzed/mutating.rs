//! Editing a fuzzer's bytes as the input that they stand for.

use protocol::search::Vocabulary;
use protocol::{Party, Random, fuzzed};
use rustc_hash::FxHashMap;

use super::Fuzzed;
use crate::draw::fill;
use crate::edits::{Drawn, Editor};
use crate::problem::Generator;

/// The choices of so many inputs of the corpus are remembered, and so many of those give pieces to others.
const MOST_REMEMBERED: usize = 1_024;
const DONORS: usize = 8;

#[derive(Default)]
pub(super) struct Memory {
    /// The last bytes that were made, which libFuzzer most often hands back, with their shape and choices.
    last: Option<(Vec<u8>, (usize, Drawn))>,
    corpus: FxHashMap<Vec<u8>, (usize, Drawn)>,
    donors: Vec<Drawn>,
}

impl Fuzzed {
    /// Makes the input of `bytes` now, so that the fuzzer sees none of the generator's branches.
    pub fn prepare(&mut self, bytes: &[u8]) -> Option<()> {
        let (problem, case) = (&self.runner.problem, fuzzed::case(self.problem(), bytes));
        let make = || problem.generators[case.shape].drawn(&case);
        let (input, drawn) = self.runner.activity.guard(Party::Generator, make).ok()??;
        self.memory.last = Some((bytes.to_vec(), (case.shape, drawn)));
        // A parser's branches are worth seeing.
        self.next = problem.shapes[case.shape]
            .is_drawn()
            .then(|| (bytes.to_vec(), case, input));
        Some(())
    }

    /// At most so many bytes, of an input near that of `bytes`. There are none if its shape cannot be steered.
    pub fn mutant(&mut self, bytes: &[u8], most: usize, seed: u64) -> Option<&[u8]> {
        let mut random = Random::new(seed);
        let is_last = |it: &Memory| it.last.as_ref().is_some_and(|it| it.0 == bytes);
        if !is_last(&self.memory) && !self.memory.corpus.contains_key(bytes) {
            self.prepare(bytes)?;
            self.memory.remember_last(&mut random);
        }
        let (problem, memory) = (&self.runner.problem, &self.memory);
        let (shape, parent) = match &memory.last {
            Some((_, last)) if is_last(memory) => last,
            _ => &memory.corpus[bytes],
        };
        let (shape, generator) = (*shape, &problem.generators[*shape]);
        if !matches!(generator, Generator::Drawn(..) | Generator::File(..)) {
            return None;
        }
        let edit = || {
            let mut editor = Editor {
                random: &mut random,
                generator,
                sizes: problem.edited_sizes(shape),
                vocabulary: &Vocabulary::default(),
                donors: &memory.donors,
            };
            generator.drafted(editor.edit(parent, &[]), seed)
        };
        let (input, drawn) = self.runner.activity.guard(Party::Generator, edit).ok()??;
        let mut bytes = Vec::with_capacity(bytes.len() + 64);
        bytes.extend(fuzzed::header(problem, shape, drawn.size));
        (drawn.tape.choices.iter()).for_each(|&it| fill::write(&mut bytes, it));
        let case = fuzzed::case(problem, &bytes);
        if bytes.len() > most
            || (case.shape, case.size) != (shape, drawn.size) && problem.shapes[shape].is_drawn()
        {
            return None;
        }
        self.next = problem.shapes[shape]
            .is_drawn()
            .then(|| (bytes.clone(), case, input));
        Some(&self.memory.last.insert((bytes, (shape, drawn))).0)
    }
}

impl Memory {
    fn remember_last(&mut self, random: &mut Random) {
        if self.corpus.len() == MOST_REMEMBERED {
            self.corpus.clear();
        }
        if self.donors.len() == DONORS {
            self.donors.swap_remove(random.below(DONORS));
        }
        self.donors
            .extend(self.last.iter().map(|it| it.1.1.clone()));
        self.corpus.extend(self.last.clone());
    }
}
