//! Text as people paste or save it.
//!
//! [`decode`] turns the bytes of a file into text, and each problem's `text::parse` turns that
//! text into an input. Both fail with a [`ParseError`], which says what is wrong and where.

mod decode;
mod error;
mod place;
mod scanner;

pub use decode::decode;
pub use error::ParseError;
pub(crate) use place::Place;
pub(crate) use scanner::{Scanner, last_token_start};
