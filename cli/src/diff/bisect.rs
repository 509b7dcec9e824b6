//! `cargo bakeoff bisect`: the first commit at which `diff` finds a change.
//!
//! It compares the two ends once. At each commit between, it tries only what showed a change there.

use clap::builder::NonEmptyStringValueParser;
use results::{Bisect, Diff};

use super::changed::{NEW, OLD};
use super::described::Finding;
use super::flags::Flags;
use super::session::{Evidence, Session};
use super::times::{Times, benches};
use super::{packages, witness};
use crate::Outcome;

/// A commit is timed so often before it is skipped as undecided.
const TRIES: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// A git revision that does not have the change
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    good: String,
    /// A later revision that has it
    #[arg(default_value = "HEAD", value_parser = NonEmptyStringValueParser::new())]
    bad: String,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args) -> Outcome {
    let session = Session::new(&args.flags)?;
    let history = session.project.history()?;
    let (first, mut bad) = (history.commit(&args.good)?, history.commit(&args.bad)?);
    if !history.is_ancestor(&first, &bad) {
        return Err(format!("`{}` is not among the commits that lead to `{}`. Name the earlier one first, or their `git merge-base`", args.good, args.bad).into());
    }
    let mut compared = session.compare([&args.good, &args.bad])?;
    (compared.evidence.problems).retain(|it| !is_as_old_as(&session, &args.good, it));
    let (evidence, mut bisect) = (&compared.evidence, Bisect::default());
    let has_evidence = !evidence.benches.is_empty()
        || !evidence.problems.is_empty()
        || evidence
            .libraries
            .iter()
            .any(|it| !it.1.is_empty() || it.2.is_some());
    let diff = compared
        .results
        .diff
        .as_mut()
        .expect("a comparison has one");
    let mut good = vec![first];
    while has_evidence && bisect.commit.is_none() {
        let mut suspects = history.suspects(&bad, &good)?;
        suspects.retain(|it| *it != bad);
        let Some(commit) = suspects
            .iter()
            .find(|it| !bisect.skipped.contains(it))
            .cloned()
        else {
            (bisect.subject, bisect.commit, bisect.alternatives) =
                (history.subject(&bad)?, Some(bad.clone()), suspects);
            continue;
        };
        crate::tell(format_args!(
            "Trying {commit:.12}, of {} that may still be the first",
            suspects.len() + 1
        ));
        match has_change(&session, [&args.good, &commit], evidence, diff) {
            Ok(true) => bad = commit,
            Ok(false) => good.push(commit),
            Err(cause) => {
                protocol::go_on().map_err(|_| "the run was stopped")?;
                crate::tell(format_args!(
                    "Skipping {commit:.12}: {}",
                    cause.lines().next().unwrap_or_default()
                ));
                bisect.skipped.push(commit);
            }
        }
    }
    if !has_evidence && diff.changes.iter().any(results::Change::fails) {
        crate::tell(
            "warning: no test shows these changes again, so their commit cannot be looked for",
        );
    }
    diff.bisect = Some(bisect);
    session.report(compared)
}

/// A contender may have disagreed with the others all along, and then no later commit is to blame.
fn is_as_old_as(session: &Session, good: &str, finding: &Finding) -> bool {
    if finding.case.is_none() {
        return false;
    }
    let problem = &finding.problem;
    crate::tell(format_args!("Checking that `{problem}` passes at {good}"));
    let fails = session.problems(&finding.package, [good; 2]).show(finding) == Ok(Some(true));
    if fails {
        crate::tell(format_args!(
            "warning: `{problem}` fails at `{good}` too, so its commit is not looked for"
        ));
    }
    fails
}

/// Whether any of the `evidence` shows a change between these builds. It is an error if none does and some cannot be tried.
fn has_change(
    session: &Session,
    names: [&str; 2],
    evidence: &Evidence,
    found: &Diff,
) -> Result<bool, String> {
    let (sides, mut obstacle) = (session.sides(names, false)?, None);
    for (package, witnesses, trial) in evidence
        .libraries
        .iter()
        .filter(|it| !it.1.is_empty() || it.2.is_some())
    {
        let chosen = packages::choose(&sides, Some(package))?;
        let members = [&chosen[0].0[OLD], &chosen[0].0[NEW]];
        if !witnesses.is_empty() {
            let shown = witness::show_changes(
                &Vec::from_iter(witnesses),
                &session.targets(&sides, members, false)?,
                !session.flags.no_sandbox,
            )?;
            if shown.contains(&Some(true)) {
                return Ok(true);
            }
            obstacle = obstacle.or(shown
                .contains(&None)
                .then(|| "a test of a change does not compile there".to_owned()));
        }
        if let Some(trial) = trial {
            let both = session.targets(&sides, members, true)?;
            let times = decided(|| trial.clone().run(&both, &|_| false, false).map(settled))?;
            if times.have_regressed() {
                return Ok(true);
            }
        }
    }
    if !evidence.benches.is_empty() {
        let slower = analysis::JudgedTiming::all(found)
            .into_iter()
            .filter(|it| it.fails())
            .map(|it| &it.timing.name);
        let wanted = Vec::from_iter(
            slower.chain(
                found
                    .untimed
                    .iter()
                    .filter(|it| it.fails)
                    .map(|it| &it.name),
            ),
        );
        let (whole, is_wanted) = (session.sides(names, true)?, |name: &str| {
            wanted.iter().any(|it| *it == name)
        });
        let request = session.request(&is_wanted, &|_, _| false, false);
        let times = decided(|| {
            let (times, _) = benches::compare(whole.each_ref(), [&evidence.benches; 2], &request)?;
            Ok(settled(times))
        })?;
        if times.have_regressed() {
            return Ok(true);
        }
        obstacle = obstacle.or(times.untimed.into_iter().next().map(|it| it.reason));
    }
    for finding in &evidence.problems {
        match decided(|| session.problems(&finding.package, names).show(finding)) {
            Ok(true) => return Ok(true),
            shown => obstacle = obstacle.or(shown.err()),
        }
    }
    obstacle.map_or(Ok(false), Err)
}

/// Times that have regressed, or are shown not to have. To take any others for good would blame a later commit.
fn settled(times: Times) -> Option<Times> {
    let is_open =
        (times.timings.iter().filter_map(analysis::JudgedTiming::of)).any(|it| it.is_open);
    (times.have_regressed() || !is_open).then_some(times)
}

fn decided<T>(mut time: impl FnMut() -> Result<Option<T>, String>) -> Result<T, String> {
    let first = (0..TRIES).find_map(|_| time().transpose());
    first.unwrap_or(Err("its times stay undecided".into()))
}

#[cfg(test)]
mod tests {
    use results::{Rounds, Timing, TimingSource};

    use super::*;

    fn times(new: [f64; 2]) -> Result<Option<Times>, String> {
        let rounds = |samples: [f64; 2]| Rounds {
            samples: samples.repeat(10),
            weights: vec![1; 20],
            ..Rounds::default()
        };
        let timing = Timing {
            package: "it".into(),
            name: "work".into(),
            source: TimingSource::Divan,
            rounds: [[100.0; 2], new].map(rounds),
            fail_above: 10.0,
            comparisons: 1,
            allowed: false,
            was_edited: false,
            code: Vec::new(),
            grew: Vec::new(),
        };
        Ok(settled(Times {
            timings: vec![timing],
            untimed: Vec::new(),
        }))
    }

    #[test]
    fn a_commit_whose_times_are_undecided_is_timed_again_and_is_never_good() {
        let (same, noisy, slow) = ([100.0, 101.0], [10.0, 220.0], [300.0, 301.0]);
        assert!(!decided(|| times(same)).unwrap().have_regressed());
        assert!(decided(|| times(noisy)).is_err());
        let mut all = [noisy, slow].into_iter();
        assert!(
            decided(|| times(all.next().unwrap()))
                .unwrap()
                .have_regressed()
        );
    }
}
