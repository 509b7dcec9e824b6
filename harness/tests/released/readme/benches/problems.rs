//! The bench target of 0.1.0's README, word for word.

#[path = "../tests/problems.rs"]
mod problems;

bakeoff::main!(problems::count_spaces);
