//! The inputs that no shape draws: fixed ones, and the files of a corpus.

use std::time::Duration;

use protocol::{Case, Placement, Recipe, Stop, catch, derive_seed};

use super::{Check, Origin};

/// So many files are also tried with an input for each contender, which takes a new process each time.
const FILES_TRIED_APART: usize = 8;

/// A note names so many of the files that a parser declined.
const FILES_NAMED: usize = 20;

impl Check {
    /// The one case of each of `shapes` that has only one.
    pub fn fixed_cases(&self, shapes: &[usize]) -> Vec<Case> {
        let case = |&shape: &usize| {
            let size = self.problem.shapes[shape].fixed_size()?;
            Some(Case {
                placement: Placement::of(derive_seed(self.settings.seed, shape as u64)),
                ..Case::new(shape, size, Recipe::Tape(Vec::new()))
            })
        };
        shapes.iter().filter_map(case).collect()
    }

    /// Tries those cases, and gives the ones that have an input.
    pub(super) fn try_fixed(&mut self, shapes: &[usize]) -> Result<Vec<Case>, Stop> {
        let (mut tried, mut files) = (Vec::new(), 0);
        for case in self.fixed_cases(shapes) {
            let done = self.run_for(
                Duration::MAX,
                std::slice::from_ref(&case),
                &Origin::Generated,
            )?;
            // With nobody left to judge, no input was made.
            let is_unseen = done.passed == 0 && !self.state.abandoned.contains(&case.shape);
            if done.lacks_input
                || (is_unseen && matches!(catch(self.runner.load(&case, 0))?, Ok(None)))
            {
                self.state.declined_files.push(case.shape);
                continue;
            }
            let is_file = self.problem.shapes[case.shape].file().is_some();
            files += usize::from(is_file);
            if !is_file || files <= FILES_TRIED_APART {
                self.try_apart(&case, &done.compared_throughout())?;
                self.try_placements(&case, &Origin::Generated)?;
            }
            tried.push(case);
        }
        self.note_declined_files();
        Ok(tried)
    }

    /// The shapes that are files which their parser declines, in order.
    pub fn declined_files(&self) -> &[usize] {
        &self.state.declined_files
    }

    fn note_declined_files(&mut self) {
        let problem = self.problem.clone();
        let corpus_of = |shape: usize| problem.shapes[shape].file().map(|it| &it.corpus);
        let name_of = |shape: usize| corpus_of(shape).map(|it| &it.name);
        for declined in self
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
                self.state.fault(message, None);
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
            self.state.note(format!(
                "The parser declined {} of {all} {}s: `{}`{}.",
                declined.len(),
                corpus.noun(),
                Vec::from_iter(named).join("`, `"),
                more.unwrap_or_default()
            ));
        }
    }
}
