//! The problems that the user has described. `bench --against` compares those, as a run of its own.

use std::env;
use std::process::{Command, Stdio};

use builds::project::{Member, Project, Side};
use results::{Results, Untimed};

use super::flags::Flags;

const FILE: &str = "tests/problems.rs";

/// The names of the packages whose problems are to be run, and what the report says of those that cannot be.
pub fn packages(
    project: &Project,
    args: &Flags,
    chosen: &[&str],
    new: &Side,
) -> (Vec<String>, Vec<Untimed>) {
    let has_problems =
        |it: &Member| crate::coverage::source(&it.folder.join(FILE)).contains("tests!");
    let is_wanted = |it: &Member| match &args.cargo.package {
        Some(name) => it.name == *name,
        None => it.is_default && (it.obstacle.is_some() || chosen.contains(&&*it.name)),
    };
    let all = new.members().into_iter();
    let names = all
        .filter(|it| is_wanted(it) && has_problems(it))
        .map(|it| it.name);
    // `--against` compares with the work tree, and gives its twin the same arguments.
    if new.name == "." && project.folder.is_some() {
        return (names.collect(), Vec::new());
    }
    let left_out = |package| Untimed {
        package,
        name: FILE.into(),
        reason: "described problems are checked and timed only if the new side is `.`".into(),
        fails: false,
    };
    (Vec::new(), names.map(left_out).collect())
}

/// There are no results if `--only` leaves none of its problems.
pub fn run(package: &str, old: &str, args: &Flags, seed: u64) -> Result<Option<Results>, String> {
    let folder = sys::files::temporary()
        .tempdir()
        .map_err(|error| error.to_string())?;
    let bench = || {
        let mut bench = Command::new(env::current_exe()?);
        bench
            .arg("bench")
            .args(args.cargo.words("cargo-profile"))
            .args(["--package", package]);
        Ok::<_, std::io::Error>(bench)
    };
    let cannot = |error| format!("the problems of `{package}` cannot be run: {error}");
    if !args.only.is_empty() {
        let list = bench()
            .and_then(|mut it| it.arg("--list").stderr(Stdio::inherit()).output())
            .map_err(cannot)?;
        if list.status.success()
            && !String::from_utf8_lossy(&list.stdout)
                .lines()
                .any(|it| args.wants(it))
        {
            return Ok(None);
        }
    }
    let mut bench = bench().map_err(cannot)?;
    bench
        .args([format!("--against={old}"), format!("--seed={seed}")])
        .arg("--out")
        .arg(folder.path());
    bench
        .args(args.check_only.then_some("--check-only"))
        .args(args.fail_above.map(|it| format!("--fail-above={it}")));
    bench.args(
        args.budget
            .map(|it| format!("--budget={}", it.as_secs_f64().max(10.0))),
    );
    bench
        .arg("--no-criterion")
        .arg("--")
        .args(&args.only)
        .stdout(Stdio::null())
        .status()
        .map_err(cannot)?;
    let results = report::load(&folder.path().join(report::RESULTS));
    results.map(Some).map_err(|_| {
        format!("the problems of `{package}` could not be compared, for the reason above")
    })
}
