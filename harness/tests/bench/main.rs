//! `main!` from the outside. This executable is both the tests and the bench target that they run.

mod baselines;
mod describing;
mod entries;
mod figures;
mod flags;
mod problems;
mod programs;
mod real_work;
mod run;
mod stages;
mod stopping;
mod timed_calls;
mod verdicts;
mod workers;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    match std::env::var(run::SUBJECT).as_deref() {
        Ok(describing::DESCRIBING) => return describing::subject(),
        Ok(entries::MANY) => return entries::many(),
        Ok(entries::UNUSUAL) => return entries::unusual(),

        Ok(_) => return subject(),
        Err(_) => {}
    }
    let mut tests = [
        describing::tests(),
        entries::tests(),
        figures::tests(),
        flags::tests(),
        real_work::tests(),
        timed_calls::tests(),
        verdicts::tests(),
    ]
    .concat();
    if cfg!(any(target_os = "linux", target_os = "macos")) {
        tests.extend(
            [
                baselines::tests(),
                programs::tests(),
                stages::tests(),
                stopping::tests(),
                workers::tests(),
            ]
            .concat(),
        );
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
        timed_calls::wearing,
        timed_calls::forgetting,
        timed_calls::shared,
        timed_calls::leaking,
        workers::exiting,
        stages::deep,
        stages::greedy,
        stages::vacuous,
        real_work::indexed,
        real_work::wearing_out,
        real_work::mixed,
        real_work::reusing,
        real_work::filed,
        real_work::rounded,
        real_work::foreign,
        programs::echoed,
        baselines::kept,
        timed_calls::remembering,
    );
    main()
}
