//! Text in which names are marked, so that each format can set them apart and escape them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Our own words and names that the user chose, by turns. It begins with words, if only empty ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Text(pub Vec<String>);

impl Text {
    pub fn name(name: &str) -> Self {
        Self(vec![String::new(), name.to_owned()])
    }

    /// A note from the results, which has its names between backticks. Unpaired ones mark nothing.
    pub fn of_note(note: &str) -> Self {
        match note.matches('`').count() % 2 {
            0 => Self(note.split('`').map(str::to_owned).collect()),
            _ => note.into(),
        }
    }

    /// The reverse of [`Self::of_note`].
    pub fn to_note(&self) -> String {
        self.0.join("`")
    }

    /// Begins with a capital, unless it begins with a name.
    pub fn capitalised(mut self) -> Self {
        if let Some(letter) = self.0.first_mut().and_then(|words| words.get_mut(..1)) {
            letter.make_ascii_uppercase();
        }
        self
    }
}

impl<T: AsRef<str>> From<T> for Text {
    fn from(words: T) -> Self {
        Self(vec![words.as_ref().to_owned()])
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.concat())
    }
}

/// With control characters spelled out, so that a name cannot break a line or move the cursor.
pub fn printable(text: impl ToString) -> String {
    let mut printable = String::new();
    for character in text.to_string().chars() {
        if character.is_control() {
            printable.extend(character.escape_debug());
        } else {
            printable.push(character);
        }
    }
    printable
}

/// The first `most` characters, and an ellipsis if there are more.
pub fn abridged(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
