//! The robot, and the decoding that every problem's text goes through.

mod bound;
mod cases;
mod decode;
mod frontier;
mod laws;
#[cfg(feature = "problems")]
mod problems;
mod rooms;
mod simulator;
mod text;
