//! `main!` from the outside. This executable is both the tests and the bench target that they run.

mod figures;
mod flags;
mod problems;
mod run;
mod stopping;
mod verdicts;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    if std::env::var_os(run::SUBJECT).is_some() {
        return subject();
    }
    let mut tests = [figures::tests(), flags::tests(), verdicts::tests()].concat();
    if cfg!(any(target_os = "linux", target_os = "macos")) {
        tests.extend(stopping::tests());
    }
    let trials = tests.into_iter().map(run::trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn subject() -> ExitCode {
    use problems::{memory, sum};

    bakeoff::main!(
        sum,
        memory,
        problems::late,
        problems::limited,
        problems::awkward,
        scalar = problems::scalar::<u8>,
        problems::faulty,
        problems::gated,
        problems::endless,
        problems::fails_then_hangs,
        problems::pictured,
        problems::crossing,
        problems::unchecked,
    );
    main()
}
