//! Cases made of a fuzzer's bytes, judged in the fuzzer's own process.
//!
//! - Byte 0 picks the shape by its place, so an artifact means another case once shapes are
//!   reordered.
//! - Byte 1 says how far above `min_size` the size may go. If it is odd, choices past the end of
//!   the bytes are random, and otherwise the simplest.
//! - Bytes 2 and 3 are the size.
//! - The rest are the shape's choices. An integer is read at its type's width, little-endian, and
//!   kept as it is if it is in range, so that the fuzzer can plant a magic value. A range within 0
//!   to 255 takes one byte.
//! - For a corpus or examples, the rest goes to the parser. If byte 1 is 128 or more, it is first
//!   put into the example that byte 2 picks, at the place that byte 3 picks.
//! - If a contender has a scratch state, a new one first meets another input, which the first four
//!   bytes pick. So an artifact needs no other to fail.

use std::fs;

use protocol::{
    Case, Description, FUZZED_HEADER, Participant, Party, Random, Recipe, Stop, derive_seed,
};
use wording::Account;

use super::{Check, Origin, judge};

/// The case that some bytes stand for.
pub fn case(problem: &Description, bytes: &[u8]) -> Case {
    let last = input(problem, bytes);
    if !problem.has_scratch() {
        return last;
    }
    let seed = (bytes.iter().take(FUZZED_HEADER)).fold(0, |seed, &it| derive_seed(seed, it.into()));
    let sizes = problem.checked_sizes(&problem.shapes[last.shape]);
    let spread = (sizes.end() - sizes.start()).min(4 * last.size + 16);
    let size = sizes.start() + Random::new(seed).below(spread + 1);
    last.after(vec![Case::new(last.shape, size, Recipe::Proptest(seed))])
}

/// A byte for the shape, a byte for how large the size may be, and two for the size. The choices follow,
/// or for a corpus what a file would hold.
fn input(problem: &Description, bytes: &[u8]) -> Case {
    let byte = |index: usize| usize::from(bytes.get(index).copied().unwrap_or(0));
    // Only a drawn shape or a parser lets the fuzzer steer, so the others are fuzzed only for want of one.
    let corpus = |shape: usize| problem.shapes[shape].file().map(|it| &it.corpus.name);
    let steers = |&it: &usize| {
        problem.shapes[it].is_drawn()
            || (corpus(it).is_some() && (it == 0 || corpus(it - 1) != corpus(it)))
    };
    let drawn: Vec<_> = (0..problem.shapes.len()).filter(steers).collect();
    let shape = drawn
        .get(byte(0) % drawn.len().max(1))
        .copied()
        .unwrap_or(byte(0) % problem.shapes.len());
    if corpus(shape).is_some() {
        let content = bytes.get(FUZZED_HEADER..).unwrap_or_default();
        let content = match (byte(1) >= 128)
            .then(|| example(problem, shape, byte(2)))
            .flatten()
        {
            Some(mut example) => {
                let place = byte(3) * (example.len() + 1) / 256;
                example.splice(place..place, content.iter().copied());
                example
            }
            None => content.to_vec(),
        };
        return Case::new(shape, content.len(), Recipe::Content(content));
    }
    let sizes = problem.checked_sizes(&problem.shapes[shape]);
    // Small cases are fast, so most bytes give one.
    let reach = match byte(1) {
        0..160 => 16,
        160..232 => 64,
        232..254 => 512,
        _ => usize::MAX,
    };
    let offset =
        (byte(2) | byte(3) << 8) % (reach.min(sizes.end() - sizes.start()).saturating_add(1));
    Case::new(shape, sizes.start() + offset, Recipe::Bytes(bytes.to_vec()))
}

/// One of the examples that begin with the shape `first`. A fuzzer could not be given them as seeds.
fn example(problem: &Description, first: usize, choice: usize) -> Option<Vec<u8>> {
    let corpus = &problem.shapes[first].file()?.corpus;
    let files = problem.shapes[first..].iter().map_while(|it| it.file());
    let examples = files.take_while(|it| it.corpus.name == corpus.name && corpus.folder.is_none());
    examples.cycle().nth(choice)?.read_whole().ok()
}

impl Check {
    /// Judges the case of `bytes`, and gives the account of any failure, which is shrunk and saved.
    pub fn fuzz(&mut self, bytes: &[u8]) -> Option<String> {
        let has_failed = self
            .try_bytes(bytes)
            .expect("nothing stops a runner in this process");
        has_failed.then(|| self.account_of_failures()).flatten()
    }

    fn try_bytes(&mut self, bytes: &[u8]) -> Result<bool, Stop> {
        let cases = [case(&self.problem, bytes)];
        let mut participants = self.unlimited_at(cases[0].size);
        let (_, found) = judge::try_cases(&mut *self.runner, &cases, [&participants, &[]], true)?;
        let Some(first) = found.first() else {
            return Ok(false);
        };
        // Nothing survives a crash in this process, so save the case before shrinking risks one.
        let unshrunk = match first.failure.party {
            Party::Contender(contender) => self.save(contender, &mut first.clone())?,
            _ => None,
        };
        self.deal_with_all(found, &Origin::Fuzzed, [&mut participants, &mut Vec::new()])?;
        let failures = (self.state.contenders.iter()).filter_map(|it| it.failure.as_ref());
        let shrunk = Vec::from_iter(failures.filter_map(|(_, failure)| failure.saved.as_ref()));
        if let Some(unshrunk) = unshrunk.filter(|it| !shrunk.is_empty() && !shrunk.contains(&it)) {
            // If it stays, it is only one more case to replay.
            let _ = fs::remove_file(unshrunk);
        }
        Ok(true)
    }

    /// The real contenders that may not run out at this size.
    pub(super) fn unlimited_at(&self, size: usize) -> Vec<Participant> {
        let is_unlimited = |&it: &usize| {
            self.problem.is_real(it) && size <= self.problem.contenders[it].may_run_out_above
        };
        let all = 0..self.problem.contenders.len();
        all.filter(is_unlimited).map(Participant::new).collect()
    }

    /// What has failed, with no word on those that one case has left unjudged.
    pub(super) fn account_of_failures(&self) -> Option<String> {
        let mut checked = self.checked();
        checked.contenders.retain(|it| it.failure.is_some());
        (!checked.passed()).then(|| checked.account(&self.problem.name))
    }
}
