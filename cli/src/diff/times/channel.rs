//! A process that names each of its benchmarks in turn, and runs it for as many iterations as it is told.
//! Criterion's benchmarks and the generated calls are both timed in that way.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use protocol::Build;

use super::{LONGEST_TURN, Timer, Turn};

/// Under callgrind a benchmark may take so long.
pub const LONGEST_PROFILE: Duration = Duration::from_secs(60);

/// It ends with all that it has started when it is dropped.
pub struct Process {
    child: sys::Group,
    channel: BufReader<sys::Channel>,
    stderr: File,
}

/// The executable of a round, with the folder and the variables of its build.
pub fn command(build: &Build, round: Option<usize>) -> Command {
    let layout = round.and_then(|it| build.layouts.get(it % build.layouts.len().max(1)));
    let mut command = Command::new(layout.unwrap_or(&build.executable));
    build
        .surroundings
        .iter()
        .for_each(|it| it.give_to(&mut command));
    command
}

impl Process {
    pub fn start(mut command: Command, stdout: Stdio) -> Result<Self, String> {
        let start = || {
            // A sandbox may leave no other place to write in.
            let is_temporary = |it: &(&std::ffi::OsStr, _)| it.0 == "TMPDIR";
            let stderr = tempfile::tempfile_in(
                command
                    .get_envs()
                    .find(is_temporary)
                    .and_then(|it| it.1)
                    .map_or_else(std::env::temp_dir, Into::into),
            )?;
            command.stdout(stdout).stderr(stderr.try_clone()?);
            let (child, channel) = sys::spawn(command, Duration::from_millis(100))?;
            Ok(Self {
                child,
                channel: BufReader::new(channel),
                stderr,
            })
        };
        start().map_err(|error: io::Error| format!("it cannot be started: {error}"))
    }

    /// Its next line. There is none once it has ended well.
    pub fn hear(&mut self, limit: Duration) -> Result<Option<String>, String> {
        let (deadline, mut line) = (Instant::now() + limit, Vec::new());
        loop {
            match self.channel.read_until(b'\n', &mut line) {
                Ok(_) if line.pop() == Some(b'\n') => {
                    return Ok(Some(String::from_utf8_lossy(&line).into()));
                }
                Err(error)
                    if ![ErrorKind::WouldBlock, ErrorKind::TimedOut].contains(&error.kind()) =>
                {
                    return self.end();
                }
                Ok(_) => return self.end(),
                Err(_) if Instant::now() > deadline || protocol::go_on().is_err() => {
                    return Err(format!("it hangs for over {limit:.0?}"));
                }
                Err(_) => {}
            }
        }
    }

    fn end(&mut self) -> Result<Option<String>, String> {
        let status = self.child.wait().map_err(|it| it.to_string())?;
        let said = self
            .stderr
            .rewind()
            .and_then(|()| io::read_to_string(&self.stderr))
            .unwrap_or_default();
        let message = said
            .lines()
            .skip_while(|it| !it.contains("panicked at"))
            .nth(1);
        match message {
            _ if status.success() => Ok(None),
            Some(message) => Err(format!(
                "it panics ({})",
                String::from_iter(message.chars().take(200))
            )),
            None => Err(format!("it ends with {status}")),
        }
    }

    fn tell(&mut self, iterations: u64, core: Option<usize>) {
        let core = core.map_or(String::new(), |it| it.to_string());
        // If it has ended, hearing from it says how.
        let _ = self
            .channel
            .get_mut()
            .write_all(format!("{iterations} {core}\n").as_bytes());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            sys::kill_group(&self.child);
            let _ = self.child.wait();
        }
    }
}

/// Starts a build under callgrind, which writes in a folder.
type Counted<'a> = Box<dyn Fn(&Path) -> Option<Process> + 'a>;

pub struct Lockstep<'a> {
    build: &'a Build,
    counted: Counted<'a>,
    round: usize,
    /// With the benchmark that it is at.
    running: Option<(Process, Option<String>)>,
}

impl<'a> Lockstep<'a> {
    pub fn of_criterion(build: &'a Build) -> Self {
        let counted = |folder: &Path| {
            let mut command = command(build, None);
            Process::start(
                remote::under_callgrind(
                    command.arg("--bench"),
                    folder,
                    ["--toggle-collect=bakeoff_counted"],
                ),
                Stdio::null(),
            )
            .ok()
        };
        Self {
            build,
            counted: Box::new(counted),
            round: 0,
            running: None,
        }
    }

    /// `unguarded` is the file of a plan that does not enter the sandbox, around which valgrind gets another if it `is_sandboxed`.
    pub fn of_generated(build: &'a Build, unguarded: Vec<u8>, is_sandboxed: bool) -> Self {
        let counted = move |folder: &Path| {
            let mut command = command(build, None);
            fs::write(folder.join("plan"), &unguarded).ok()?;
            command
                .env(calls::PLAN_VARIABLE, folder.join("plan"))
                .env("TMPDIR", folder)
                .current_dir(folder);
            let valgrind = remote::under_callgrind(
                &command,
                folder,
                ["--toggle-collect=bakeoff_counted_calls"],
            );
            let start = || {
                is_sandboxed
                    .then(|| calls::sandbox::enter_for_valgrind(&build.executable, folder))
                    .transpose()
                    .ok()?;
                Process::start(valgrind, Stdio::null()).ok()
            };
            thread::scope(|scope| scope.spawn(start).join().ok()?)
        };
        Self {
            build,
            counted: Box::new(counted),
            round: 0,
            running: None,
        }
    }

    fn start(&self) -> Result<Process, String> {
        let mut command = command(self.build, Some(self.round));
        command.args(["--bench", "--noplot"]);
        Process::start(command, Stdio::null())
    }

    /// Those that it has, and how it has failed if it did not get to the end.
    pub fn names(&self) -> (Vec<String>, Option<String>) {
        let mut names = Vec::new();
        let mut list = || {
            let mut process = self.start()?;
            while let Some(name) = process.hear(LONGEST_TURN)? {
                names.push(name);
                process.tell(0, None);
            }
            Ok(())
        };
        let failure = list().err();
        (names, failure)
    }

    /// Passes over the benchmarks before this one. If it has been passed, a new process comes to it.
    fn reach(&mut self, name: &str) -> Result<&mut Process, String> {
        for _ in 0..2 {
            let (mut process, mut current) = match self.running.take() {
                Some(running) => running,
                None => (self.start()?, None),
            };
            while current.as_deref() != Some(name) {
                current.iter().for_each(|_| process.tell(0, None));
                current = process.hear(LONGEST_TURN)?;
                if current.is_none() {
                    break;
                }
            }
            if current.is_some() {
                return Ok(&mut self.running.insert((process, current)).0);
            }
        }
        Err("it is not there in each run".into())
    }
}

impl Timer for Lockstep<'_> {
    fn begin(&mut self, round: usize) {
        (self.round, self.running) = (round, None);
    }

    fn turn(
        &mut self,
        name: &str,
        iterations: u64,
        core: Option<usize>,
        limit: Duration,
    ) -> Result<Turn, String> {
        let process = self.reach(name)?;
        let cpu = |it: &Process| sys::usage(it.child.id()).map_or(Duration::ZERO, |it| it.0);
        let (before, start) = (cpu(process), Instant::now());
        process.tell(iterations, core);
        let (said, wall) = (process.hear(limit), start.elapsed());
        let busy = cpu(process).saturating_sub(before);
        let said = said
            .and_then(|it| it.ok_or("it exits".into()))
            .inspect_err(|_| self.running = None)?;
        let ns: f64 = said.parse().map_err(|_| said)?;
        Ok(Turn {
            ns,
            wall,
            has_waited: ns > 1.02 * busy.as_nanos() as f64,
        })
    }

    fn profile(&self, name: &str, iterations: u64) -> Option<String> {
        let folder = sys::files::temporary().tempdir().ok()?;
        let mut process = (self.counted)(folder.path())?;
        while let Some(current) = process.hear(LONGEST_PROFILE).ok()? {
            if current == name {
                process.tell(iterations, None);
                process.hear(LONGEST_PROFILE).ok()??;
            }
            process.tell(0, None);
        }
        fs::read(folder.path().join("calls"))
            .ok()
            .map(|it| String::from_utf8_lossy(&it).into())
    }
}
