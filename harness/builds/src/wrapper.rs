//! This executable, standing between Cargo and rustc, and between rustc and the linker.
//!
//! Cargo keeps no record of a wrapper, so what is built through one is the same build to it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use sys::files;
use tempfile::TempPath;

use super::errors::cannot;
use super::instrumented;
use super::invocation::Invocation;
use super::layouts::Layouts;

const CARGOS: &str = "RUSTC_WRAPPER";
/// It holds the [`Job`].
const OURS: &str = "BAKEOFF_WRAPPER";

/// Takes out the variables that only the wrapper needs.
pub(super) fn leave_out_of(surroundings: &mut protocol::Surroundings) {
    (surroundings.environment).retain(|name, _| name != CARGOS && name != OURS);
}

pub(super) struct Wrapper {
    path: PathBuf,
    /// Another name of this executable, which lasts while Cargo replaces the first.
    _link: Option<TempPath>,
    inner: Option<OsString>,
    /// The folders of the packages that it instruments.
    pub instrumented: Vec<PathBuf>,
    /// Whether it leaves the API of each of their libraries beside it.
    pub documents: bool,
    /// Whether criterion and divan are to take turns.
    pub takes_turns: bool,
}

#[derive(Serialize, Deserialize)]
struct Job {
    /// The user's own wrapper.
    inner: Option<OsString>,
    caps_lints: bool,
    instrumented: Vec<PathBuf>,
    documents: bool,
    takes_turns: bool,
    /// The package whose bench target gets the layouts.
    package: String,
    layouts: Option<Layouts>,
    /// The real one. It is known once rustc is on its way to call us.
    linker: Option<String>,
}

impl Wrapper {
    /// `replaced` is an executable that Cargo may make again meanwhile.
    pub fn new(invocation: &Invocation, replaced: Option<&Path>) -> Result<Self, String> {
        let own =
            (env::current_exe().and_then(fs::canonicalize)).map_err(|error| error.to_string())?;
        let link =
            || files::temporary().make_in(own.with_file_name(""), |it| fs::hard_link(&own, it));
        let link = (replaced == Some(&own))
            .then(link)
            .transpose()
            .map_err(cannot("link", &own))?;
        let link = link.map(|it| it.into_temp_path());
        let configured = || match invocation.setting("build", "rustc-wrapper")? {
            (name, folder) if name.contains('/') => Some(folder.join(name).into()),
            (name, _) => Some(name.into()),
        };
        let inner = invocation.environment.get(&OsString::from(CARGOS)).cloned();
        Ok(Self {
            path: link.as_deref().map_or(own, Path::to_owned),
            _link: link,
            instrumented: Vec::new(),
            documents: false,
            takes_turns: false,
            inner: inner.or_else(configured).filter(|it| !it.is_empty()),
        })
    }

    /// Has `cargo` go through it, so that the bench target of `package` gets its `layouts`.
    pub fn ask(
        &self,
        cargo: &mut Command,
        package: &str,
        layouts: Option<&Layouts>,
        caps_lints: bool,
    ) {
        let job = Job {
            inner: self.inner.clone(),
            caps_lints,
            instrumented: self.instrumented.clone(),
            documents: self.documents,
            takes_turns: self.takes_turns,
            package: package.to_owned(),
            layouts: layouts.cloned(),
            linker: None,
        };
        cargo
            .env(CARGOS, &self.path)
            .env(OURS, serde_json::to_string(&job).unwrap_or_default());
        if !self.instrumented.is_empty() {
            instrumented::write_no_profile(cargo);
        }
        // Without its shared libraries, this executable would not start.
        cargo.envs(env::var_os(sys::LIBRARY_PATH).map(|it| (sys::LIBRARY_PATH, it)));
    }
}

/// If Cargo or rustc has started this process in place of a tool, runs that, and gives its exit code.
pub fn stand_in_if_asked() -> Option<ExitCode> {
    let job: Job = serde_json::from_str(&env::var(OURS).ok()?).ok()?;
    let own = env::args_os()
        .next()
        .filter(|it| env::var_os(CARGOS).as_ref() == Some(it))?;
    let outcome = match job.linker.as_ref().zip(job.layouts.as_ref()) {
        Some((linker, layouts)) => link(linker, layouts),
        None => compile(job, own),
    };
    let code = match outcome.map(|it| it.code().ok_or(io::Error::other(it.to_string()))) {
        Ok(Ok(code)) => u8::try_from(code).unwrap_or(1),
        Ok(Err(error)) | Err(error) => {
            eprintln!("{error}");
            1
        }
    };
    Some(code.into())
}

fn compile(mut job: Job, own: OsString) -> io::Result<ExitStatus> {
    let mut words = Vec::from_iter(job.inner.clone().into_iter().chain(env::args_os().skip(1)));
    let texts = Vec::from_iter(words.iter().map(|it| it.to_string_lossy().into_owned()));
    let has = |start: &str| texts.iter().any(|it| it.starts_with(start));
    // Not where a build script only tries what the compiler can do.
    if job.caps_lints && has("--emit=dep-info") && !has("--cap-lints") {
        words.push("--cap-lints=allow".into());
    }
    let harness = texts.iter().position(|it| it == "--test");
    let is_bench = (harness.is_some() || texts.windows(2).any(|it| it == ["--cfg", "test"]))
        && env::var("CARGO_PKG_NAME").as_ref() == Ok(&job.package);
    // The test harness has a thread of its own, and with that the allocator behaves as in no plain program.
    if let Some(place) = harness.filter(|_| is_bench) {
        words[place] = "--cfg=test".into();
    }
    let (folder, mut rustdoc) = (env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default(), None);
    if has("--emit=dep-info") && job.instrumented.iter().any(|it| *it == folder) {
        rustdoc = job
            .documents
            .then(|| super::rustdoc::like(&texts[job.inner.iter().len()..]))
            .flatten();
        words.extend(instrumented::FLAGS.map(OsString::from));
        words.extend(instrumented::link_flags(is_bench).map(OsString::from));
    }
    let value_of = |flag: &str| texts.windows(2).find(|it| it[0] == flag).map(|it| &it[1]);
    if job.takes_turns
        && let Some(name) = value_of("--crate-name")
        && let Some((root, out)) = texts
            .iter()
            .position(|it| it.ends_with("lib.rs"))
            .zip(value_of("--out-dir"))
        && let Some(copy) =
            super::patches::copy(name, folder.as_ref(), words[root].as_ref(), out.as_ref())?
    {
        words[root] = copy.into();
    }
    if let Some(layouts) = job.layouts.as_ref().filter(|_| is_bench) {
        layouts.clear()?;
        let named = texts
            .iter()
            .rev()
            .find_map(|it| it.trim_start_matches("-C").strip_prefix("linker="));
        // rustc speaks to a linker as its name suggests, and to us as to a C compiler.
        job.linker = Some(named.unwrap_or("cc").to_owned())
            .filter(|it| it.ends_with("cc") || it.contains("clang"));
        words.extend(job.linker.iter().flat_map(|_| {
            [
                "-C".into(),
                [OsString::from("linker="), own.clone()]
                    .into_iter()
                    .collect(),
            ]
        }));
    }
    let mut rustc = Command::new(&words[0]);
    rustc
        .args(&words[1..])
        .env(OURS, serde_json::to_string(&job)?);
    // If it fails, its file is missing, which is then said. Most likely rustc fails too.
    let rustdoc = rustdoc.and_then(|mut it| it.spawn().ok());
    let status = rustc.status();
    rustdoc.map(|mut it| it.wait()).transpose().and(status)
}

fn link(linker: &str, layouts: &Layouts) -> io::Result<ExitStatus> {
    let status = Command::new(linker).args(env::args_os().skip(1)).status()?;
    if status.success() {
        layouts.link(linker);
    }
    Ok(status)
}
