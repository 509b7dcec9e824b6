//! The command that starts this executable again, or another build of it.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::wire::{ASSIGNMENT, STRICT_VARIABLE};

/// Its words go in front, as those of Cargo's `runner` do. What an emulator such as qemu-user
/// starts is not emulated, so it has to be named again.
const RUNNER: &str = "BAKEOFF_RUNNER";

pub fn command_for(executable: &Path) -> Command {
    let runner = env::var(RUNNER).unwrap_or_default();
    let mut words = runner.split_whitespace();
    let Some(program) = words.next() else {
        return Command::new(executable);
    };
    let mut command = Command::new(program);
    command.args(words).arg(executable);
    command
}

/// Keeps a program that a worker starts, and that may use bakeoff itself, from taking itself for one.
pub fn hide_role(program: &mut Command) {
    program
        .env_remove(ASSIGNMENT)
        .env_remove(&*STRICT_VARIABLE.to_string_lossy());
    program.env_remove("CRITERION_HOME");
}
