//! `cargo bakeoff diff`: does any public answer of a library differ between two builds?
//!
//! Both builds' APIs are read, and one driver is generated that calls what they share. It is built
//! against each, and the two executables are workers of the search by coverage.

mod allowed;
mod api;
mod blame;
mod causes;
mod changed;
mod comparing;
mod compiling;
mod described;
mod driver;
mod generate;
mod library;
mod packages;
mod pair;
mod printing;
mod runtime;
mod witness;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use builds::library::{Member, Project, Side};
use clap::builder::NonEmptyStringValueParser;
use results::{Coverage, Diff, Results};

use crate::Outcome;
use crate::cargo_args::CargoArgs;
use changed::{NEW, OLD};
use compiling::Target;
use runtime::Runtime;

#[derive(clap::Args)]
pub struct Args {
    /// The earlier build: a git revision, a folder or NAME@VERSION, and then any arguments of its own, as in '. --features simd'
    #[arg(default_value = "HEAD", value_parser = NonEmptyStringValueParser::new())]
    old: String,
    /// The later build
    #[arg(default_value = ".", value_parser = NonEmptyStringValueParser::new())]
    new: String,
    /// Compare only the items and problems with this in their name
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Accept the changes of an item, as a new line of bakeoff-allow.txt does
    #[arg(long, value_name = "ITEM")]
    allow: Vec<String>,
    /// The seed of the search [default: $BAKEOFF_SEED, else a fixed one]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Search for this long in all, builds aside [default: from 8 s for each library, by its size]
    #[arg(long, value_name = "SECONDS", value_parser = ::driver::seconds, allow_negative_numbers = true)]
    budget: Option<Duration>,
    /// Where to write the report [default: $BAKEOFF_OUT, else target/bakeoff]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Fail if a changed line never ran
    #[arg(long)]
    fail_unreached: bool,
    /// Check the described problems, and do not time them
    #[arg(long)]
    check_only: bool,
    /// Fail if a figure of a described problem has grown by more than this [default: 10]
    #[arg(long, value_name = "PERCENT", value_parser = analysis::parse_percent, allow_negative_numbers = true)]
    fail_above: Option<f64>,
    /// Let generated calls write files, open sockets and start programs
    #[arg(long)]
    no_sandbox: bool,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
    #[command(flatten, next_help_heading = "For Cargo")]
    cargo: CargoArgs,
}

impl Args {
    fn wants(&self, item: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|it| item.contains(it))
    }
}

pub fn run(args: &Args) -> Outcome {
    if !args.no_sandbox {
        calls::sandbox::probe().map_err(|cause| format!("generated calls need a sandbox, and {cause}. They may delete files, so give `--no-sandbox` only on a machine that you can lose"))?;
    }
    let seed = args
        .seed
        .map_or_else(|| check::Settings::from_env("").map(|it| it.seed), Ok)?;
    let words = args.cargo.words("profile");
    let project = Project::new(&words)?;
    let variable = env::var_os("BAKEOFF_OUT")
        .filter(|it| !it.is_empty())
        .map(PathBuf::from);
    let folder = std::path::absolute(
        args.out
            .clone()
            .or(variable)
            .unwrap_or(project.target_folder.join("bakeoff")),
    )?;
    let cannot_write = |error| format!("cannot write the report in {}: {error}", folder.display());
    let sides = [
        project.side(&args.old, "old", |it| crate::tell(it))?,
        project.side(&args.new, "new", |it| crate::tell(it))?,
    ];
    let chosen = packages::choose(&sides, args.cargo.package.as_deref());
    let problems = described::packages(
        &project,
        args,
        chosen.as_deref().unwrap_or_default(),
        &sides[NEW],
    );
    let chosen = chosen.or_else(|error| {
        if problems.is_empty() {
            Err(error)
        } else {
            Ok(Vec::new())
        }
    })?;

    let mut diff = Diff::new([&args.old, &args.new], seed);
    let mut results = Results {
        complete: false,
        diff: Some(diff.clone()),
        ..Results::new(Vec::new())
    };
    let interim = ::driver::Interim::begin(&folder, results.clone()).map_err(cannot_write)?;
    let mut coverage = Coverage {
        files: Vec::new(),
        is_gate: args.fail_unreached,
    };
    for members in &chosen {
        let time = args.budget.map(|it| it / chosen.len() as u32);
        let (libraries, runtimes) =
            build(&sides, members, words.iter().any(|it| it == "--offline"))?;
        let mut libraries = libraries.into_iter();
        let both = [OLD, NEW].map(|it| Target {
            side: &sides[it],
            library: libraries.next().expect("each has one"),
            runtime: &runtimes[it],
        });
        let mut outcome = library::compare(&both, &members[NEW].name, args, seed, time)?;
        let folders = [OLD, NEW].map(|it| [sides[it].root(), &members[it].folder]);
        let meant = [
            args.allow.clone(),
            allowed::new_lines(folders.each_ref().map(|it| &it[..] as &[&Path]))?,
        ]
        .concat();
        (outcome.changes.iter_mut())
            .for_each(|change| change.allowed = meant.iter().any(|it| allowed::covers(it, change)));
        diff.merge(Diff {
            items: outcome.items,
            changes: outcome.changes,
            cases: outcome.cases,
            ..Diff::new([&args.old, &args.new], seed)
        });
        coverage.merge(Coverage {
            files: outcome.files,
            is_gate: false,
        });
    }
    drop(sides);
    let mut runs = vec![Results {
        diff: Some(diff),
        coverage: Some(coverage),
        ..Results::new(Vec::new())
    }];
    for package in problems {
        runs.extend(described::run(&package, args, seed)?);
    }
    results = Results {
        filter: (!args.only.is_empty()).then(|| args.only.join(" ")),
        left_out: None,
        ..analysis::merge(runs)
    };

    let conclusions = analysis::analyse(&results, None);
    let page = report::write(&folder, &conclusions);
    // Even if the report could not be written, so that the run is not lost.
    crate::print(&report::terminal(&conclusions))?;
    let page = page.map_err(cannot_write)?;
    interim.end();
    if let (true, Err(error)) = (
        args.open,
        args.open.then(|| sys::open_in_browser(&page)).transpose(),
    ) {
        crate::tell(format_args!("warning: cannot open the report: {error}"));
    }
    crate::print(&format!("\nReport: {}\n", page.display()))?;
    Ok(ExitCode::from(conclusions.exit_code()))
}

/// All at once, since each leaves a core idle for much of its time.
fn build(
    sides: &[Side; 2],
    members: &[Member; 2],
    is_offline: bool,
) -> Result<([builds::library::Library; 2], [Runtime; 2]), String> {
    thread::scope(|scope| {
        let runtimes =
            scope.spawn(|| compiling::on_both(sides, |it| Runtime::build(&it.rustc, is_offline)));
        let libraries = compiling::on_both(&[OLD, NEW], |&it| sides[it].build(&members[it]));
        Ok((
            libraries?,
            runtimes
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
        ))
    })
}
