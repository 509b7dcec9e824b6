//! Compiling generated code against both builds. Whatever either refuses is left out of both.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::{fs, thread};

use builds::instrumented;
use builds::library::Library;
use builds::project::{Member, Side};
use protocol::{Build, Surroundings};
use serde_json::Value;

use super::runtime::Runtime;
use crate::coverage::link_all_records;

/// One side's library, and all else that a generated program needs.
pub struct Target<'a> {
    pub side: &'a Side,
    pub library: Library,
    pub runtime: Runtime,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Only whether it compiles.
    Errors,
    Worker,
    Tests,
    Timed,
}

/// By line, from 0, the first thing that the compiler said of it.
pub type Errors = BTreeMap<usize, String>;

/// A folder for a plan, with an empty one beside it for generated programs to start in.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Result<Self, String> {
        let folder = sys::files::temporary()
            .tempdir()
            .and_then(|it| fs::create_dir(it.path().join("empty")).map(|()| it));
        folder
            .map(Self)
            .map_err(|error| format!("no temporary folder can be made: {error}"))
    }

    pub fn plan(&self) -> PathBuf {
        self.0.path().join("plan")
    }
}

/// Builds a library on both sides, and what its driver links. All at once, since each leaves a core idle for much of its time.
pub fn targets<'a>(
    sides: [&'a Side; 2],
    members: [&Member; 2],
    is_timed: bool,
    is_offline: bool,
) -> Result<[Target<'a>; 2], String> {
    let (libraries, runtimes) = thread::scope(|scope| {
        let runtimes = scope.spawn(|| on_both(&sides, |it| Runtime::build(&it.rustc, is_offline)));
        let libraries = on_both(&[0, 1], |&it| sides[it].build(members[it], is_timed));
        (
            libraries,
            runtimes
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    });
    let mut all =
        sides
            .into_iter()
            .zip(libraries?)
            .zip(runtimes?)
            .map(|((side, library), runtime)| Target {
                side,
                library,
                runtime,
            });
    Ok([(); 2].map(|()| all.next().expect("there are two")))
}

/// Does something for both sides at once.
pub fn on_both<T: Send, I: Sync>(
    both: &[I; 2],
    work: impl Fn(&I) -> Result<T, String> + Sync,
) -> Result<[T; 2], String> {
    thread::scope(|scope| {
        let old = scope.spawn(|| work(&both[0]));
        let new = work(&both[1]);
        Ok([
            old.join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
            new?,
        ])
    })
}

/// The errors of both. Without any, each has the executable for that `goal`.
pub fn compile(both: &[Target; 2], lines: &[String], goal: Goal) -> Result<Errors, String> {
    let (source, krate) = (lines.join("\n"), &both[1].library.name);
    let [mut old, new] = on_both(both, |it| it.compile(&source, krate, goal))?;
    old.extend(new);
    Ok(old)
}

impl Target<'_> {
    fn file(&self, goal: Goal, extension: &str) -> PathBuf {
        let stem = ["checked", "driver", "tests", "timed"][goal as usize];
        self.side
            .folder()
            .join("generated")
            .join(&self.library.name)
            .join(stem)
            .with_extension(extension)
    }

    fn compile(&self, source: &str, krate: &str, goal: Goal) -> Result<Errors, String> {
        let (file, output) = (self.file(goal, "rs"), self.file(goal, "out"));
        let built = fs::metadata(&self.library.rlib)
            .and_then(|it| it.modified())
            .ok();
        let (stamp, identity) = (
            self.file(goal, "stamp"),
            format!(
                "{built:?} {:?} {:?}\n{source}",
                self.runtime.flags(),
                self.library.flags
            ),
        );
        // After an edit, the old side is as it was.
        if fs::read_to_string(&stamp).is_ok_and(|it| it == identity) && output.exists() {
            return Ok(Errors::new());
        }
        let cannot_write = |error| format!("cannot write {}: {error}", file.display());
        sys::files::replace(&file, source)
            .and_then(|()| fs::write(&stamp, ""))
            .map_err(cannot_write)?;
        let mut rustc = Command::new(&self.side.rustc);
        rustc
            .arg(&file)
            .arg("-o")
            .arg(&output)
            .args(
                self.library
                    .flags
                    .iter()
                    .filter(|it| !it.starts_with(&format!("--extern={krate}="))),
            )
            .args(self.runtime.flags());
        rustc.args([
            "--edition=2021",
            "--crate-name=generated",
            "--cap-lints=allow",
            "--error-format=json",
        ]);
        rustc.args((goal != Goal::Timed).then_some("-Cdebug-assertions"));
        rustc.arg(format!("--extern={krate}={}", self.library.rlib.display()));
        match goal {
            Goal::Errors => rustc.arg("--emit=metadata"),
            // The library's generic code is compiled here.
            Goal::Worker => rustc
                .args(instrumented::FLAGS)
                .args(instrumented::link_flags(true))
                .arg(link_all_records(
                    &self.library.rlibs,
                    &self.file(goal, "records"),
                )?)
                .args(["-Copt-level=1", "-Ccodegen-units=4"]),
            Goal::Timed => rustc.arg("-Copt-level=3"),
            Goal::Tests => rustc
                .arg("-Cinstrument-coverage")
                .args(instrumented::link_flags(false)),
        };
        instrumented::write_no_profile(&mut rustc);
        let ended = rustc
            .output()
            .map_err(|error| format!("{} cannot be run: {error}", self.side.rustc.display()))?;
        let (mut errors, mut others) = (Errors::new(), String::new());
        let messages = ended
            .stderr
            .split(|&it| it == b'\n')
            .filter_map(|it| serde_json::from_slice::<Value>(it).ok());
        for message in messages.filter(|it| it["level"] == "error") {
            match line_in(&message, &file.to_string_lossy()) {
                Some(line) => {
                    _ = errors
                        .entry(line)
                        .or_insert(message["message"].as_str().unwrap_or_default().to_owned())
                }
                None => others += message["rendered"].as_str().unwrap_or_default(),
            }
        }
        match ended.status.success() {
            true => fs::write(stamp, identity)
                .map(|()| errors)
                .map_err(cannot_write),
            false if errors.is_empty() => Err(format!(
                "the generated calls cannot be built against `{}`.\n\n{others}",
                self.side.name
            )),
            false => Ok(errors),
        }
    }

    /// How its executable is started: in an empty folder, and with none of the user's variables.
    pub fn build(&self, goal: Goal, plan: &std::path::Path) -> Build {
        let mut variables = BTreeMap::from([
            (calls::PLAN_VARIABLE.into(), plan.into()),
            ("LLVM_PROFILE_FILE".into(), "/dev/null".into()),
        ]);
        let inherited = std::env::var_os(sys::LIBRARY_PATH).unwrap_or_default();
        let folders = self
            .library
            .native
            .iter()
            .cloned()
            .chain(std::env::split_paths(&inherited));
        variables.extend(std::env::join_paths(folders).map(|it| (sys::LIBRARY_PATH.into(), it)));
        Build {
            executable: self.file(goal, "out"),
            layouts: Vec::new(),
            surroundings: Some(Surroundings::new(&plan.with_file_name("empty"), variables)),
        }
    }
}

/// The line of `file` that a message is about. It may lie behind a macro, or be named only in a note.
fn line_in(message: &Value, file: &str) -> Option<usize> {
    fn of_span(span: &Value, file: &str) -> Option<usize> {
        match span["file_name"].as_str()? == file {
            true => Some(span["line_start"].as_u64()? as usize - 1),
            false => of_span(&span["expansion"]["span"], file),
        }
    }
    let mut spans = Vec::from_iter(message["spans"].as_array()?);
    spans.sort_by_key(|it| it["is_primary"] != true);
    let own = spans.into_iter().find_map(|it| of_span(it, file));
    own.or_else(|| {
        message["children"]
            .as_array()?
            .iter()
            .find_map(|it| line_in(it, file))
    })
}
