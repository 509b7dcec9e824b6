//! The most memory that a program has resident.
//!
//! The system starts a child's figure at its parent's, and a worker is larger than many a program.
//! So this executable is started once more, to do nothing but start the program.

use std::ffi::OsString;
use std::process::Command;
use std::{env, fs, io};

use protocol::command_for;
use sys::files;
use tempfile::TempPath;

/// It holds the program's words, and the file for the figure.
const VARIABLE: &str = "BAKEOFF_LAUNCH";

/// Where a launcher leaves its figure.
pub(super) struct PeakFile(TempPath);

impl PeakFile {
    /// It comes with the command that runs `words` through a launcher.
    pub fn new(words: &[OsString]) -> io::Result<(Self, Command)> {
        let path = files::temporary().tempfile()?.into_temp_path();
        let mut command = command_for(&sys::executable()?);
        command.args(env::args_os().skip(1));
        command.env(VARIABLE, serde_json::to_string(&(words, path.as_os_str()))?);
        Ok((Self(path), command))
    }

    pub fn read(&self) -> Option<usize> {
        fs::read_to_string(&self.0).ok()?.parse().ok()
    }
}

/// If this process was started as a launcher, runs its program and ends as that does.
pub(in crate::run) fn launch_if_asked() {
    let Ok(request) = env::var(VARIABLE) else {
        return;
    };
    let launch = || {
        let (words, path): (Vec<OsString>, OsString) = serde_json::from_str(&request)?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).env_remove(VARIABLE);
        let (status, peak) = sys::run_for_peak(command)?;
        peak.map(|bytes| fs::write(path, bytes.to_string()))
            .transpose()?;
        io::Result::Ok(status)
    };
    match launch() {
        Ok(status) => sys::exit_like(status),
        Err(error) => eprintln!("its memory could not be measured: {error}"),
    }
    std::process::exit(1)
}
