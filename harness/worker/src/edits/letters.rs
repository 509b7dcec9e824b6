//! Edits of a list of characters or bytes as a text: the words of the code, and the mutations that examples get.

use protocol::{Kind, List, Tape};

use super::{Draft, Drawn, Editor};

/// How the choices of a list spell a text.
#[derive(Clone, Copy)]
pub(super) enum Spelling<'a> {
    Bytes,
    Characters,
    /// Each is a place in this alphabet.
    Alphabet(&'a [char]),
}

impl<'a> Spelling<'a> {
    /// There is none if its elements are anything else. An empty list may be of characters.
    fn of(tape: &'a Tape, list: &List) -> Option<Self> {
        let choices = list.choices(0..list.len());
        if let Some((_, alphabet)) = tape.alphabets.iter().find(|it| it.0 == choices) {
            return Some(Self::Alphabet(alphabet));
        }
        match tape.choices[choices.clone()]
            .first()
            .map(|it| it.domain.kind)
        {
            _ if choices.len() != list.len() => None,
            Some(Kind::Int(1)) => Some(Self::Bytes),
            Some(Kind::Char) | None => Some(Self::Characters),
            _ => None,
        }
    }

    fn read(self, tape: &Tape, list: &List) -> Vec<u8> {
        let values = tape.choices[list.choices(0..list.len())]
            .iter()
            .map(|it| it.value);
        let character = |it| char::from_u32(it as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        match self {
            Self::Bytes => values.map(|it| it as u8).collect(),
            Self::Characters => String::from_iter(values.map(character)).into(),
            Self::Alphabet(all) => String::from_iter(values.map(|it| all[it as usize])).into(),
        }
    }

    /// It leaves out what an alphabet lacks.
    fn write(self, text: &[u8]) -> Vec<i128> {
        let characters = String::from_utf8_lossy(text);
        match self {
            Self::Bytes => text.iter().map(|&it| it.into()).collect(),
            Self::Characters => characters.chars().map(|it| u32::from(it).into()).collect(),
            Self::Alphabet(all) => (characters.chars())
                .filter_map(|letter| Some(all.iter().position(|&it| it == letter)? as i128))
                .collect(),
        }
    }
}

/// A list as a text.
pub(super) struct Text<'a> {
    list: &'a List,
    spelling: Spelling<'a>,
    pub bytes: Vec<u8>,
}

impl Editor<'_> {
    pub(super) fn any_text<'a>(&mut self, of: &'a Drawn) -> Option<Text<'a>> {
        (0..4).find_map(|_| {
            let list = self.any(&of.tape.lists)?;
            let spelling = Spelling::of(&of.tape, list)?;
            let bytes = spelling.read(&of.tape, list);
            Some(Text {
                list,
                spelling,
                bytes,
            })
        })
    }

    pub(super) fn with_text(&self, parent: &Drawn, text: &Text) -> Draft {
        let values = text.spelling.write(&text.bytes);
        self.with_list(parent, text.list, values.chunks(1).collect())
    }

    /// Makes `word` a whole text, or puts it into one.
    pub(super) fn with_word(&mut self, parent: &Drawn, word: &[u8]) -> Option<Draft> {
        let mut text = self.any_text(parent)?;
        let len = text.bytes.len();
        let place = match self.random.below(4) {
            0 => 0,
            1 => len,
            _ => self.random.below(len + 1),
        };
        let replaced = match self.random.below(4) {
            0 => 0..len,
            1 => place..len.min(place + word.len()),
            _ => place..place,
        };
        text.bytes.splice(replaced, word.iter().copied());
        Some(self.with_text(parent, &text))
    }

    pub(super) fn edit_letters(&mut self, parent: &Drawn) -> Option<Draft> {
        let word = self.any(&self.vocabulary.words);
        if let Some(word) = word.filter(|_| self.random.one_in(2)) {
            return self.with_word(parent, word);
        }
        let mut text = self.any_text(parent)?;
        let donor = self.any(self.donors).and_then(|it| self.any_text(it));
        let donors = Vec::from_iter(word.cloned().into_iter().chain(donor.map(|it| it.bytes)));
        let longest = 2 * text.bytes.len() + 48;
        text.bytes = protocol::mutant(self.random, &text.bytes, &donors);
        // A long repeat costs as much as a hundred other cases.
        (text.bytes.len() <= longest || self.random.one_in(32))
            .then(|| self.with_text(parent, &text))
    }
}
