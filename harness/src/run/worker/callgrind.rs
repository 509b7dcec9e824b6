//! Counting instructions: a worker runs under callgrind, which writes a file for each call.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use super::hot::Functions;
use super::process::Process;
use super::requests::Request;
use super::wire::Assignment;
use crate::problem::{AnyProblem, Case, Limits};
use crate::results::Verdict;
use crate::run::timing::STACK_SLACK;
use crate::run::{Counted, Stop, catch};
use crate::{files, sys};

const UNKNOWN_INSTRUCTION: &str =
    "met an instruction that valgrind does not know, such as one of AVX-512 (see `target-cpu`)";

/// Whether instructions can be counted on this machine.
pub(crate) fn has_valgrind() -> bool {
    Command::new("valgrind").arg("--version").output().is_ok()
}

/// A worker under callgrind.
pub(super) struct Callgrind {
    process: Option<Process>,
    /// Where callgrind writes.
    folder: PathBuf,
    /// How many of its files have been read.
    files_read: usize,
}

impl Callgrind {
    /// `worker` is the command that starts one without callgrind.
    pub fn start(
        worker: &Command,
        assignment: &Assignment,
        problem: &AnyProblem,
    ) -> Result<Self, Stop> {
        let mut callgrind = Self {
            process: None,
            folder: files::unused_path(&env::temp_dir()),
            files_read: 0,
        };
        fs::create_dir(&callgrind.folder)?;
        // Valgrind expands `%` in the name of its file.
        let folder = callgrind.folder.display().to_string().replace('%', "%%");
        let mut valgrind = Command::new("valgrind");
        valgrind
            // The user's own `.valgrindrc` is meant for other tools.
            .args(["--command-line-only=yes", "--quiet", "--tool=callgrind"])
            .args(["--vgdb=no", "--zero-before=bakeoff_counted"])
            .args(["--compress-strings=no", "--compress-pos=no"])
            .arg("--dump-after=bakeoff_counted")
            .arg(format!("--callgrind-out-file={folder}/calls"))
            .arg(worker.get_program())
            .args(worker.get_args());
        sys::forbid_valgrind_core_files(&mut valgrind);
        let assignment = Assignment {
            stack_bytes: assignment.stack_bytes.saturating_add(STACK_SLACK),
            ..assignment.clone()
        };
        callgrind.process = Some(Process::start(valgrind, &assignment, problem)?.0);
        Ok(callgrind)
    }

    /// See [`crate::run::Runner::instructions`].
    pub fn count(
        &mut self,
        cases: &[Case],
        contender: usize,
        name: &str,
    ) -> Result<Option<Counted>, Stop> {
        let request = Request::counted_calls(cases.to_vec(), contender);
        let process = self.process.as_mut().expect("it has started");
        let limits = Limits::only_time(Duration::from_secs(300));
        match catch(process.ask(&request, limits, false))? {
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
        let file = fs::read(self.folder.join(format!("calls.{}", self.files_read)));
        let file = String::from_utf8_lossy(&file.unwrap_or_default()).into_owned();
        let cause = "callgrind found no symbols; set `strip = false` in [profile.bench]";
        let count = total(&file).ok_or_else(|| io::Error::other(cause))?;
        Ok((file, count))
    }
}

impl Drop for Callgrind {
    fn drop(&mut self) {
        // First, because it writes one more file as it ends.
        self.process = None;
        let _ = fs::remove_dir_all(&self.folder);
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
    fn the_total_is_read_from_its_own_line() {
        let file = "events: Ir\nsummary: 12\n\nfn=(1) totals: 7\n0 12\n\ntotals: 12\n";
        assert_eq!(super::total(file), Some(12));
        assert_eq!(super::total("events: Ir\n"), None);
    }
}
