//! The command that starts this executable again, or another build of it.

use std::env;
use std::path::Path;
use std::process::Command;

/// Its words go in front, as those of Cargo's `runner` do. What an emulator such as qemu-user
/// starts is not emulated, so it has to be named again.
const RUNNER: &str = "BAKEOFF_RUNNER";

pub(in crate::run) fn command_for(executable: &Path) -> Command {
    let runner = env::var(RUNNER).unwrap_or_default();
    let mut words = runner.split_whitespace();
    let Some(program) = words.next() else {
        return Command::new(executable);
    };
    let mut command = Command::new(program);
    command.args(words).arg(executable);
    command
}
