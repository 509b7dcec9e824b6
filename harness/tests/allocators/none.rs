//! `main!` beside a global allocator that it does not wrap.

mod shared;

use std::process::ExitCode;

#[global_allocator]
static OWN: shared::Own = shared::Own::new();

fn bench() -> ExitCode {
    bakeoff::main!(allocator = none; shared::problem);
    main()
}

fn main() -> ExitCode {
    shared::main(bench, None)
}
