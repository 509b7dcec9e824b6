//! The robot: its contenders against each other, its laws, its simulator and its text.

mod bound;
mod cases;
mod exhaustive;
mod frontier;
mod laws;
#[cfg(feature = "problems")]
mod problems;
mod rooms;
#[path = "../seeded/mod.rs"]
mod seeded;
mod simulator;
mod text;
