//! What fits a screen: the verdict, then what needs action, then one table for each problem.

use analysis::{Conclusions, ProblemConclusions, Speed};
use wording::Account;

use super::{diff, draw, in_full, joined, lines, shapes, times, unreached};
use crate::facts;
use crate::sentences::{run_notes, say, sentences};
use crate::table::{self, Table};
use crate::text::{Text, printable};

/// A table of changes has at most this many rows. The worst come first.
const MOST_CHANGES: usize = 15;

pub fn brief(conclusions: &Conclusions) -> String {
    joined(blocks(conclusions))
}

/// The same, without what has been printed of the conclusions that were `shown` while the run went on.
pub fn brief_after(shown: &Conclusions, conclusions: &Conclusions) -> String {
    let verdicts = |it: &Conclusions| {
        Vec::from_iter(
            it.problems
                .iter()
                .map(|it| it.results.checked.account(&it.title)),
        )
    };
    if verdicts(shown) != verdicts(conclusions) {
        return format!("\nThe verdict above has changed.\n{}", brief(conclusions));
    }
    let (before, after) = (doubts(shown), doubts(conclusions));
    String::from_iter(
        after
            .into_iter()
            .filter(|it| !before.contains(it))
            .map(|it| it + "\n"),
    )
}

fn blocks(conclusions: &Conclusions) -> Vec<String> {
    let report = facts::report(conclusions, facts::problem);
    let mut blocks = vec![lines(
        "",
        [printable(say("run.headline", &report))]
            .into_iter()
            .chain(doubts(conclusions)),
    )];
    blocks.extend(conclusions.results.diff.iter().flat_map(diff));
    blocks.extend(
        conclusions
            .problems
            .iter()
            .map(|it| lines("", it.results.checked.account(&it.title).lines())),
    );
    blocks.push(unreached(conclusions.results));
    if let Some(comparison) = &conclusions.comparison {
        blocks.push(
            say("baseline.headline", comparison).to_string()
                + "\n"
                + &lines("  ", sentences("baseline.notes", &report)),
        );
        blocks.push(worst(table::changes(comparison)));
    } else if let Some(revision) = &conclusions.revision {
        let moved = revision
            .figures
            .times
            .iter()
            .filter(|it| [Speed::Slower, Speed::Faster].contains(&it.speed));
        blocks.push(lines("  ", sentences("against.details", revision)));
        blocks.extend(
            [
                table::against_of(moved.collect()),
                table::other_changes(revision),
            ]
            .map(worst),
        );
    } else {
        blocks.extend(conclusions.problems.iter().flat_map(ranking));
    }
    blocks.iter().map(|it| it.trim_end().to_owned()).collect()
}

/// The warnings, and why the results are less than a whole run.
fn doubts(conclusions: &Conclusions) -> Vec<String> {
    let mut all = Vec::new();
    for problem in &conclusions.problems {
        let warning = |it| Text::of_note(&format!("Warning on `{}`: {it}", problem.title));
        all.extend(problem.results.checked.warnings.iter().map(warning));
    }
    all.extend(
        run_notes(&conclusions.results.problems)
            .iter()
            .map(|it| it.to_note().into()),
    );
    all.extend((conclusions.revision.iter()).flat_map(|it| it.notes.iter().map(Text::from)));
    all.extend(sentences(
        "run.limits",
        facts::report(conclusions, facts::problem),
    ));
    all.iter().map(printable).collect()
}

fn worst(mut table: Table) -> String {
    let more = table.rows.len().saturating_sub(MOST_CHANGES);
    table.rows.truncate(MOST_CHANGES);
    draw(&table, in_full)
        + &if more > 0 {
            format!("\n  and {more} more, which the report shows")
        } else {
            String::new()
        }
}

/// With several shapes, its table is the overall one.
fn ranking(problem: &ProblemConclusions) -> Vec<String> {
    let mut said = sentences("problem.conclusions", facts::problem(problem));
    // They say how far the check went.
    said.extend(problem.results.checked.notes.iter().map(Text::from));
    let conclusions = printable(&problem.title) + "\n" + &lines("  ", said);
    let table = if shapes(problem).len() > 1 {
        vec![draw(&table::overall(problem), in_full)]
    } else {
        times(problem)
    };
    [vec![conclusions], table].concat()
}
