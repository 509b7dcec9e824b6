//! Where and how a run takes place.

use std::time::SystemTime;
use std::{env, thread};

use results::{Code, Machine, RunInfo};

use super::Host;
use super::flags::Flags;
use super::host::quoted;

pub(super) fn run_info(host: &Host, flags: &Flags, seed: u64) -> RunInfo {
    let cases = env::var("BAKEOFF_CASES").map(|cases| format!("BAKEOFF_CASES={} ", quoted(&cases)));
    let unoptimised = "This build is not optimised, so its times say little about a release.";
    let notes = (!host.compiled.is_optimised && !flags.check_only).then(|| unoptimised.to_owned());
    let mut arguments = flags.to_repeat(seed);
    // A command with a guide never measures, and so has no flag for that.
    arguments.retain(|it| host.guide.is_none() || it != "--check-only");
    let command = cases.unwrap_or_default() + &host.command(&arguments);
    RunInfo {
        aligned_loops: aligns_loops(&host.compiled.rustflags),
        code: builds::code_of(&host.target, host.package.as_deref()),
        quick: flags.quick,
        notes: notes.into_iter().collect(),
        ..of_this_machine(command, host.compiled.compiler.clone(), seed)
    }
}

/// That of a run which starts now, and of whose code nothing is known.
pub fn of_this_machine(command: String, compiler: String, seed: u64) -> RunInfo {
    RunInfo {
        machine: Machine {
            cpu: sys::cpu_name().unwrap_or_else(|| "an unknown processor".to_owned()),
            cores: thread::available_parallelism().map_or(1, usize::from),
            os: env::consts::OS.to_owned(),
            arch: env::consts::ARCH.to_owned(),
        },
        compiler,
        aligned_loops: false,
        code: Code::default(),
        seed,
        command,
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        quick: false,
        notes: Vec::new(),
        against: None,
        executable: None,
    }
}

fn aligns_loops(rustflags: &str) -> bool {
    let mut values = rustflags.split("-align-loops=").skip(1);
    let bytes = |rest: &str| rest.split(' ').next()?.parse::<u32>().ok();
    values.any(|rest| bytes(rest).is_some_and(|bytes| bytes >= 64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_cache_line_counts_as_aligned() {
        assert!(aligns_loops("-C llvm-args=-align-loops=64 -C lto"));
        assert!(aligns_loops("-Cllvm-args=--align-loops=128"));
        assert!(!aligns_loops("-C llvm-args=-align-loops=16"));
        assert!(!aligns_loops("-C llvm-args=-align-all-functions=6"));
    }
}
