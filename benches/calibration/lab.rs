//! Running the harness as a user would, and keeping the score.

use std::fmt::Display;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

/// The variable that tells this executable what to be.
pub const ROLE: &str = "BAKEOFF_CALIBRATION";

/// The role of a bench target.
pub const SUBJECT: &str = "subject";

pub struct Lab {
    folder: TempDir,
    missed: usize,
}

impl Lab {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().expect("a scratch folder"),
            missed: 0,
        }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// This executable, in `role`.
    pub fn command(&self, role: &str) -> Command {
        let mut command = Command::new(env::current_exe().expect("this executable's path"));
        command.env(ROLE, role).env("BAKEOFF_CASES", "200");
        command.env("BAKEOFF_REGRESSIONS", self.folder().join("regressions"));
        command
    }

    /// A run of one problem, to which more flags can be added.
    pub fn bench(&self, problem: &str) -> Command {
        let mut command = self.command(SUBJECT);
        command.args([&format!("{problem}/"), "--bench", "--no-criterion", "--out"]);
        command.arg(self.folder());
        command
    }

    /// Runs one problem, and returns its part of `summary.json`.
    pub fn summary(&self, problem: &str, flags: &[&str]) -> Value {
        succeed(self.bench(problem).args(flags));
        json(&self.folder().join("summary.json"))["problems"][0].take()
    }

    /// Prints a figure that has a target.
    pub fn score(&mut self, what: &str, figure: impl Display, target: &str, is_met: bool) {
        self.missed += usize::from(!is_met);
        let outcome = if is_met { "met" } else { "MISSED" };
        println!("  {what}: {figure} (target: {target}; {outcome})");
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(u8::from(self.missed > 0))
    }
}

pub fn succeed(command: &mut Command) {
    let output = command.output().expect("this executable starts");
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|b| String::from_utf8_lossy(b));
    assert!(output.status.success(), "{command:?}\n{stderr}{stdout}");
}

pub fn json(path: &Path) -> Value {
    let text = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_slice(&text).expect("valid JSON")
}

/// The items of a JSON array.
pub fn items(array: &Value) -> &[Value] {
    array.as_array().expect("an array")
}

/// The rows of a problem's first point.
pub fn first_rows(problem: &Value) -> &[Value] {
    items(&problem["points"][0]["rows"])
}

/// The middle of an odd number of values.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut all = Vec::from_iter(values);
    all.sort_by(f64::total_cmp);
    all[all.len() / 2]
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Does `work` while this many threads spin.
pub fn beside_busy_loops<T>(loops: usize, work: impl FnOnce() -> T) -> T {
    /// Ends the loops even if the work panics.
    struct Release<'a>(&'a AtomicBool);
    impl Drop for Release<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }

    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        let _release = Release(&is_done);
        for _ in 0..loops {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    crate::kernels::spin(1_000);
                }
            });
        }
        work()
    })
}
