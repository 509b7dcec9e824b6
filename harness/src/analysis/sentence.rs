//! Prose in which names are marked, so that each format can set them apart and escape them.

use std::fmt;

use serde::Serialize;

/// A sentence, or a part of one.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Sentence {
    pub spans: Vec<Span>,
}

/// Our own words, or a name that the user chose.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Span {
    pub text: String,
    pub is_name: bool,
}

/// Joins words, names and other sentences into a sentence.
macro_rules! say {
    ($($part:expr),+ $(,)?) => {
        $crate::analysis::Sentence::from_iter([$($crate::analysis::Sentence::from($part)),+])
    };
}
pub(crate) use say;

pub fn name(text: &str) -> Sentence {
    Sentence {
        spans: vec![Span {
            text: text.to_owned(),
            is_name: true,
        }],
    }
}

/// A note from the results, which has its names between backticks. Unpaired ones mark nothing.
pub fn marked(note: &str) -> Sentence {
    if note.matches('`').count() % 2 == 1 {
        return note.into();
    }
    let spans = note.split('`').enumerate().map(|(index, text)| Span {
        text: text.to_owned(),
        is_name: index % 2 == 1,
    });
    Sentence {
        spans: spans.collect(),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn list(items: impl IntoIterator<Item = impl Into<Sentence>>) -> Sentence {
    let items: Vec<Sentence> = items.into_iter().map(Into::into).collect();
    let len = items.len();
    let joined = items
        .into_iter()
        .enumerate()
        .map(|(index, item)| match index {
            0 => item,
            _ if index + 1 == len => say!(" and ", item),
            _ => say!(", ", item),
        });
    joined.collect()
}

/// A list of names.
pub fn names(items: &[&str]) -> Sentence {
    list(items.iter().map(|item| name(item)))
}

/// Gathers the values that share a key, so that one sentence can speak of them all.
pub fn grouped<K: PartialEq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// The form of a verb that suits a subject of `len` items.
pub fn by_number(len: usize, one: &'static str, many: &'static str) -> &'static str {
    if len == 1 { one } else { many }
}

impl Sentence {
    /// Begins with a capital, unless it begins with a name.
    pub fn capitalised(mut self) -> Self {
        let first = self.spans.first_mut().filter(|span| !span.is_name);
        if let Some(letter) = first.and_then(|span| span.text.get_mut(..1)) {
            letter.make_ascii_uppercase();
        }
        self
    }
}

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        Self {
            spans: vec![Span {
                text,
                is_name: false,
            }],
        }
    }
}

impl From<&str> for Sentence {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl FromIterator<Sentence> for Sentence {
    fn from_iter<T: IntoIterator<Item = Self>>(parts: T) -> Self {
        Self {
            spans: parts.into_iter().flat_map(|part| part.spans).collect(),
        }
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spans
            .iter()
            .try_for_each(|span| f.write_str(&span.text))
    }
}
