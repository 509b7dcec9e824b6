//! `cargo bakeoff bisect`: the first commit at which `diff` finds a change.
//!
//! It compares the two ends once. At each commit between, it tries only what showed a change there.

use clap::builder::NonEmptyStringValueParser;
use results::{Bisect, Diff};

use super::changed::{NEW, OLD};
use super::session::{Evidence, Session};
use super::times::benches;
use super::{Flags, packages, witness};
use crate::Outcome;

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
    let (evidence, mut bisect) = (&compared.evidence, Bisect::default());
    let has_evidence = !evidence.benches.is_empty()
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
        if let Some(trial) = trial
            && trial
                .clone()
                .run(&session.targets(&sides, members, true)?, &|_| false, false)?
                .have_regressed()
        {
            return Ok(true);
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
        let (times, _) = benches::compare(
            whole.each_ref(),
            [&evidence.benches; 2],
            &session.request(&is_wanted, &|_, _| false, false),
        )?;
        if times.have_regressed() {
            return Ok(true);
        }
        obstacle = obstacle.or(times.untimed.into_iter().next().map(|it| it.reason));
    }
    obstacle.map_or(Ok(false), Err)
}
