//! The recipes of 0.1.0's docs/problems.md, word for word.

mod borrowed_output;
mod fallible;
mod floats;
mod in_place;
mod many_right_answers;
mod operations;
mod real_files;
mod strategies;
