//! Divan's benchmarks. It has flags for all that a turn needs, and prints only a tree with a table beside it.

use std::io::{self, Seek};
use std::process::Command;
use std::time::{Duration, Instant};

use protocol::Build;

use super::channel::{self, LONGEST_PROFILE, Process};
use super::{LONGEST_TURN, Timer, Turn};

/// A turn is the median of so many samples, of which the first is cold.
const SAMPLES: &str = "--sample-count=5";

pub struct Divan<'a> {
    build: &'a Build,
    round: usize,
}

fn stdout_of(command: Command, limit: Duration) -> Result<String, String> {
    let failed = |error: io::Error| error.to_string();
    let mut file = tempfile::tempfile().map_err(failed)?;
    let mut process = Process::start(command, file.try_clone().map_err(failed)?.into())?;
    while process.hear(limit)?.is_some() {}
    file.rewind()
        .and_then(|()| io::read_to_string(file))
        .map_err(failed)
}

/// The path of each leaf of a tree. A number of threads is no part of a name.
fn leaves(tree: &str) -> Vec<String> {
    let (mut path, mut all) = (Vec::new(), Vec::<String>::new());
    for line in tree.lines().filter(|it| !it.trim().is_empty()) {
        let (depth, name) = match line.split_once("─ ") {
            Some((indent, name)) => (indent.chars().count().div_ceil(3), name.trim_end()),
            None if path.is_empty() => (0, line.trim_end()),
            None => continue,
        };
        if !name.starts_with("t=") {
            // What came before is no leaf if this lies within it.
            all.truncate(
                all.len()
                    - usize::from(depth == path.len() && all.last() == Some(&path.join("::"))),
            );
            path.truncate(depth);
            path.push(name);
            all.extend((!name.ends_with("(ignored)") && depth > 0).then(|| path.join("::")));
        }
    }
    all
}

/// The sum of a table's medians, which are several if the benchmark is run with several numbers of threads.
fn nanoseconds(table: &str) -> Option<f64> {
    let median = |line: &str| {
        let cells = Vec::from_iter(line.rsplit('│').map(str::trim));
        let (number, unit) = cells[0]
            .parse::<u64>()
            .ok()
            .and(cells.get(3))?
            .split_once(' ')?;
        let units = [
            ("ps", 1e-3),
            ("ns", 1.0),
            ("µs", 1e3),
            ("ms", 1e6),
            ("s", 1e9),
            ("m", 6e10),
        ];
        Some(number.parse::<f64>().ok()? * units.iter().find(|it| it.0 == unit)?.1)
    };
    table.lines().filter_map(median).reduce(|a, b| a + b)
}

impl<'a> Divan<'a> {
    pub fn new(build: &'a Build) -> Self {
        Self { build, round: 0 }
    }

    fn command(&self, round: Option<usize>, arguments: &[&str]) -> Command {
        let mut command = channel::command(self.build, round);
        command.arg("--color=never").args(arguments);
        command
    }

    fn timed(&self, round: Option<usize>, name: &str, iterations: u64, samples: &str) -> Command {
        let size = format!("--sample-size={iterations}");
        self.command(
            round,
            &[
                "--bench",
                samples,
                &size,
                "--min-time=0",
                "--max-time=1",
                "--exact",
                "--",
                name,
            ],
        )
    }

    /// Those that it has, and how it has failed if it cannot tell. Only running a function shows its arguments.
    pub fn names(&self) -> (Vec<String>, Option<String>) {
        let with_arguments = |name: String| {
            let pattern =
                String::from_iter(name.chars().map(|it| format!("\\x{{{:x}}}", u32::from(it))));
            let tree = stdout_of(
                self.command(None, &["--test", &format!("^{pattern}(::|$)")]),
                LONGEST_TURN,
            );
            tree.map_or(vec![name], |it| leaves(&it))
        };
        match stdout_of(self.command(None, &["--list"]), LONGEST_TURN) {
            Ok(tree) => (
                leaves(&tree).into_iter().flat_map(with_arguments).collect(),
                None,
            ),
            Err(failure) => (Vec::new(), Some(failure)),
        }
    }
}

impl Timer for Divan<'_> {
    fn begin(&mut self, round: usize) {
        self.round = round;
    }

    fn turn(
        &mut self,
        name: &str,
        iterations: u64,
        core: Option<usize>,
        limit: Duration,
    ) -> Result<Turn, String> {
        let start = Instant::now();
        let mut command = self.timed(Some(self.round), name, iterations, SAMPLES);
        command.envs(core.map(|it| (builds::patches::CORE_VARIABLE, it.to_string())));
        let table = stdout_of(command, limit)?;
        let ns = nanoseconds(&table)
            .ok_or("it crashes or hangs for one of its arguments, or measures nothing")?;
        Ok(Turn {
            ns: ns * iterations as f64,
            wall: start.elapsed(),
            has_waited: false,
        })
    }

    fn is_always_new(&self) -> bool {
        true
    }

    fn profile(&self, name: &str, iterations: u64) -> Option<String> {
        let folder = sys::files::temporary().tempdir().ok()?;
        let valgrind = remote::under_callgrind(
            &self.timed(None, name, iterations, "--sample-count=1"),
            folder.path(),
            [],
        );
        stdout_of(valgrind, LONGEST_PROFILE).ok()?;
        std::fs::read(folder.path().join("calls"))
            .ok()
            .map(|it| String::from_utf8_lossy(&it).into())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tree_gives_its_leaves_and_a_table_its_medians() {
        let tree = "sums\n├─ plain\n├─ off    (ignored)\n├─ sized\n│  ├─ 1\n│  ╰─ 10\n╰─ shared\n   ├─ t=1\n   ╰─ t=2\n\n";
        assert_eq!(
            super::leaves(tree),
            [
                "sums::plain",
                "sums::sized::1",
                "sums::sized::10",
                "sums::shared"
            ]
        );
        let table = "sums   fastest │ slowest │ median │ mean │ samples │ iters\n╰─ shared  │ │ │ │ │\n   ├─ t=1  1 ns │ 9 µs │ 1.5 µs │ 2 µs │ 5 │ 50\n   │  2 GB/s │ 1 GB/s │ 1 GB/s │ 1 GB/s │ │\n   ╰─ t=2  1 ns │ 9 µs │ 20 ns │ 2 µs │ 5 │ 50\n";
        assert_eq!(super::nanoseconds(table), Some(1_520.0));
    }
}
