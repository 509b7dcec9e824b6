//! A sequence of calls, with all of their arguments.

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub call: usize,
    /// What its forms drew, in order.
    pub tokens: Vec<Token>,
    /// The values that are dropped first, since they borrow what it needs.
    pub drops: Vec<usize>,
    /// Which of its outputs is held, and as which value. The script ends if that is missing.
    pub keeps: Option<(usize, usize)>,
    /// Whether it is there only to show a value, and later steps can do without it.
    pub is_look: bool,
    /// If the script ends here, these values are dropped before the rest, in this order.
    pub borrowers: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Token {
    Int(i128),
    Float(f64),
    Text(String),
    Bytes(Vec<u8>),
    /// A list's length, an option's place, or a value's number.
    Index(usize),
}
