//! Running `bakeoff stress` in a folder of its own.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub struct Folder(TempDir);

/// All that a run printed: stderr, and then stdout.
pub struct Printed(pub String);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::with_prefix("문제 풀이 ").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn script(&self, name: &str, body: &str) -> &Self {
        // Through another process: one that a second test starts meanwhile would hold it open for writing.
        self.file("script", format!("#!/bin/sh\n{body}\n"));
        assert!(
            Command::new("cp")
                .args([self.path("script"), self.path(name)])
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bakeoff"));
        command.arg("stress").args(shlex::split(arguments).unwrap());
        command
            .current_dir(self.0.path())
            .env("BAKEOFF_CACHE", self.path("cache"));
        command
    }

    #[track_caller]
    pub fn stress(&self, arguments: &str, code: i32) -> Printed {
        let output = self.command(arguments).output().unwrap();
        let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{printed}");
        Printed(printed)
    }

    /// Runs the command that a failure gave.
    #[track_caller]
    pub fn replay(&self, failure: &Printed, code: i32) -> Printed {
        self.stress(failure.after("replay: bakeoff stress "), code)
    }
}

impl Printed {
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.0.contains(text), "no {text:?} in:\n{}", self.0);
        self
    }

    /// The rest of the line that starts so.
    #[track_caller]
    pub fn after(&self, start: &str) -> &str {
        let rest = self.0.lines().find_map(|line| line.strip_prefix(start));
        rest.unwrap_or_else(|| panic!("no {start:?} in:\n{}", self.0))
    }
}
