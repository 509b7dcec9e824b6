//! Cases that are made by editing examples and the files of a corpus. A parser's bugs lie near the
//! inputs that it takes, where chance never comes.

use std::time::Duration;

use protocol::{Case, LONGEST_CONTENT, Placement, Random, Recipe, Stop, catch, derive_seed, text};

use crate::cases;
use crate::check::Check;
use crate::origin::Origin;
use crate::settings::DEFAULT_CASES;

/// A mutant counts as one more case for each so many bytes.
const BYTES_OF_A_CASE: usize = 512;

/// So many cases come from one example in a row.
const ROUND: usize = 64;

/// Edits take their tokens and spans from so many examples, and from so many bytes of each.
const DONORS: usize = 16;
const DONATED_BYTES: usize = 4 << 10;

/// Those of a round's mutants that the parser takes are edited further, so many times over.
const GENERATIONS: usize = 3;

/// The mutants of one corpus, round by round.
pub(crate) struct Mutator {
    /// The shapes that it starts from.
    shapes: Vec<usize>,
    donors: Vec<Vec<u8>>,
    random: Random,
    /// The cases that it has coming.
    cases: usize,
    /// The valid mutants of the last round, unless the next starts anew, and how many rounds made them.
    parents: Vec<Case>,
    generation: usize,
}

/// One for each corpus among `shapes`. Each has a drawn shape's share of so many `cases`.
pub(crate) fn mutators(check: &Check, shapes: &[usize], cases: u64) -> Vec<Mutator> {
    let file = |shape: usize| check.problem.shapes[shape].file();
    let is_fit = |&it: &usize| {
        file(it).is_some_and(|it| it.bytes <= LONGEST_CONTENT / 4 * 3)
            && check.declined_files().binary_search(&it).is_err()
    };
    let files = Vec::from_iter(shapes.iter().copied().filter(is_fit));
    let name = |shape: usize| file(shape).map_or("", |it| &it.corpus.name);
    let corpora = Vec::from_iter(files.chunk_by(|&a, &b| name(a) == name(b)));
    let drawn = shapes
        .iter()
        .filter(|&&it| check.problem.shapes[it].is_drawn());
    let share = cases as usize / (drawn.count() + corpora.len()).max(1);
    let mutator = |shapes: &[usize]| {
        let donors = shapes.iter().step_by(shapes.len().div_ceil(DONORS));
        let start = |&it: &usize| {
            file(it)?
                .read(std::slice::from_ref(&(0..DONATED_BYTES)))
                .ok()
        };
        Mutator {
            shapes: shapes.to_vec(),
            donors: donors.filter_map(start).collect(),
            random: Random::new(derive_seed(
                check.settings.seed,
                text::hash(name(shapes[0])),
            )),
            cases: share,
            parents: Vec::new(),
            generation: 0,
        }
    };
    corpora.into_iter().map(mutator).collect()
}

pub(crate) fn try_mutants(check: &mut Check, shapes: &[usize]) -> Result<(), Stop> {
    for mut mutator in mutators(check, shapes, check.settings.cases.unwrap_or(DEFAULT_CASES)) {
        // As long as a few bands of a drawn shape have.
        let mut left = vec![4 * check.settings.time_for_a_band(); check.problem.contenders.len()];
        while let Some(cases) = mutator.next_mutants(check)? {
            let Some(&Case { shape, .. }) = cases.first() else {
                continue;
            };
            let mut participants = check.state.participants(shape, Duration::MAX);
            (participants.iter_mut()).for_each(|it| it.time = left[it.contender]);
            if has_nobody_to_judge_in(check, &mutator.shapes, &participants) {
                break;
            }
            cases::run_cases(check, &cases, &mut participants, &Origin::Generated)?;
            (participants.iter())
                .for_each(|it| left[it.contender] = it.time.min(left[it.contender]));
        }
    }
    Ok(())
}

fn has_nobody_to_judge_in(
    check: &Check,
    shapes: &[usize],
    participants: &[protocol::Participant],
) -> bool {
    let with_time = Vec::from_iter(participants.iter().filter(|it| !it.time.is_zero()).cloned());
    check.state.abandoned.iter().any(|it| shapes.contains(it))
        || !check.has_anyone_to_judge(shapes[0], &with_time)
}

impl Mutator {
    /// Those of the next round that the parser takes. One on which it fails comes alone.
    pub fn next_mutants(&mut self, check: &mut Check) -> Result<Option<Vec<Case>>, Stop> {
        if self.cases == 0 {
            return Ok(None);
        }
        if self.parents.is_empty() || self.generation == GENERATIONS {
            let shape = self.random.pick(&self.shapes);
            let file = check.problem.shapes[shape].file().expect("it is a file");
            // One that cannot be read has had its fault.
            let bytes = file.read_whole().unwrap_or_default();
            (self.parents, self.generation) = (
                vec![Case::new(shape, bytes.len(), Recipe::Content(bytes))],
                0,
            );
        }
        let mut cases = self.round();
        check.runner.set_limits(check.problem.limits);
        match catch(check.runner.have_inputs(&cases))? {
            Ok(have_inputs) => {
                let mut have_inputs = have_inputs.into_iter();
                cases.retain(|_| have_inputs.next() == Some(true));
            }
            Err(failure) => {
                cases = vec![cases.swap_remove(failure.inputs.start.min(cases.len() - 1))]
            }
        }
        cases.sort_by_key(|case| case.size);
        // The shorter half, or each generation would be longer than the last.
        self.parents = cases[..cases.len().div_ceil(2)].to_vec();
        self.generation += 1;
        Ok(Some(cases))
    }

    fn round(&mut self) -> Vec<Case> {
        let (mut cases, mut cost) = (Vec::new(), 0);
        while cost < ROUND.min(self.cases) {
            let parent = &self.parents[self.random.below(self.parents.len())];
            let Recipe::Content(bytes) = &parent.recipe else {
                unreachable!("a mutant is bytes")
            };
            let bytes = protocol::mutant(&mut self.random, bytes, &self.donors);
            cost += 1 + bytes.len() / BYTES_OF_A_CASE;
            cases.push(Case {
                placement: Placement::of(self.random.word()),
                ..Case::new(parent.shape, bytes.len(), Recipe::Content(bytes))
            });
        }
        self.cases = self.cases.saturating_sub(cost);
        cases
    }
}
