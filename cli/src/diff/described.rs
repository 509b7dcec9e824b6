//! The problems that the user has described. `bench --against` compares those, as a run of its own.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, io};

use builds::project::{Member, Project, Side};
use driver::path_of;
use results::{ProblemResults, Results, Untimed};

use super::changed::{NEW, OLD};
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
        |folder: &Path| crate::coverage::source(&folder.join(FILE)).contains("tests!");
    let is_wanted = |it: &Member| match &args.cargo.package {
        Some(name) => it.name == *name,
        None => it.is_default && (it.obstacle.is_some() || chosen.contains(&&*it.name)),
    };
    // Both builds get the work tree's inputs, and any problem that they lack.
    let (run, others): (Vec<_>, Vec<_>) = (new.members().into_iter().filter(is_wanted))
        .partition(|it| (project.packages.get(&it.name)).is_some_and(|it| has_problems(it)));
    let others = others.into_iter().filter(|it| has_problems(&it.folder));
    let reason = "described problems are compared only if the work tree has them too";
    (
        run.into_iter().map(|it| it.name).collect(),
        others.map(|it| left_out(it.name, reason)).collect(),
    )
}

fn left_out(package: String, reason: &str) -> Untimed {
    Untimed {
        package,
        name: FILE.into(),
        reason: reason.into(),
        fails: false,
    }
}

/// The problems of one package, in two builds.
pub struct Problems<'a> {
    pub package: &'a str,
    pub builds: [&'a str; 2],
    pub flags: &'a Flags,
    pub seed: u64,
}

impl Problems<'_> {
    /// There are no results if `--only` leaves none of them, or if they cannot be compared and join the `untimed`.
    pub fn compare(&self, untimed: &mut Vec<Untimed>) -> Result<Option<Results>, String> {
        if !self.flags.only.is_empty() && self.are_all_unwanted()? {
            return Ok(None);
        }
        let mut bench = self.bench()?;
        bench.args(self.flags.check_only.then_some("--check-only"));
        match self.run(bench, &self.flags.only) {
            // The work tree's problems may call what an earlier or a foreign source does not have.
            Err(_) if self.builds[NEW].split(' ').next() != Some(".") => {
                let reason = "the work tree's problems cannot be run on both sides, for the reason that the log gives";
                untimed.push(left_out(self.package.into(), reason));
                Ok(None)
            }
            results => results.map(Some),
        }
    }

    /// Whether these builds show a `finding`, unless its times stay undecided.
    pub fn show(&self, finding: &Finding) -> Result<Option<bool>, String> {
        let mut bench = self.bench()?;
        bench.args(["--exact", "--no-worst-case"]);
        if let Some(case) = &finding.case {
            bench.arg("--check-only").env("BAKEOFF_REPLAY", case);
        }
        let results = self.run(bench, &finding.paths)?;
        let is_alike = |it: &Finding| match finding.case {
            Some(_) => it.case.is_some(),
            None => !it.paths.is_disjoint(&finding.paths),
        };
        if Finding::all(self.package, &results).iter().any(is_alike) {
            return Ok(Some(true));
        }
        let conclusions = analysis::analyse(&results, None);
        // The reference is timed too, and may have become slower at another commit.
        let mut times = (conclusions.revision.iter().flat_map(|it| &it.figures.times))
            .filter(|it| (finding.paths).contains(&path_of(&it.problem, &it.shape, &it.contender)))
            .peekable();
        let is_compared = match finding.case {
            Some(_) => conclusions.exit_code() == 0,
            None => times.peek().is_some(),
        };
        match is_compared && results.complete {
            true => Ok(times.all(|it| !it.is_open).then_some(false)),
            false => Err(format!("`{}` cannot be compared there", finding.problem)),
        }
    }

    fn are_all_unwanted(&self) -> Result<bool, String> {
        let list = self
            .bench()?
            .arg("--list")
            .stderr(Stdio::inherit())
            .output();
        let list = list.map_err(|it| self.cannot_run(it))?;
        let paths = String::from_utf8_lossy(&list.stdout);
        Ok(list.status.success() && !paths.lines().any(|it| self.flags.wants(it)))
    }

    fn bench(&self) -> Result<Command, String> {
        let mut bench = Command::new(env::current_exe().map_err(|it| self.cannot_run(it))?);
        bench
            .arg("bench")
            .args(self.flags.cargo.words("cargo-profile"))
            .args(["--package", self.package]);
        Ok(bench)
    }

    fn run<'f>(
        &self,
        mut bench: Command,
        filters: impl IntoIterator<Item = &'f String>,
    ) -> Result<Results, String> {
        let folder = (sys::files::temporary().tempdir()).map_err(|it| self.cannot_run(it))?;
        let (flags, new) = (self.flags, self.builds[NEW]);
        let budget = flags.budget.map(|it| it.as_secs_f64().max(10.0));
        bench
            .arg(format!("--against={}", self.builds[OLD]))
            .args((new != ".").then(|| format!("--at={new}")))
            .arg(format!("--seed={}", self.seed))
            .args(flags.fail_above.map(|it| format!("--fail-above={it}")))
            .args(budget.map(|it| format!("--budget={it}")))
            .arg("--out")
            .arg(folder.path())
            .args(["--no-criterion", "--"])
            .args(filters)
            .stdout(Stdio::null())
            .status()
            .map_err(|it| self.cannot_run(it))?;
        report::load(&folder.path().join(report::RESULTS)).map_err(|_| {
            format!(
                "the problems of `{}` could not be compared, for the reason above",
                self.package
            )
        })
    }

    fn cannot_run(&self, error: io::Error) -> String {
        format!("the problems of `{}` cannot be run: {error}", self.package)
    }
}

/// How a problem fails a run: by its answers, or by its figures.
pub struct Finding {
    pub package: String,
    pub problem: String,
    /// Each `problem/shape/contender` that shows it.
    paths: BTreeSet<String>,
    /// For answers, the first case that fails, as `BAKEOFF_REPLAY` takes it.
    pub case: Option<String>,
}

impl Finding {
    pub fn all(package: &str, results: &Results) -> Vec<Self> {
        let conclusions = analysis::analyse(results, None);
        let of_problem = |problem: &ProblemResults| {
            let finding = |paths, case| Self {
                package: package.to_owned(),
                problem: problem.name.clone(),
                paths,
                case,
            };
            let failures = (problem.checked.contenders.iter())
                .filter(|it| it.role.is_real() && !it.passed())
                .filter_map(|it| Some((&it.name, &it.failure.as_ref()?.case)));
            let case = failures
                .clone()
                .find_map(|it| it.1.replay.split('\'').nth(1));
            let failing = failures.map(|(name, case)| path_of(&problem.name, &case.shape, name));
            let regressed = (conclusions
                .regressions()
                .filter(|it| it.problem == problem.name))
            .map(|it| path_of(&it.problem, &it.shape, &it.contender));
            [
                finding(failing.collect(), case.map(str::to_owned)),
                finding(regressed.collect(), None),
            ]
        };
        let all = results.problems.iter().flat_map(of_problem);
        all.filter(|it| !it.paths.is_empty()).collect()
    }
}
