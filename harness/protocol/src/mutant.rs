//! The edits that make a mutant. They know no format, but most leave a text as valid as it was.

use std::ops::Range;

use crate::{AWKWARD_CHARS, LONGEST_CONTENT, Random};

/// The ends of the integer and float types, and other ways to write a number.
const NUMBERS: &str = "0 1 00 007 127 128 255 256 32768 65535 65536 2147483647 2147483648 4294967295 \
    4294967296 9007199254740993 9223372036854775807 9223372036854775808 18446744073709551615 \
    18446744073709551616 340282366920938463463374607431768211456 -0 -1 +1 -129 -2147483648 \
    -9223372036854775808 -9223372036854775809 0.0 -0.0 0.1 .5 5. 1e0 1E+2 1e-7 1e23 1e39 1e308 1e309 \
    5e-324 2e-324 2.2250738585072011e-308 1e99999999999 0x1F 1_0 NaN inf";

/// What formats most often give a meaning to, or let go on without end.
const BYTES: &[u8] = b"000991 \t\n\r.,:;-+_/\\\"'%#*aZ";

/// `parent` after a few edits, some of which take pieces from `donors`.
pub fn mutant(random: &mut Random, parent: &[u8], donors: &[Vec<u8>]) -> Vec<u8> {
    let mut editor = Editor {
        // Now and then a text is edited as bytes, which breaks its characters.
        is_text: str::from_utf8(parent).is_ok() && !random.one_in(16),
        bytes: parent.to_vec(),
        random,
    };
    for _ in 0..editor.random.pick(&[1, 1, 1, 1, 2, 2, 3]) {
        let donor = donors.get(editor.random.below(donors.len()));
        editor.edit(donor.map_or(parent, |it| it));
    }
    editor.bytes
}

struct Editor<'a> {
    random: &'a mut Random,
    bytes: Vec<u8>,
    is_text: bool,
}

impl Editor<'_> {
    fn edit(&mut self, donor: &[u8]) {
        let Self {
            random,
            bytes,
            is_text,
        } = self;
        let (place, part) = (
            place_in(random, bytes, *is_text),
            part_of(random, bytes, *is_text),
        );
        let gift = &donor[part_of(random, donor, true)];
        let (span, new): (Range<usize>, Vec<u8>) = match random.below(20) {
            0..=1 => {
                let one = place..next_bound(bytes, place + 1, *is_text);
                (place..place, repeated(random, &bytes[one]))
            }
            2 => (part.start..part.start, repeated(random, &bytes[part])),
            3..=4 => {
                let byte = random.pick(BYTES);
                (place..place, repeated(random, &[byte]))
            }
            5 => {
                let number = token_like(random, bytes, u8::is_ascii_digit);
                let place = number.start + random.below(number.len() + 1);
                let digit = random.pick(b"0009");
                (place..place, repeated(random, &[digit]))
            }
            6..=7 => {
                let number = NUMBERS
                    .split(' ')
                    .nth(random.below(NUMBERS.split(' ').count()));
                (
                    token_like(random, bytes, u8::is_ascii_digit),
                    number.unwrap_or_default().into(),
                )
            }
            8 => {
                let word = token_like(random, bytes, u8::is_ascii_alphabetic);
                let end = if random.one_in(2) {
                    word.end
                } else {
                    word.end.min(word.start + 1)
                };
                (
                    word.start..end,
                    bytes[word.start..end].iter().map(|it| it ^ 0x20).collect(),
                )
            }
            9 => (place..bytes.len(), Vec::new()),
            10 => (part, Vec::new()),
            11 => (
                place..bytes.len(),
                donor[place_in(random, donor, true)..].to_vec(),
            ),
            12..=13 => (place..place, gift.to_vec()),
            14 => (part, gift.to_vec()),
            15 => (place..place, bytes[part].to_vec()),
            16 => {
                let character = AWKWARD_CHARS
                    .chars()
                    .nth(random.below(AWKWARD_CHARS.chars().count()));
                (place..place, String::from_iter(character).into())
            }
            17 => {
                let byte = match (random.one_in(2), *is_text) {
                    (true, _) => random.pick(BYTES),
                    (_, true) => random.below(0x80) as u8,
                    (_, false) => random.word() as u8,
                };
                (
                    place..next_bound(bytes, place + random.below(2), *is_text),
                    vec![byte],
                )
            }
            18 if !*is_text => {
                let width = random.pick(&[1, 2, 4, 8]);
                let top = 1 << (8 * width - 1);
                let value: u64 = random.pick(&[0, 1, top - 1, top, u64::MAX, bytes.len() as u64]);
                let mut new = value.to_le_bytes()[..width].to_vec();
                if random.one_in(2) {
                    new.reverse();
                }
                (place..bytes.len().min(place + width), new)
            }
            _ => nested(random, bytes),
        };
        if bytes.len() + new.len() - span.len() <= LONGEST_CONTENT {
            bytes.splice(span, new);
        }
    }
}

/// The first place from `place` on that lies within no character.
fn next_bound(bytes: &[u8], place: usize, is_text: bool) -> usize {
    let is_bound = |&it: &usize| !is_text || bytes[it] & 0xc0 != 0x80;
    (place..bytes.len()).find(is_bound).unwrap_or(bytes.len())
}

fn place_in(random: &mut Random, bytes: &[u8], is_text: bool) -> usize {
    match random.below(16) {
        0 => 0,
        1 => bytes.len(),
        _ => next_bound(bytes, random.below(bytes.len() + 1), is_text),
    }
}

/// A word or number, a line, an item with its comma, or any short span.
fn part_of(random: &mut Random, bytes: &[u8], is_text: bool) -> Range<usize> {
    let place = place_in(random, bytes, is_text);
    let ended_by = |end: u8| {
        let start = bytes[..place]
            .iter()
            .rposition(|&it| it == end)
            .map_or(0, |it| it + 1);
        start
            ..bytes[place..]
                .iter()
                .position(|&it| it == end)
                .map_or(bytes.len(), |it| place + it + 1)
    };
    match random.below(6) {
        0..=1 => token_like(random, bytes, u8::is_ascii_alphanumeric),
        2 => ended_by(b'\n'),
        3 => ended_by(b','),
        _ => {
            place
                ..next_bound(
                    bytes,
                    place + 1 + (random.below(16) >> random.below(4)),
                    is_text,
                )
        }
    }
}

/// A whole run of bytes of one kind, or an empty one at the end if there is none.
fn token_like(random: &mut Random, bytes: &[u8], is_of_it: fn(&u8) -> bool) -> Range<usize> {
    let from = random.below(bytes.len());
    let inside = (from..bytes.len())
        .chain(0..from)
        .find(|&it| is_of_it(&bytes[it]));
    inside.map_or(bytes.len()..bytes.len(), |inside| {
        let before = bytes[..inside]
            .iter()
            .rev()
            .take_while(|it| is_of_it(it))
            .count();
        inside - before..inside + bytes[inside..].iter().take_while(|it| is_of_it(it)).count()
    })
}

/// A few, just about a power of two, or some hundreds.
fn count(random: &mut Random) -> usize {
    match random.below(8) {
        0..=2 => 1 + random.below(24),
        3..=4 => (4 << random.below(11)) + random.below(3) - 1,
        _ => 100 + random.below(1_000),
    }
}

fn repeated(random: &mut Random, unit: &[u8]) -> Vec<u8> {
    unit.repeat(count(random).min((16 << 10) / unit.len().max(1)).max(1))
}

/// A pair of brackets with more of its kind around it. So many fit a recursive parser's stack.
fn nested(random: &mut Random, bytes: &[u8]) -> (Range<usize>, Vec<u8>) {
    let start = token_like(random, bytes, |it| b"([{".contains(it)).start;
    let Some(&open) = bytes.get(start) else {
        return (start..start, Vec::new());
    };
    let (close, mut depth) = (if open == b'(' { b')' } else { open + 2 }, 0);
    let length = bytes[start..].iter().position(|&it| {
        depth += i32::from(it == open) - i32::from(it == close);
        depth == 0
    });
    let (end, levels) = (
        length.map_or(bytes.len(), |it| start + it + 1),
        count(random).min(257),
    );
    (
        start..end,
        [
            &vec![open; levels],
            &bytes[start..end],
            &vec![close; levels],
        ]
        .concat(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mutants_of_a_text_have_each_kind_of_edit_and_are_nearly_all_text() {
        let (mut random, donors) = (Random::new(1), [b"other".to_vec()]);
        let all = Vec::from_iter(
            (0..20_000).map(|_| mutant(&mut random, "[key: 15] é".as_bytes(), &donors)),
        );
        let texts = Vec::from_iter(all.iter().filter_map(|it| str::from_utf8(it).ok()));
        assert!((19_000..20_000).contains(&texts.len()), "{}", texts.len());
        for wanted in [
            "[KEY: 15] é",
            "[key: 4294967296] é",
            "[key",
            "[key: other15] é",
            "[key: er",
            "[[[key: 15]]] é",
            "[keykeykey: 15] é",
        ] {
            assert!(texts.contains(&wanted), "{wanted}");
        }
        assert!(texts.iter().any(|it| it.ends_with(&"é".repeat(100))));
    }

    #[test]
    fn nothing_and_the_longest_input_can_be_edited() {
        let mut random = Random::new(1);
        assert!(
            (0..2_000)
                .filter(|_| !mutant(&mut random, b"", &[]).is_empty())
                .count()
                > 500
        );
        let longest = vec![0xff; LONGEST_CONTENT];
        assert!((0..100).all(|_| mutant(&mut random, &longest, &[]).len() <= LONGEST_CONTENT));
    }
}
