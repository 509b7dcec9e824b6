//! One comparison of two builds, from laying them out to the report.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use builds::benches::Bench;
use builds::project::{Member, Project, Side};
use driver::Interim;
use results::{Coverage, Diff, Results, Untimed};

use super::changed::{NEW, OLD};
use super::compiling::{self, Target};
use super::described::{Finding, Problems};
use super::flags::Flags;
use super::times::generated::Trial;
use super::times::{Times, benches};
use super::witness::Witness;
use super::{allowed, described, library, packages};
use crate::Outcome;

pub struct Session<'a> {
    pub flags: &'a Flags,
    pub project: Project,
    seed: u64,
    /// That of the report.
    folder: PathBuf,
}

pub struct Compared<'a> {
    pub results: Results,
    pub evidence: Evidence,
    interim: Interim<'a>,
}

/// What shows the changes that fail the run, and can be tried against another build.
#[derive(Default)]
pub struct Evidence {
    /// By package, the tests of its changed answers, and its calls that have become slower.
    pub libraries: Vec<(String, Vec<Witness>, Option<Trial>)>,
    pub benches: Vec<Bench>,
    pub problems: Vec<Finding>,
}

impl<'a> Session<'a> {
    pub fn new(flags: &'a Flags) -> Result<Self, String> {
        if !flags.no_sandbox {
            calls::sandbox::probe().map_err(|cause| format!("generated calls need a sandbox, and {cause}. They may delete files, so give `--no-sandbox` only on a machine that you can lose"))?;
        }
        let project = Project::new(&flags.cargo.words("profile"))?;
        let variable = env::var_os("BAKEOFF_OUT")
            .filter(|it| !it.is_empty())
            .map(PathBuf::from);
        let folder = flags
            .out
            .clone()
            .or(variable)
            .unwrap_or(project.target_folder.join("bakeoff"));
        Ok(Self {
            seed: flags
                .seed
                .map_or_else(|| check::Settings::from_env("").map(|it| it.seed), Ok)?,
            folder: std::path::absolute(folder).map_err(|it| it.to_string())?,
            flags,
            project,
        })
    }

    /// Unless they are `whole`, they have only their libraries.
    pub fn sides(&self, names: [&str; 2], are_whole: bool) -> Result<[Side; 2], String> {
        let slots = if are_whole {
            ["old-benches", "new-benches"]
        } else {
            ["old", "new"]
        };
        let side = |it: usize| {
            self.project
                .side(names[it], slots[it], are_whole, |it| crate::tell(it))
        };
        let mut both = [side(OLD)?, side(NEW)?];
        Side::match_profiles(&mut both);
        Ok(both)
    }

    pub fn targets<'s>(
        &self,
        sides: &'s [Side; 2],
        members: [&Member; 2],
        is_timed: bool,
    ) -> Result<[Target<'s>; 2], String> {
        compiling::targets(
            sides.each_ref(),
            members,
            is_timed,
            self.flags.cargo.offline,
        )
    }

    pub fn request<'r>(
        &self,
        is_wanted: &'r dyn Fn(&str) -> bool,
        is_allowed: &'r dyn Fn(&str, &str) -> bool,
        explains: bool,
    ) -> benches::Request<'r> {
        let fail_above = self
            .flags
            .fail_above
            .unwrap_or(analysis::DEFAULT_FAIL_ABOVE);
        benches::Request {
            is_wanted,
            is_allowed,
            fail_above,
            seed: self.seed,
            budget: self.flags.budget,
            explains,
        }
    }

    pub fn problems<'p>(&'p self, package: &'p str, builds: [&'p str; 2]) -> Problems<'p> {
        Problems {
            package,
            builds,
            flags: self.flags,
            seed: self.seed,
        }
    }

    fn cannot_write(&self) -> impl Fn(std::io::Error) -> String {
        |error| {
            format!(
                "cannot write the report in {}: {error}",
                self.folder.display()
            )
        }
    }

    pub fn compare(&self, names: [&str; 2]) -> Result<Compared<'_>, String> {
        let (flags, sides) = (self.flags, self.sides(names, false)?);
        let chosen = packages::choose(&sides, flags.cargo.package.as_deref());
        let libraries = Vec::from_iter(chosen.iter().flatten().map(|it| &*it.0[NEW].name));
        let (problems, mut left_out) =
            described::packages(&self.project, flags, &libraries, &sides[NEW]);
        let has_benchmarks = !flags.check_only && sides.iter().any(|it| it.has_benchmarks);
        if let (Err(error), true) = (&chosen, problems.is_empty() && !has_benchmarks) {
            return Err(error.clone());
        }
        let new = || Diff::new(sides.each_ref().map(|it| &*it.name), self.seed);
        let (mut diff, mut times, mut evidence) = (new(), Times::default(), Evidence::default());
        let interim = Results {
            complete: false,
            diff: Some(new()),
            ..Results::new(Vec::new())
        };
        let interim = Interim::begin(&self.folder, interim).map_err(self.cannot_write())?;
        let mut coverage = Coverage {
            files: Vec::new(),
            is_gate: flags.fail_unreached,
        };
        let folders = sides.each_ref().map(|side| {
            Vec::from_iter(
                side.members()
                    .into_iter()
                    .map(|it| it.folder)
                    .chain([side.root().to_owned()]),
            )
        });
        let folders = folders
            .each_ref()
            .map(|all| Vec::from_iter(all.iter().map(PathBuf::as_path)));
        let meant = [
            flags.allow.clone(),
            allowed::new_lines(folders.each_ref().map(|it| it as &[&Path]))?,
        ]
        .concat();
        let is_allowed =
            |package: &str, name: &str| meant.iter().any(|it| allowed::names(it, package, name));

        for (members, is_affected) in chosen.iter().flatten() {
            let (package, time) = (
                &members[NEW].name,
                flags.budget.map(|it| it / libraries.len() as u32),
            );
            let both = self.targets(&sides, members.each_ref(), false)?;
            let mut outcome =
                library::compare(&both, package, *is_affected, flags, self.seed, time)?;
            (outcome.changes.iter_mut()).for_each(|change| {
                change.allowed = meant.iter().any(|it| allowed::covers(it, change))
            });
            if let Some(trial) = &mut outcome.trial {
                crate::tell(format_args!("Timing generated calls to `{package}`"));
                let timed = self
                    .targets(&sides, members.each_ref(), true)
                    .and_then(|it| trial.run(&it, &|name| is_allowed(package, name), true));
                match timed {
                    Ok(own) => times.extend(own),
                    Err(cause) => {
                        let reason = cause.lines().next().unwrap_or_default().to_owned();
                        times.untimed.push(Untimed {
                            package: package.clone(),
                            name: "the generated calls".into(),
                            reason,
                            fails: false,
                        });
                        outcome.trial = None;
                    }
                }
            }
            let witnesses = outcome
                .witnesses
                .into_iter()
                .zip(&outcome.changes)
                .filter(|it| it.1.fails() && it.1.test.is_some());
            evidence.libraries.push((
                package.clone(),
                witnesses.map(|it| it.0).collect(),
                outcome.trial.filter(|it| !it.is_empty()),
            ));
            diff.merge(Diff {
                items: outcome.items,
                changes: outcome.changes,
                cases: outcome.cases,
                ..new()
            });
            coverage.merge(Coverage {
                files: outcome.files,
                is_gate: false,
            });
        }
        if has_benchmarks {
            let is_of_interest = |package: &str, dependencies: &[&str]| match &flags.cargo.package {
                Some(name) => name == package,
                None => {
                    libraries.is_empty()
                        || libraries
                            .iter()
                            .any(|it| *it == package || dependencies.contains(it))
                }
            };
            // Dev-dependencies that are no longer to be had fail nothing.
            match self.sides(names, true) {
                Ok(whole) => {
                    let targets = whole.each_ref().map(|it| it.benches(&is_of_interest));
                    let is_wanted = |it: &str| flags.wants(it);
                    let (own, regressed) = benches::compare(
                        whole.each_ref(),
                        targets.each_ref().map(|it| &it[..]),
                        &self.request(&is_wanted, &is_allowed, true),
                    )?;
                    times.extend(own);
                    evidence.benches = regressed;
                }
                Err(reason) => times.untimed.push(Untimed {
                    package: libraries.first().copied().unwrap_or_default().into(),
                    name: "the benchmarks".into(),
                    reason,
                    fails: false,
                }),
            }
        }
        let mut of_problems = Vec::new();
        for package in &problems {
            if let Some(results) = self.problems(package, names).compare(&mut left_out)? {
                evidence.problems.extend(Finding::all(package, &results));
                of_problems.push(results);
            }
        }
        diff.same_source = chosen.as_ref().is_ok_and(|all| all.iter().all(|it| !it.1));
        (diff.timings, diff.untimed) = (times.timings, [left_out, times.untimed].concat());
        let mut runs = vec![Results {
            diff: Some(diff),
            coverage: Some(coverage),
            ..Results::new(Vec::new())
        }];
        runs.extend(of_problems);
        let results = Results {
            filter: (!flags.only.is_empty()).then(|| flags.only.join(" ")),
            left_out: None,
            ..analysis::merge(runs)
        };
        Ok(Compared {
            results,
            evidence,
            interim,
        })
    }

    pub fn report(&self, compared: Compared) -> Outcome {
        let conclusions = analysis::analyse(&compared.results, None);
        let page = report::write(&self.folder, &conclusions);
        // Even if the report could not be written, so that the run is not lost.
        crate::print(&report::brief(&conclusions))?;
        let page = page.map_err(self.cannot_write())?;
        compared.interim.end();
        if let Err(error) = self
            .flags
            .open
            .then(|| sys::open_in_browser(&page))
            .transpose()
        {
            crate::tell(format_args!("warning: cannot open the report: {error}"));
        }
        crate::print(&format!("\nReport: {}\n", page.display()))?;
        let mut changes = compared.results.diff.iter().flat_map(|it| &it.changes);
        if changes.any(|it| it.test.is_some()) {
            let tests = self.folder.join("tests");
            crate::print(&format!(
                "Tests that show the changes: {}\n",
                tests.display()
            ))?;
        }
        Ok(ExitCode::from(conclusions.exit_code()))
    }
}
