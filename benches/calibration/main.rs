//! Measures the harness itself, on problems whose answers are known.
//!
//! `cargo bench --bench calibration -- [PART]` prints each figure beside its target, and exits
//! with 1 if any is missed. [`PARTS`] has the parts. Each runs an ordinary bench target, which for all
//! but the two gates is this executable, and reads its `summary.json`.

mod costs;
mod crossover;
mod gates;
mod growth;
mod kernels;
mod lab;
mod memory;
mod misleading;
mod overhead;
mod plain;
mod ranking;
mod setup;
mod worst;

use std::env;
use std::process::ExitCode;

use lab::Lab;

type Part = fn(&mut Lab);

const PARTS: [(&str, Part); 13] = [
    ("ranking", |lab| ranking::calibrate(lab, 1)),
    ("crowded", |lab| ranking::calibrate(lab, lab::cores())),
    ("crossover", crossover::calibrate),
    ("growth", growth::calibrate),
    ("memory", memory::calibrate),
    ("overhead", overhead::calibrate),
    ("misleading", misleading::calibrate),
    ("costs", costs::calibrate),
    ("plain", plain::calibrate),
    ("setup", setup::calibrate),
    ("worst", worst::calibrate),
    ("baseline", |lab| {
        gates::calibrate(lab, ["--baseline", "old"])
    }),
    ("against", |lab| {
        gates::calibrate(lab, ["--against", "HEAD"])
    }),
];

fn main() -> ExitCode {
    match env::var(lab::ROLE).as_deref() {
        Ok(lab::SUBJECT) => subject(),
        Ok(ranking::RIVAL) => ranking::run_criterion(),
        Ok(setup::RIVAL) => setup::run_criterion(),
        Ok(plain::RIVAL) => plain::run_plain(),
        _ => calibrate(),
    }
}

fn subject() -> ExitCode {
    bakeoff::main!(
        ranking::trials::<0>,
        ranking::trials::<1>,
        ranking::trials::<2>,
        ranking::trials::<3>,
        ranking::trials::<4>,
        crossover = crossover::crossover,
        growth = growth::growth,
        memory = memory::memory,
        overhead = overhead::overhead,
        huge = overhead::huge,
        misleading::rare,
        misleading::buffer,
        misleading::brief,
        misleading::ordinary,
        setup::lookups,
        worst::tables,
        worst::sorts,
        plain::functions,
        costs::problem::<0>,
        costs::problem::<1>,
        costs::problem::<2>,
        costs::problem::<3>,
        costs::problem::<4>,
        costs::problem::<5>,
        costs::problem::<6>,
        costs::problem::<7>,
        costs::problem::<8>,
        costs::problem::<9>,
        costs::problem::<10>,
        costs::problem::<11>,
        costs::problem::<12>,
        costs::problem::<13>,
        costs::problem::<14>,
        costs::problem::<15>,
        costs::problem::<16>,
        costs::problem::<17>,
    );
    main()
}

fn calibrate() -> ExitCode {
    let wanted: Vec<_> = env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|arg| !names.contains(&arg.as_str())) {
        eprintln!("error: `{unknown}` is none of {}", names.join(", "));
        return ExitCode::from(2);
    }
    let mut lab = Lab::new();
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|arg| arg == name) {
            println!("{name}");
            part(&mut lab);
        }
    }
    lab.exit_code()
}
