//! Measures the harness itself, on problems whose answers are known.
//!
//! `cargo bench --bench calibration -- [PART]` prints each figure beside its target, and exits
//! with 1 if any is missed. The parts are `ranking`, `crossover`, `growth`, `memory`, `overhead`,
//! `misleading`, `gate`, `setup`, `worst` and `against`. Each runs an ordinary bench target, which for all but the
//! last is this executable, and reads its `summary.json`.

mod against;
mod crossover;
mod gate;
mod growth;
mod kernels;
mod lab;
mod memory;
mod misleading;
mod overhead;
mod ranking;
mod setup;
mod worst;

use std::env;
use std::process::ExitCode;

use lab::Lab;

type Part = fn(&mut Lab);

const PARTS: [(&str, Part); 10] = [
    ("ranking", ranking::calibrate),
    ("crossover", crossover::calibrate),
    ("growth", growth::calibrate),
    ("memory", memory::calibrate),
    ("overhead", overhead::calibrate),
    ("misleading", misleading::calibrate),
    ("gate", gate::calibrate),
    ("setup", setup::calibrate),
    ("worst", worst::calibrate),
    ("against", against::calibrate),
];

fn main() -> ExitCode {
    match env::var(lab::ROLE).as_deref() {
        Ok(lab::SUBJECT) => subject(),
        Ok(ranking::RIVAL) => ranking::run_criterion(),
        Ok(setup::RIVAL) => setup::run_criterion(),
        _ => calibrate(),
    }
}

fn subject() -> ExitCode {
    bakeoff::main!(
        twins = ranking::twins,
        gap = ranking::gap,
        narrow = ranking::narrow,
        crossover = crossover::crossover,
        growth = growth::growth,
        memory = memory::memory,
        overhead = overhead::overhead,
        huge = overhead::huge,
        misleading::rare,
        misleading::cache,
        misleading::buffer,
        misleading::dropped,
        misleading::brief,
        misleading::ordinary,
        setup::lookups,
        worst::tables,
        worst::sorts,
        gated = gate::gated,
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
