//! The Hilbert curve: its contenders against each other, its laws, its kernels and its text.
#![cfg(feature = "problems")]

#[path = "../cases/mod.rs"]
mod cases;
mod errors;
mod kernels;
mod laws;
mod text;
