//! `main!` around an allocator that is given as a value.

mod shared;

use std::process::ExitCode;

fn bench() -> ExitCode {
    bakeoff::main!(allocator = shared::Own::new(); shared::problem);
    main()
}

fn main() -> ExitCode {
    shared::main(bench, Some(1_000))
}
