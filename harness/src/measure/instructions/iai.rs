//! The worker that runs iai-callgrind. It is one so that valgrind ends when the run does.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs, io};

use iai_callgrind::{Bench, BinaryBenchmark, BinaryBenchmarkConfig, Command, EntryPoint};
use serde_json::Value;

use super::counted::{COUNTED_FUNCTION, FLAG, Job};
use crate::problem::AnyProblem;
use crate::worker::{Assignment, Beacon, Service};

/// The runner has to be of the library's version, which Cargo.toml pins.
pub(super) const VERSION: &str = "0.16.1";

pub(super) const RUNNER: &str = match option_env!("IAI_CALLGRIND_RUNNER") {
    Some(path) => path,
    None => "iai-callgrind-runner",
};

pub(super) const NO_WORKER: &str = "callgrind needs a worker";

/// The runner's folder, inside the job's.
const HOME: &str = "iai";
const SUMMARY_FILE: &str = "summary.json";

thread_local! {
    /// The macros below leave no other way in.
    static BENCHMARK: Cell<Option<BinaryBenchmark>> = const { Cell::new(None) };
}

iai_callgrind::binary_benchmark_group!(
    name = point;
    benchmarks = |group: &mut BinaryBenchmarkGroup| {
        group.binary_benchmarks(BENCHMARK.take());
    }
);

iai_callgrind::main!(binary_benchmark_groups = point);

/// The worker's arguments, which iai-callgrind passes on to its runner.
pub(super) fn arguments(scratch: &Path) -> Vec<String> {
    let home = format!("--home={}", scratch.join(HOME).display());
    vec![home, "--save-summary=json".to_owned()]
}

pub(crate) struct Callgrind;

impl Service for Callgrind {
    const NAME: &'static str = "callgrind";
    type Request = Job;
    /// The instructions of each dump, in order.
    type Reply = Result<Vec<u64>, String>;

    fn new(_: Rc<AnyProblem>) -> Self {
        Self
    }

    fn handle(&mut self, job: Job, _: &Beacon) -> Self::Reply {
        // iai-callgrind reads this process's arguments, and ends it if the runner fails.
        if Assignment::of_this_process().is_none() {
            return Err(NO_WORKER.to_owned());
        }
        run(&job).map_err(|error| error.to_string())
    }
}

fn run(job: &Job) -> io::Result<Vec<u64>> {
    job.save()?;
    BENCHMARK.set(Some(benchmark(job)?));
    fs::write(job.scratch.join("Cargo.toml"), manifest())?;
    env::set_current_dir(&job.scratch)?;
    main();
    let summary = find_summary(job.scratch.join(HOME));
    let summary = summary.ok_or_else(|| io::Error::other("iai-callgrind wrote no summary"))?;
    dumps(&serde_json::from_slice(&fs::read(summary)?)?)
        .ok_or_else(|| io::Error::other("iai-callgrind's summary has no instruction counts"))
}

fn benchmark(job: &Job) -> io::Result<BinaryBenchmark> {
    // An entry point would count the calling thread alone, and sum all the calls.
    let mut callgrind = iai_callgrind::Callgrind::with_args([
        format!("--zero-before={COUNTED_FUNCTION}"),
        format!("--dump-after={COUNTED_FUNCTION}"),
    ]);
    callgrind.entry_point(EntryPoint::None).args([
        "--separate-threads=no",
        "--trace-children=no",
        "--cache-sim=no",
        "--dump-line=no",
    ]);
    let mut config = BinaryBenchmarkConfig::default();
    config.env_clear(false).tool(callgrind);

    let mut command = Command::new(env::current_exe()?);
    command.arg(FLAG).arg(&job.scratch);
    command.current_dir(env::current_dir()?);
    let mut benchmark = BinaryBenchmark::new("calls");
    benchmark.config(config);
    benchmark.bench(Bench::new("all").command(command));
    Ok(benchmark)
}

/// The runner insists on finding the file that calls `main!` among the bench targets of the
/// package in its working folder. This is such a package.
fn manifest() -> String {
    let (package, path) = (env!("CARGO_PKG_NAME"), Value::from(file!()));
    format!(
        "workspace = {{}}\n\
         package = {{ name = \"{package}\", version = \"0.0.0\", edition = \"2021\" }}\n\
         bench = [{{ name = \"counted\", path = {path} }}]\n"
    )
}

fn find_summary(path: PathBuf) -> Option<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries
            .flatten()
            .find_map(|entry| find_summary(entry.path())),
        Err(_) => path.ends_with(SUMMARY_FILE).then_some(path),
    }
}

fn dumps(summary: &Value) -> Option<Vec<u64>> {
    let parts = summary.pointer("/profiles/0/summaries/parts")?.as_array()?;
    let numbered = |part: &Value| {
        let count = part.pointer("/metrics_summary/Callgrind/Ir/metrics/Left/Int")?;
        let number = part.pointer("/details/Left/part")?;
        Some((number.as_u64()?, count.as_u64()?))
    };
    let mut dumps: Vec<_> = parts.iter().map(numbered).collect::<Option<_>>()?;
    dumps.sort_unstable();
    Some(dumps.into_iter().map(|(_, count)| count).collect())
}
