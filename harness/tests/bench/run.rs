//! Running the bench target in a scratch folder.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

use libtest_mimic::Trial;
use serde_json::Value;
use tempfile::TempDir;

/// The variable that makes this executable the bench target.
pub const SUBJECT: &str = "BAKEOFF_TEST_SUBJECT";

/// Flags for a run that is only timed, and briefly.
pub const BRIEF: &str = "--quick --no-criterion --no-instructions";

pub type Test = (&'static str, fn());

/// Lists test functions with their names.
macro_rules! named {
    ($($test:ident),+ $(,)?) => {
        vec![$((concat!(module_path!(), "::", stringify!($test)), $test as fn())),+]
    };
}
pub(crate) use named;

pub fn trial((path, test): Test) -> Trial {
    let name = path.split_once("::").map_or(path, |(_, name)| name);
    Trial::test(name, move || {
        test();
        Ok(())
    })
}

pub struct Scratch(TempDir);

/// A run that has ended.
pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The target as `cargo test` starts it.
    pub fn command(&self, arguments: &str) -> Command {
        let runner = env::var("BAKEOFF_RUNNER").unwrap_or_default();
        let mut words =
            (runner.split_whitespace().map(PathBuf::from)).chain([env::current_exe().unwrap()]);
        let mut command = self.command_of(words.next().unwrap());
        command.args(words).args(arguments.split_whitespace());
        command
    }

    /// Any program, in the target's folder and environment.
    pub fn command_of(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env(SUBJECT, "");
        command
            .env_remove("BAKEOFF_SEED")
            .env_remove("BAKEOFF_REPLAY")
            .env("BAKEOFF_CASES", "40");
        command.env("BAKEOFF_OUT", "out");
        command.env("BAKEOFF_REGRESSIONS", self.path("regressions"));
        command
    }

    /// The target as `cargo bench` starts it.
    pub fn bench(&self, arguments: &str) -> Ended {
        ended(&mut self.command(&format!("{arguments} --bench")))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// The first problem of the last run's summary.
    pub fn problem(&self) -> Value {
        self.json("out/summary.json")["problems"][0].take()
    }

    /// Each file in the report's folder, with its text.
    pub fn report(&self) -> BTreeMap<PathBuf, String> {
        let paths = fs::read_dir(self.path("out")).unwrap();
        let paths = paths.map(|entry| entry.unwrap().path());
        (paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))).collect()
    }

    pub fn is_empty(&self) -> bool {
        fs::read_dir(self.0.path()).unwrap().next().is_none()
    }
}

pub fn ended(command: &mut Command) -> Ended {
    command.output().unwrap().into()
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ended {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stderr, self.stdout);
        self
    }

    /// Asserts that it printed `text`, on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let all = format!("{}{}", self.stderr, self.stdout);
        assert!(all.contains(text), "no {text:?} in:\n{all}");
        self
    }
}

/// The item of a JSON array in which `key` is `value`.
#[track_caller]
pub fn find<'a>(array: &'a Value, key: &str, value: &str) -> &'a Value {
    let mut items = array.as_array().unwrap().iter();
    (items.find(|item| item[key] == value)).unwrap_or_else(|| panic!("no {value} in {array}"))
}

/// A contender's row at the point with this index.
#[track_caller]
pub fn row<'a>(problem: &'a Value, point: usize, contender: &str) -> &'a Value {
    find(&problem["points"][point]["rows"], "contender", contender)
}

/// One key of a contender's row at every point.
#[track_caller]
pub fn column(problem: &Value, contender: &str, key: &str) -> Value {
    let points = 0..problem["points"].as_array().unwrap().len();
    (points.map(|point| row(problem, point, contender)[key].clone())).collect()
}
