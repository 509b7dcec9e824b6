//! Counting instructions: a worker runs under callgrind, which writes a file for each call.

use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, mpsc};
use std::time::Duration;
use std::{fs, io, thread};

use protocol::wire::Assignment;
use protocol::{
    Case, CountJob, Counted, Limits, Names, Request, STACK_SLACK, Stop, Verdict, catch, go_on,
};
use sys::files;
use tempfile::TempDir;

use super::Worker;
use super::hot::Functions;
use super::process::Process;

const UNKNOWN_INSTRUCTION: &str =
    "met an instruction that valgrind does not know, such as one of AVX-512 (see `target-cpu`)";

/// Points up to this size share a process.
const LARGEST_SHARING: usize = 4_096;

/// Whether instructions can be counted on this machine.
pub fn has_valgrind() -> bool {
    Command::new("valgrind").arg("--version").output().is_ok()
}

/// The same `command` under callgrind, with more `flags`. Its files in `folder` are named `calls`.
pub fn under_callgrind<'a>(
    command: &Command,
    folder: &Path,
    flags: impl IntoIterator<Item = &'a str>,
) -> Command {
    // Valgrind expands `%` in the name of its file.
    let escaped = folder.display().to_string().replace('%', "%%");
    let mut valgrind = Command::new("valgrind");
    valgrind
        // The user's own `.valgrindrc` is meant for other tools.
        .args([
            "--command-line-only=yes",
            "--quiet",
            "--tool=callgrind",
            "--vgdb=no",
        ])
        .args(["--compress-strings=no", "--compress-pos=no"])
        .args(flags)
        .arg(format!("--callgrind-out-file={escaped}/calls"))
        .arg(command.get_program())
        .args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => valgrind.env(name, value),
            None => valgrind.env_remove(name),
        };
    }
    valgrind.current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    sys::forbid_valgrind_core_files(&mut valgrind);
    valgrind
}

/// A count needs no quiet machine.
pub(super) fn count_on_all_cores(
    worker: &Worker,
    jobs: &[CountJob],
    is_done: &mut dyn FnMut(usize),
) -> Vec<Vec<Counted>> {
    let (command, assignment, problem) = (worker.command(), &worker.assignment, &worker.problem);
    let (names, limits) = (Names::of(problem), problem.limits);
    let labels = Vec::from_iter(
        problem
            .contenders
            .iter()
            .map(|it| it.name.clone() + &assignment.suffix),
    );
    let run = |job: &CountJob, running: &mut Option<Callgrind>| {
        let count = |&contender: &usize| {
            go_on()?;
            let command = command
                .as_ref()
                .map_err(|error| Stop::Unavailable(error.to_string()))?;
            let mut callgrind = running
                .take()
                .map_or_else(|| Callgrind::start(command, assignment, &names, limits), Ok)?;
            // After an error it is dropped, and the next contender gets another.
            let count = callgrind.count(&job.cases, contender, &labels[contender])?;
            *running = Some(callgrind);
            Ok(count)
        };
        Vec::from_iter(job.contenders.iter().map(count))
    };
    let places = Vec::from_iter(jobs.iter().map(|it| (it.cases[0].shape, it.cases[0].size)));
    let (order, (sender, results)) = (Mutex::new(by_process(&places)), mpsc::channel());
    let mut all = Vec::from_iter(jobs.iter().map(|_| Vec::new()));
    thread::scope(|scope| {
        for sender in vec![sender; thread::available_parallelism().map_or(1, usize::from)] {
            let (next, run) = (|| order.lock().ok()?.pop(), &run);
            scope.spawn(move || {
                while let Some(group) = next() {
                    let mut running = None;
                    for job in group {
                        sender.send((job, run(&jobs[job], &mut running))).ok()?;
                    }
                }
                Some(())
            });
        }
        for (job, counts) in results {
            all[job] = counts;
            is_done(job);
        }
    });
    all
}

/// Groups the points with these shapes and sizes into processes, the largest last.
///
/// Valgrind takes longer to start than to count a small point, so those of a shape share a process.
/// A count depends a little on the heap that earlier calls left, so no group depends on the number
/// of cores, or on a larger point.
fn by_process(places: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let key = |(shape, size): (usize, usize)| (size.max(LARGEST_SHARING), shape);
    let mut order = Vec::from_iter(0..places.len());
    order.sort_by_key(|&it| (key(places[it]), places[it].1));
    let groups = order.chunk_by(|&a, &b| key(places[a]) == key(places[b]));
    groups.map(Vec::from).collect()
}

/// A worker under callgrind.
struct Callgrind {
    /// It comes first, because it writes one more file as it ends.
    process: Process,
    /// Where callgrind writes.
    folder: TempDir,
    /// How many of its files have been read.
    files_read: usize,
    /// The inputs that the worker holds.
    loaded: Vec<Case>,
}

impl Callgrind {
    /// `worker` is the command that starts one without callgrind.
    pub fn start(
        worker: &Command,
        assignment: &Assignment,
        names: &Names,
        limits: Limits,
    ) -> Result<Self, Stop> {
        let folder = files::temporary().tempdir()?;
        let own = [
            "--zero-before=bakeoff_counted",
            "--dump-after=bakeoff_counted",
        ]
        .into_iter();
        let valgrind = under_callgrind(
            worker,
            folder.path(),
            own.chain(sys::CAN_ASK_CALLGRIND.then_some("--instr-atstart=no")),
        );
        let assignment = Assignment {
            stack_bytes: assignment.stack_bytes.saturating_add(STACK_SLACK),
            ..assignment.clone()
        };
        let starting = Process::start(valgrind, &assignment, names, limits)?;
        Ok(Self {
            process: starting.finish()?.0,
            folder,
            files_read: 0,
            loaded: Vec::new(),
        })
    }

    pub fn count(&mut self, cases: &[Case], contender: usize, name: &str) -> Counted {
        let is_new = std::mem::replace(&mut self.loaded, cases.to_vec()) != cases;
        let new = if is_new { cases.to_vec() } else { Vec::new() };
        let request =
            Request::counted_calls(new.into(), contender, cases[0].size > LARGEST_SHARING);

        let limits = Limits::only_time(Duration::from_secs(300));
        match catch(self.process.ask(&request, limits, false))? {
            Ok(true) => {}
            Ok(false) => return Ok(None),
            Err(mut failure) => {
                if failure.detail.contains("SIGILL") {
                    failure.detail = UNKNOWN_INSTRUCTION.to_owned();
                    failure.verdict = Verdict::Skipped;
                } else if failure.verdict.ran_out() {
                    failure.verdict = Verdict::Skipped;
                }
                return Err(failure.into());
            }
        }
        // The last of several is only for warming up.
        let cases = &cases[..(cases.len() - 1).max(1)];
        let (own_file, own_share) = self.next_file()?;
        let (mut functions, mut total) = (Functions::default(), 0);
        functions.add(&own_file, -(cases.len() as i64), name);
        for _ in cases {
            let (file, count) = self.next_file()?;
            functions.add(&file, 1, name);
            total += count.saturating_sub(own_share);
        }
        let mean = (total as f64 / cases.len() as f64).round() as u64;
        Ok((mean > 0).then(|| (mean, functions.hottest())))
    }

    /// Its text, and its total.
    fn next_file(&mut self) -> io::Result<(String, u64)> {
        self.files_read += 1;
        let file = fs::read(
            self.folder
                .path()
                .join(format!("calls.{}", self.files_read)),
        );
        let file = String::from_utf8_lossy(&file.unwrap_or_default()).into_owned();
        let cause = "callgrind found no symbols; set `strip = false` in [profile.bench]";
        let count = total(&file).ok_or_else(|| io::Error::other(cause))?;
        Ok((file, count))
    }
}

/// The instructions of all functions in one of callgrind's files.
fn total(file: &str) -> Option<u64> {
    let events = file.lines().find_map(|line| line.strip_prefix("totals:"))?;
    events.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_small_points_of_a_shape_share_a_process_from_the_smallest_on() {
        let places = [(0, 65_536), (0, 4_096), (1, 16), (0, 16), (0, 5_000)];
        let groups = [vec![3, 1], vec![2], vec![4], vec![0]];
        assert_eq!(super::by_process(&places), groups);
    }

    #[test]
    fn the_total_is_read_from_its_own_line() {
        let file = "events: Ir\nsummary: 12\n\nfn=(1) totals: 7\n0 12\n\ntotals: 12\n";
        assert_eq!(super::total(file), Some(12));
        assert_eq!(super::total("events: Ir\n"), None);
    }
}
