//! Edits that make a comparison come out the other way: where one side of it was drawn, they draw the other.

use protocol::{Choice, Kind};

use super::{Draft, Drawn, Editor};

/// Two values that a contender compared, and that differed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Integers {
        bytes: u8,
        sides: [u64; 2],
        /// Whether the second is a constant of the code.
        has_constant: bool,
    },
    /// They are of one length.
    Bytes([Vec<u8>; 2]),
}

/// The number that a choice stands for in the input: for a letter, its code.
fn meaning(drawn: &Drawn, place: usize) -> i128 {
    let Choice { value, domain } = drawn.tape.choices[place];
    match (alphabet_at(drawn, place), domain.kind) {
        (Some(alphabet), _) => u32::from(alphabet[value as usize]).into(),
        (_, Kind::Float(protocol::Precision::Double)) => {
            protocol::Precision::Double.decode(value).to_bits().into()
        }
        _ => value,
    }
}

fn alphabet_at(drawn: &Drawn, place: usize) -> Option<&[char]> {
    let all = &drawn.tape.alphabets;
    let (choices, alphabet) = all.get(all.partition_point(|it| it.0.end <= place))?;
    choices.contains(&place).then_some(alphabet)
}

/// The value with which a choice stands for the lowest so many `bytes` of `raw`, if it can.
fn value_for(drawn: &Drawn, place: usize, raw: u64, bytes: u8) -> Option<i128> {
    let (domain, unused) = (drawn.tape.choices[place].domain, 64 - 8 * u32::from(bytes));
    let (unsigned, signed) = (raw << unused >> unused, (raw as i64) << unused >> unused);
    match (alphabet_at(drawn, place), domain.kind) {
        (Some(all), _) => Some(all.iter().position(|&it| u64::from(it) == unsigned)? as i128),
        (_, Kind::Float(precision)) => Some(precision.encode(f64::from_bits(raw))),
        _ => [unsigned.into(), signed.into()]
            .into_iter()
            .find(|&it| domain.contains(it)),
    }
}

impl Editor<'_> {
    pub(super) fn meet(&mut self, parent: &Drawn, comparisons: &[Comparison]) -> Option<Draft> {
        // The last ones are those that turned the input away.
        let skipped = self.random.below(comparisons.len()) >> self.random.pick(&[0, 0, 1, 3]);
        let is_reversed = self.random.one_in(2);
        match comparisons.iter().nth_back(skipped)? {
            Comparison::Bytes([a, b]) => {
                let (seen, wanted) = if is_reversed { (b, a) } else { (a, b) };
                self.replace_bytes(parent, seen, wanted)
                    .or_else(|| self.with_word(parent, wanted))
            }
            &Comparison::Integers {
                bytes,
                mut sides,
                has_constant,
            } => {
                if is_reversed && !has_constant {
                    sides.reverse();
                }
                // It may have been `<`, or the like.
                let nudge = self.random.pick(&[0, 0, 0, 0, 1, -1]);
                self.replace_integer(parent, sides[0], sides[1].wrapping_add_signed(nudge), bytes)
            }
        }
    }

    /// Any of the places among so many that `is_wanted`.
    fn place(&mut self, count: usize, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let all = Vec::from_iter((0..count).filter(|&it| is_wanted(it)));
        self.any(&all).copied()
    }

    fn replace_integer(
        &mut self,
        parent: &Drawn,
        seen: u64,
        wanted: u64,
        bytes: u8,
    ) -> Option<Draft> {
        let (count, unused) = (parent.tape.choices.len(), 64 - 8 * u32::from(bytes));
        let as_drawn = |this: &mut Self| {
            let is_it = |it| (meaning(parent, it) as u64) << unused == seen << unused;
            let (place, mut draft) = (this.place(count, is_it)?, parent.draft());
            draft.values[place] = value_for(parent, place, wanted, bytes)?;
            let is_length = parent.tape.lists.iter().any(|it| it.length == Some(place));
            (!is_length).then_some(draft)
        };
        let as_length = |this: &mut Self| {
            let (lists, len) = (&parent.tape.lists, usize::try_from(wanted).ok()?);
            match this.place(lists.len(), |it| lists[it].len() as u64 == seen) {
                // Long inputs are slow, and most such comparisons only end a loop.
                _ if len > 4 * seen.min(1 << 20) as usize + 64 && !this.random.one_in(4) => None,
                Some(list) if len <= *this.sizes.end() => {
                    Some(this.with_length(parent, &lists[list], len))
                }
                _ => (seen == parent.size as u64).then(|| this.with_size(parent, len))?,
            }
        };
        let as_bytes = |this: &mut Self| {
            // A narrower number may have been widened.
            let used = (64 - (seen | wanted).leading_zeros())
                .div_ceil(8)
                .clamp(1, bytes.into());
            let [mut seen, mut wanted] =
                [seen, wanted].map(|it| it.to_le_bytes()[..used as usize].to_vec());
            (0..2).find_map(|_| {
                seen.reverse();
                wanted.reverse();
                this.replace_bytes(parent, &seen, &wanted)
            })
        };
        // It may be a drawn value with something added, or a sum of several.
        let as_sum = |this: &mut Self| {
            let (place, mut draft) = (this.random.below(count), parent.draft());
            let width = match parent.tape.choices.get(place)?.domain.kind {
                Kind::Int(width) if this.random.one_in(2) => width.min(bytes),
                _ => bytes,
            };
            let (own, is_xor) = (meaning(parent, place) as u64, this.random.one_in(3));
            let raw = if is_xor {
                own ^ seen ^ wanted
            } else {
                own.wrapping_add(wanted).wrapping_sub(seen)
            };
            draft.values[place] = value_for(parent, place, raw, width)?;
            Some(draft)
        };
        let as_digits = |this: &mut Self| this.replace_digits(parent, seen, wanted);
        let as_fields = |this: &mut Self| this.replace_fields(parent, seen, wanted);
        let ways: [&dyn Fn(&mut Self) -> _; 5] =
            [&as_drawn, &as_length, &as_bytes, &as_digits, &as_fields];
        // A small number is often equal to a drawn one by chance, so each way gets its turn to be first.
        let first = self.random.below(ways.len() + 1);
        let direct = (first < ways.len())
            .then(|| (0..ways.len()).find_map(|it| ways[(first + it) % ways.len()](self)));
        direct.flatten().or_else(|| as_sum(self))
    }

    /// The number may have been parsed from a text.
    fn replace_digits(&mut self, parent: &Drawn, seen: u64, wanted: u64) -> Option<Draft> {
        let (mut text, is_hex) = (self.any_text(parent)?, self.random.one_in(4));
        let [seen, wanted] = [seen, wanted].map(|it| {
            if is_hex {
                format!("{it:x}")
            } else {
                it.to_string()
            }
        });
        let is_it =
            |it: usize| text.bytes[it..it + seen.len()].eq_ignore_ascii_case(seen.as_bytes());
        let place = self.place((text.bytes.len() + 1).saturating_sub(seen.len()), is_it)?;
        text.bytes.splice(place..place + seen.len(), wanted.bytes());
        Some(self.with_text(parent, &text))
    }

    /// It may have been pieced together from the low bits of choices in a row, as a varint is.
    fn replace_fields(&mut self, parent: &Drawn, seen: u64, wanted: u64) -> Option<Draft> {
        let (width, is_reversed) = (self.random.pick(&[4, 5, 6, 7, 7]), self.random.one_in(2));
        let count = (64 - (seen | wanted).leading_zeros()).div_ceil(width) as usize;
        let field = |of: u64, it: usize| {
            of >> (width * if is_reversed { count - 1 - it } else { it } as u32) & !(!0 << width)
        };
        let is_it = |start: usize| {
            (0..count)
                .all(|it| meaning(parent, start + it) as u64 & !(!0 << width) == field(seen, it))
        };
        let start = self.place(
            (parent.tape.choices.len() + 1)
                .checked_sub(count)
                .filter(|_| count > 1)?,
            is_it,
        )?;
        let mut draft = parent.draft();
        for it in 0..count {
            let raw = meaning(parent, start + it) as u64 ^ field(seen ^ wanted, it);
            draft.values[start + it] = value_for(parent, start + it, raw, 8)?;
        }
        Some(draft)
    }

    /// Puts `wanted` where `seen` is in a text, or in the memory of a run of integers.
    fn replace_bytes(&mut self, parent: &Drawn, seen: &[u8], wanted: &[u8]) -> Option<Draft> {
        if let Some(mut text) = self.any_text(parent) {
            let places = (text.bytes.len() + 1).saturating_sub(seen.len());
            // The code may have changed the letter case first.
            let is_it = |it: usize| text.bytes[it..it + seen.len()].eq_ignore_ascii_case(seen);
            if let Some(place) = self.place(places, is_it) {
                text.bytes[place..place + seen.len()].copy_from_slice(wanted);
                return Some(self.with_text(parent, &text));
            }
        }
        let Kind::Int(width @ ..=8) = self.any(&parent.tape.choices)?.domain.kind else {
            return None;
        };
        let words = |bytes: &[u8]| {
            let word = |it: &[u8]| {
                it.iter()
                    .rfold(0, |word, &byte| word << 8 | u64::from(byte))
            };
            Vec::from_iter(bytes.chunks_exact(width.into()).map(word))
        };
        let (seen, unused) = (words(seen), 64 - 8 * u32::from(width));
        let is_it = |start| {
            let is_same = |(it, word): (usize, &u64)| {
                (meaning(parent, it) as u64) << unused == word << unused
            };
            !seen.is_empty() && (start..).zip(&seen).all(is_same)
        };
        let start = self.place(
            (parent.tape.choices.len() + 1).saturating_sub(seen.len()),
            is_it,
        )?;
        let mut draft = parent.draft();
        for (place, word) in (start..).zip(words(wanted)) {
            draft.values[place] = value_for(parent, place, word, width)?;
        }
        Some(draft)
    }
}
