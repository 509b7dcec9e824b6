//! The built-in problems under `cargo bench`.

fn main() {}
