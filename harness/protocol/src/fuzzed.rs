//! The case that a fuzzer's bytes stand for.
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

use crate::{Case, Description, FUZZED_HEADER, Random, Recipe, derive_seed};

/// From each value of byte 1 on, how far above the least the size may go. Small cases are fast, so most bytes give one.
const REACHES: [(u8, usize); 4] = [(0, 16), (160, 64), (232, 512), (254, usize::MAX)];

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
    // The others are fuzzed only for want of one.
    let (mut all, count) = (steered(problem), steered(problem).count());
    let shape = all
        .nth(byte(0) % count.max(1))
        .unwrap_or(byte(0) % problem.shapes.len());
    if problem.shapes[shape].file().is_some() {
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
    let (_, reach) = REACHES
        .into_iter()
        .rfind(|it| byte(1) >= it.0.into())
        .unwrap_or_default();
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

/// The first bytes of a case of this shape and size, which the choices follow.
pub fn header(problem: &Description, shape: usize, size: usize) -> [u8; FUZZED_HEADER] {
    let place = steered(problem).position(|it| it == shape).unwrap_or(shape) as u8;
    if problem.shapes[shape].file().is_some() {
        return [place, 0, 0, 0];
    }
    let offset = size - problem.checked_sizes(&problem.shapes[shape]).start();
    let [low, high] = u16::try_from(offset).unwrap_or(u16::MAX).to_le_bytes();
    // With the least reach that will do, the fuzzer's own edits of the size keep it small.
    let (reach, _) = REACHES
        .into_iter()
        .find(|it| offset <= it.1)
        .unwrap_or_default();
    [place, reach, low, high]
}

/// The shapes that a fuzzer can steer: those that are drawn, and the first file of each parser.
fn steered(problem: &Description) -> impl Iterator<Item = usize> + Clone {
    let corpus = |shape: usize| problem.shapes[shape].file().map(|it| &it.corpus.name);
    (0..problem.shapes.len()).filter(move |&it| {
        problem.shapes[it].is_drawn()
            || (corpus(it).is_some() && (it == 0 || corpus(it - 1) != corpus(it)))
    })
}
