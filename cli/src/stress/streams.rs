//! What a program reads, and what it prints.

use std::fmt::{self, Debug};
use std::rc::Rc;

pub struct Input {
    pub text: Rc<[u8]>,
    /// It is absent where a reference gives it.
    pub answer: Option<Vec<u8>>,
}

#[derive(PartialEq)]
pub struct Output {
    pub text: Vec<u8>,
    /// For a checker, since a comparison is shown only the outputs.
    pub input: Rc<[u8]>,
}

impl Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(self.text.trim_ascii_end()))
    }
}

impl Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(self.text.trim_ascii()))
    }
}
