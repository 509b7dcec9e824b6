//! The inputs that no shape draws: fixed ones, and the files of a corpus.

use std::time::Duration;

use protocol::{Case, Placement, Recipe, Stop, catch, derive_seed};

use crate::cases;
use crate::check::Check;
use crate::origin::Origin;
use crate::stages::{apart, placements};

/// So many files are also tried with an input for each contender, which takes a new process each time.
const FILES_TRIED_APART: usize = 8;

/// A note names so many of the files that a parser declined.
const FILES_NAMED: usize = 20;

/// The one case of each of `shapes` that has only one.
pub fn fixed_cases(check: &Check, shapes: &[usize]) -> Vec<Case> {
    let case = |&shape: &usize| {
        let size = check.problem.shapes[shape].fixed_size()?;
        Some(Case {
            placement: Placement::of(derive_seed(check.settings.seed, shape as u64)),
            ..Case::new(shape, size, Recipe::Tape(Vec::new()))
        })
    };
    shapes.iter().filter_map(case).collect()
}

/// Tries those cases, and gives the ones that have an input.
pub(crate) fn try_fixed(check: &mut Check, shapes: &[usize]) -> Result<Vec<Case>, Stop> {
    let (mut tried, mut files) = (Vec::new(), 0);
    for case in fixed_cases(check, shapes) {
        let done = cases::run_for(
            check,
            Duration::MAX,
            std::slice::from_ref(&case),
            &Origin::Generated,
        )?;
        // With nobody left to judge, no input was made.
        let is_unseen = done.passed == 0 && !check.state.abandoned.contains(&case.shape);
        if done.lacks_input
            || (is_unseen && matches!(catch(check.runner.load(&case, 0))?, Ok(None)))
        {
            check.state.declined_files.push(case.shape);
            continue;
        }
        let is_file = check.problem.shapes[case.shape].file().is_some();
        files += usize::from(is_file);
        if !is_file || files <= FILES_TRIED_APART {
            apart::try_apart(check, &case, &done.compared_throughout())?;
            placements::try_placements(check, &case, &Origin::Generated)?;
        }
        tried.push(case);
    }
    note_declined_files(check);
    Ok(tried)
}

fn note_declined_files(check: &mut Check) {
    let problem = check.problem.clone();
    let corpus_of = |shape: usize| problem.shapes[shape].file().map(|it| &it.corpus);
    let name_of = |shape: usize| corpus_of(shape).map(|it| &it.name);
    for declined in check
        .declined_files()
        .to_vec()
        .chunk_by(|&a, &b| name_of(a) == name_of(b))
    {
        let corpus = corpus_of(declined[0]).expect("only a file is declined");
        let all = (0..problem.shapes.len())
            .filter(|&it| name_of(it) == Some(&corpus.name))
            .count();
        if declined.len() == all {
            let (name, folder) = (&corpus.name, corpus.folder.as_ref());
            let message = match folder {
                Some(folder) => {
                    format!("the parser of corpus `{name}` declines every file in {folder}")
                }
                None => format!("the parser of `{name}` declines every example"),
            };
            check.state.fault(message, None);
            continue;
        }
        let named = declined
            .iter()
            .take(FILES_NAMED)
            .map(|&it| &*problem.shapes[it].name);
        let more = declined
            .len()
            .checked_sub(FILES_NAMED + 1)
            .map(|it| format!(" and {} more", it + 1));
        check.state.note(format!(
            "The parser declined {} of {all} {}s: `{}`{}.",
            declined.len(),
            corpus.noun(),
            Vec::from_iter(named).join("`, `"),
            more.unwrap_or_default()
        ));
    }
}
