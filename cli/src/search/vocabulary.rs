//! The literals of some source files. A parser's keywords and a format's magic numbers are among them.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use protocol::search::Vocabulary;
use syn::Lit;

/// So many of each kind are kept, and no word that is longer than this.
const MOST: usize = 4_096;
const LONGEST_WORD: usize = 1_024;

#[derive(Clone, Default)]
pub struct Literals {
    words: BTreeSet<Vec<u8>>,
    integers: BTreeSet<i128>,
    floats: BTreeSet<u64>,
}

impl Literals {
    pub fn of<'a>(sources: impl Iterator<Item = &'a String>) -> Self {
        let mut all = Self::default();
        sources.for_each(|it| all.add(it));
        all
    }

    /// Adds those of some Rust, and of the examples in its documentation.
    pub fn add(&mut self, source: &str) {
        match source.parse() {
            Ok(tokens) => self.add_tokens(tokens),
            // It is a fragment, whose brackets need not match.
            Err(_) => (source.lines()).for_each(|it| self.add_line(it)),
        }
    }

    fn add_line(&mut self, line: &str) {
        let mut is_quoted = false;
        let flat = line
            .replace("\\\"", "\\x22")
            .chars()
            .map(|it| {
                is_quoted ^= it == '"';
                if !is_quoted && "()[]{}`".contains(it) {
                    ' '
                } else {
                    it
                }
            })
            .collect::<String>();
        self.add_tokens(flat.parse().unwrap_or_default());
    }

    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut documentation = String::new();
        for token in tokens {
            match token {
                TokenTree::Group(group) => match &Vec::from_iter(group.stream())[..] {
                    [TokenTree::Ident(name), _, TokenTree::Literal(text)] if name == "doc" => {
                        if let Lit::Str(text) = Lit::new(text.clone()) {
                            documentation += &(text.value() + "\n");
                        }
                    }
                    items => {
                        self.words.extend(
                            bytes_of(items).filter(|_| group.delimiter() == Delimiter::Bracket),
                        );
                        self.add_tokens(group.stream());
                    }
                },
                TokenTree::Literal(literal) => self.add_literal(Lit::new(literal)),
                _ => {}
            }
        }
        for (place, part) in documentation.split("```").enumerate() {
            match place % 2 {
                0 => self.words.extend(
                    part.split('`')
                        .skip(1)
                        .step_by(2)
                        .map(|it| it.trim_matches('"').into()),
                ),
                _ => self.add(part),
            }
        }
    }

    fn add_literal(&mut self, literal: Lit) {
        match literal {
            Lit::Str(it) => _ = self.words.insert(it.value().into()),
            Lit::ByteStr(it) => _ = self.words.insert(it.value()),
            Lit::Char(it) => _ = self.words.insert(it.value().to_string().into()),
            Lit::Byte(it) => _ = self.words.insert(vec![it.value()]),
            Lit::Int(it) => self.integers.extend(it.base10_parse::<i128>()),
            Lit::Float(it) => self.floats.extend(it.base10_parse().map(f64::to_bits)),
            _ => {}
        }
    }

    /// Adds those that only one of two has.
    pub fn add_differences(&mut self, [a, b]: &[Self; 2]) {
        self.words.extend(&a.words ^ &b.words);
        self.integers.extend(&a.integers ^ &b.integers);
        self.floats.extend(&a.floats ^ &b.floats);
    }

    pub fn vocabulary(&self) -> Vocabulary {
        let words = self
            .words
            .iter()
            .filter(|it| (1..=LONGEST_WORD).contains(&it.len()));
        Vocabulary {
            words: some_of(words.cloned().collect()),
            integers: some_of(self.integers.iter().copied().collect()),
            floats: some_of(self.floats.iter().map(|&it| f64::from_bits(it)).collect()),
        }
    }
}

/// The bytes of a list such as `0x1f, 0x8b`.
fn bytes_of(items: &[TokenTree]) -> Option<Vec<u8>> {
    let byte = |item: &[TokenTree]| match item {
        [TokenTree::Literal(it)] | [TokenTree::Literal(it), TokenTree::Punct(_)] => {
            match Lit::new(it.clone()) {
                Lit::Int(it) => it.base10_parse::<u8>().ok(),
                _ => None,
            }
        }
        _ => None,
    };
    items
        .chunks(2)
        .map(byte)
        .collect::<Option<Vec<u8>>>()
        .filter(|it| it.len() > 1)
}

fn some_of<T>(all: Vec<T>) -> Vec<T> {
    let step = all.len().div_ceil(MOST).max(1);
    all.into_iter().step_by(step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_come_from_code_examples_and_fragments_and_not_from_prose() {
        let mut literals = Literals::default();
        literals.add("/// It's \"prose\" on `1.5s`.\n/// ```\n/// # fn main() {\n/// f(\"a\\\"(\", 7);\n/// ```\nfn f() { g(b\"\\xff\", [0x1f, 0x8b], 'é', 2.5) }");
        literals.add("if x == 0xdead_u32 {");
        let Vocabulary {
            words,
            integers,
            floats,
        } = literals.vocabulary();
        assert_eq!(
            words,
            [&b"\x1f\x8b"[..], b"1.5s", b"a\"(", "é".as_bytes(), b"\xff"]
        );
        assert_eq!((integers, floats), (vec![7, 0x1f, 0x8b, 0xdead], vec![2.5]));
    }
}
