//! Drawing numbers and texts. A library takes few of all that there are, so most are small, or the
//! code's own, or were met earlier in the script.

use protocol::Random;
use protocol::search::Vocabulary;
use worker::{Draw, suggest};

/// The most characters or bytes.
const LONGEST: usize = 8_192;

/// An integer up to this one is the size of a buffer, which more often than not has room.
pub const LONGEST_BUFFER: i128 = 1 << 17;

/// What texts are made of, beside the code's words.
const PIECES: [&str; 24] = [
    "a", "b", "ab", "Z", "0", "1", "5", "42", " ", " ", "\n", "\t", ".", ",", "-", "/", ":", "=",
    "_", "é", "中", "😀", "\u{301}", "hello",
];

pub(crate) struct Literals<'a> {
    pub vocabulary: &'a Vocabulary,
    pub integers: Vec<i128>,
    pub texts: Vec<Vec<u8>>,
}

fn any<'a, T>(random: &mut Random, all: &'a [T]) -> Option<&'a T> {
    all.get(random.below(all.len()))
}

/// Most often a few, and now and then enough for an algorithm to change its ways.
pub(crate) fn length(random: &mut Random) -> usize {
    let most = random.pick(&[1, 2, 3, 3, 4, 4, 6, 8, 8, 12, 20, 40, 70, 140]);
    let most = if random.one_in(100) { 1_200 } else { most };
    random.below(most + 1)
}

impl Literals<'_> {
    pub fn int(&mut self, draw: &mut Draw, ty: &str, lo: i128, hi: i128) -> i128 {
        suggest(draw, |random| {
            // A size or an index is seldom large.
            let likely = match random.below(if ty == "usize" { 12 } else { 20 }) {
                _ if hi == LONGEST_BUFFER && !random.one_in(3) => {
                    Some(random.pick(&[64, 256, 256, 1_024]))
                }
                0..=4 => Some(random.below(5) as i128),
                5..=7 => Some(random.below(20) as i128),
                8 => Some(random.below(140) as i128),
                9 => any(random, &self.integers).copied(),
                10 => any(random, &self.vocabulary.integers)
                    .map(|it| it.saturating_add(random.pick(&[0, 0, 1, -1]))),
                11 if ty == "usize" && !random.one_in(4) => Some(random.below(5_000) as i128),
                _ => None,
            };
            let signed = likely.map(|it| {
                if lo < 0 && random.one_in(4) {
                    it.saturating_neg()
                } else {
                    it
                }
            });
            Vec::from_iter(signed.filter(|it| (lo..=hi).contains(it)))
        });
        // A comparison is met at the width of the type.
        let value = match 128 - hi.abs_diff(lo).leading_zeros() {
            ..=8 if lo >= 0 && hi <= 255 => draw.int(lo as u8..=hi as u8).into(),
            ..=16 if lo < 0 => draw.int(lo as i16..=hi as i16).into(),
            ..=32 if lo < 0 => draw.int(lo as i32..=hi as i32).into(),
            ..=32 => draw.int(lo as u32..=hi as u32).into(),
            33..=64 if lo < 0 => draw.int(lo as i64..=hi as i64).into(),
            33..=64 => draw.int(lo as u64..=hi as u64).into(),
            _ => draw.int(lo..=hi),
        };
        self.integers.push(value);
        value
    }

    fn likely_text(&self, random: &mut Random) -> Option<Vec<u8>> {
        let piece = |random: &mut Random| match any(random, &self.vocabulary.words)
            .filter(|it| it.len() < 24 && random.one_in(2))
        {
            Some(word) => word.clone(),
            None => random.pick(&PIECES).into(),
        };
        Some(match random.below(16) {
            0..=4 if !self.texts.is_empty() => any(random, &self.texts)?.clone(),
            0..=8 if !self.vocabulary.words.is_empty() => {
                any(random, &self.vocabulary.words)?.clone()
            }
            0..=10 => piece(random),
            11..=13 => (0..length(random)).flat_map(|_| piece(random)).collect(),
            _ => return None,
        })
    }

    fn suggest_text(&self, draw: &mut Draw, values: fn(Vec<u8>) -> Vec<i128>) {
        suggest(draw, |random| match self.likely_text(random).map(values) {
            Some(values) => [values.len().min(LONGEST) as i128]
                .into_iter()
                .chain(values.into_iter().take(LONGEST))
                .collect(),
            None => vec![length(random) as i128],
        });
    }

    pub fn text(&mut self, draw: &mut Draw) -> String {
        self.suggest_text(draw, |it| {
            String::from_utf8_lossy(&it)
                .chars()
                .map(|it| u32::from(it).into())
                .collect()
        });
        let text = String::from_iter(draw.vec(0..=LONGEST, Draw::any::<char>));
        self.texts.push(text.clone().into());
        text
    }

    pub fn bytes(&mut self, draw: &mut Draw) -> Vec<u8> {
        self.suggest_text(draw, |it| it.into_iter().map(i128::from).collect());
        let bytes = draw.vec(0..=LONGEST, Draw::any::<u8>);
        self.texts.push(bytes.clone());
        bytes
    }

    pub fn char(&mut self, draw: &mut Draw) -> char {
        suggest(draw, |random| {
            let text = self
                .likely_text(random)
                .filter(|_| random.one_in(2))
                .unwrap_or_default();
            Vec::from_iter(
                String::from_utf8_lossy(&text)
                    .chars()
                    .take(1)
                    .map(|it| u32::from(it).into()),
            )
        });
        draw.any()
    }
}
