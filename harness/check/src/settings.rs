//! What a check is asked to do, and where it keeps its failures.

use std::env::{self, VarError};
use std::path::PathBuf;
use std::time::Duration;

use protocol::Description;
use sys::workspace;

/// About how many cases a problem gets, over all of its shapes.
pub const DEFAULT_CASES: u64 = 20_000;

const DEFAULT_SEED: u64 = 1;

/// The most that `BAKEOFF_CASES` may ask for. A band's cases are listed before they are run.
const MOST_CASES: u64 = 100_000_000;

/// What a check is asked to do.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The seed of every random case.
    pub seed: u64,
    /// About how many cases to run, if not [`DEFAULT_CASES`].
    pub cases: Option<u64>,
    /// Whether every case of each listed shape is tried too.
    pub tries_all: bool,
    /// Whether cases run under the strict allocator, if that is installed.
    pub is_strict: bool,
    /// Whether a panic is shown with its backtrace.
    pub backtraces: bool,
    /// How many failures of different kinds are looked for in one contender.
    pub most_failures: usize,
    /// How long one round of shrinking a failure may take. Programs get twice that.
    pub shrink_time: Duration,
    /// After this long, a shape gets no larger size than it has had above those that are searched.
    pub time_for_large_sizes: Duration,
    /// The command that runs this check again.
    pub replay_command: String,
    /// The indices of the shapes to check, if not all.
    pub shapes: Option<Vec<usize>>,
    /// The indices of the contenders to check, if not all.
    pub contenders: Option<Vec<usize>>,
    /// A case to try first: a token from a failure's report, or the path of a file.
    pub replay: Option<String>,
    /// The folder of saved failures. Without one, nothing is saved or replayed.
    pub regressions: Option<PathBuf>,
    /// Whether a new failure is added to that folder.
    pub saves: bool,
    /// The folders in which cargo-fuzz leaves crashing inputs.
    pub artifacts: Vec<PathBuf>,
    /// Whether the contenders run in this process, without a worker.
    pub in_process: bool,
    /// Whether timing follows, for which a contender needs no rival.
    pub will_measure: bool,
}

impl Settings {
    /// The defaults, with no files read or written.
    pub fn new(replay_command: impl Into<String>) -> Self {
        Self {
            seed: DEFAULT_SEED,
            cases: None,
            tries_all: false,
            is_strict: true,
            backtraces: false,
            most_failures: 5,
            shrink_time: Duration::from_secs(10),
            time_for_large_sizes: Duration::MAX,
            replay_command: replay_command.into(),
            shapes: None,
            contenders: None,
            replay: None,
            regressions: None,
            saves: true,
            artifacts: Vec::new(),
            in_process: false,
            will_measure: false,
        }
    }

    /// The settings that the environment asks for.
    ///
    /// # Errors
    ///
    /// A sentence that names the variable whose value is no good.
    pub fn from_env(replay_command: impl Into<String>) -> Result<Self, String> {
        let tries_all = text("BAKEOFF_CASES")?.is_some_and(|it| it.eq_ignore_ascii_case("all"));
        let cases = match tries_all {
            true => None,
            false => number("BAKEOFF_CASES").map_err(|message| message + ", nor `all`")?,
        };
        if let Some(cases) = cases.filter(|cases| !(1..=MOST_CASES).contains(cases)) {
            return Err(format!(
                "BAKEOFF_CASES is {cases}; it has to be from 1 to {MOST_CASES}, or `all`"
            ));
        }
        let regressions = env::var_os("BAKEOFF_REGRESSIONS").filter(|folder| !folder.is_empty());
        let mut artifacts = [workspace::root(), workspace::package_root()]
            .map(|root| root.join("fuzz").join("artifacts"))
            .to_vec();
        artifacts.dedup();
        Ok(Self {
            seed: number("BAKEOFF_SEED")?.unwrap_or(DEFAULT_SEED),
            cases,
            tries_all,
            backtraces: env::var_os("RUST_BACKTRACE").is_some_and(|it| it != "0"),
            replay: text("BAKEOFF_REPLAY")?,
            regressions: Some(regressions.map_or_else(
                || workspace::root().join(workspace::REGRESSIONS),
                PathBuf::from,
            )),
            artifacts,
            in_process: in_process()?,
            ..Self::new(replay_command)
        })
    }

    pub fn shapes_of(&self, problem: &Description) -> Vec<usize> {
        (self.shapes.clone()).unwrap_or_else(|| (0..problem.shapes.len()).collect())
    }

    /// How long one contender's calls may take over one band of sizes, before it sits out the rest.
    pub(super) fn time_for_a_band(&self) -> Duration {
        Duration::from_secs(self.cases.unwrap_or(DEFAULT_CASES).div_ceil(DEFAULT_CASES))
    }
}

fn in_process() -> Result<bool, String> {
    const NAME: &str = "BAKEOFF_IN_PROCESS";
    match &*text(NAME)?.unwrap_or_default().to_lowercase() {
        "" | "0" | "false" => Ok(false),
        "1" | "true" => Ok(true),
        other => Err(format!("{NAME} is {other:?}; it has to be 0 or 1")),
    }
}

/// A variable's value, unless it is unset or blank.
fn text(name: &str) -> Result<Option<String>, String> {
    match env::var(name) {
        Ok(value) => Ok(Some(value.trim().to_owned()).filter(|value| !value.is_empty())),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(value)) => Err(format!("{name} is {value:?}, which is not text")),
    }
}

fn number(name: &str) -> Result<Option<u64>, String> {
    let parse = |text: String| {
        let digits = text.replace('_', "");
        let number = digits
            .strip_prefix("0x")
            .map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16));
        let most = u64::MAX;
        number.map_err(|_| {
            format!("{name} is {text:?}, which is not a whole number from 0 to {most}")
        })
    };
    text(name)?.map(parse).transpose()
}
