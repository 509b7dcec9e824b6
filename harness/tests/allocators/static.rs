//! `main!` around an allocator that is a static.

mod shared;

use std::process::ExitCode;

static OWN: shared::Own = shared::Own::new();

fn bench() -> ExitCode {
    bakeoff::main!(allocator = OWN; shared::problem);
    main()
}

fn main() -> ExitCode {
    shared::main(bench, Some(1_000))
}
