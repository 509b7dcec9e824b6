//! The cases that come before all others: the one asked for, saved failures, and the fuzzer's crashes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::token::ReplayToken;
use super::{Check, Origin, fuzzed, queries, saved};
use crate::problem::Case;
use crate::results::Verdict;
use crate::run::Stop;
use crate::workspace;

/// How often a case that was flaky is run.
const FLAKY_TRIES: usize = 64;

/// How often a token's case is run. A token does not say whether its failure was flaky.
const TOKEN_TRIES: usize = 8;

/// A slow contender gets no more tries of a case after this long.
const TRIES_TIME: Duration = Duration::from_secs(1);

impl Check {
    pub(super) fn replay(&mut self) -> Result<(), Stop> {
        if let Some(request) = self.settings.replay.clone() {
            self.replay_requested(&request)?;
        }
        for folder in Vec::from_iter(self.settings.regressions.clone()) {
            let saved = self.entries(&folder, saved::is_saved_failure);
            saved.iter().try_for_each(|path| self.replay_file(path))?;
        }
        for folder in self.settings.artifacts.clone() {
            // Any bytes are a case of any problem, so there is no need to know whose target it was.
            for target in self.entries(&folder, Path::is_dir) {
                let crashes = self.entries(&target, Path::is_file);
                crashes.iter().try_for_each(|it| self.replay_artifact(it))?;
            }
        }
        Ok(())
    }

    fn entries(&mut self, folder: &Path, is_wanted: fn(&Path) -> bool) -> Vec<PathBuf> {
        let entries = saved::entries(folder).map_err(|message| self.cannot_replay(message));
        Vec::from_iter(entries.into_iter().flatten().filter(|path| is_wanted(path)))
    }

    /// Records that as a fault. The check goes on.
    fn cannot_replay(&mut self, message: String) -> Result<(), Stop> {
        self.state.fault(message, None);
        Ok(())
    }

    fn replay_requested(&mut self, request: &str) -> Result<(), Stop> {
        // Cargo runs a test in its package's folder, and people type paths from the workspace's.
        let paths = [request.into(), workspace::root().join(request)];
        match (paths.iter().find(|path| path.is_file()), request.parse()) {
            (Some(path), _) if saved::is_saved_failure(path) => self.replay_file(path),
            (Some(path), _) => self.replay_artifact(path),
            (None, Ok(token)) => self.replay_token(token, TOKEN_TRIES, Origin::Replayed),
            (None, Err(reason)) => self.cannot_replay(format!(
                "BAKEOFF_REPLAY names no file, and is no case either: {reason}"
            )),
        }
    }

    fn replay_file(&mut self, path: &Path) -> Result<(), Stop> {
        let origin = Origin::Saved(path.to_owned());
        match saved::load(path) {
            Ok((token, Verdict::Flaky)) => self.replay_token(token, FLAKY_TRIES, origin),
            Ok((token, _)) => self.replay_token(token, 1, origin),
            Err(message) => self.cannot_replay(message),
        }
    }

    fn replay_artifact(&mut self, path: &Path) -> Result<(), Stop> {
        let crash = format!("the fuzzer's crash {}", path.display());
        match fs::read(path).map(|bytes| fuzzed::case(&self.problem, &bytes)) {
            Ok(case) => self.replay_case(case, 1, Origin::Generated),
            Err(error) => self.cannot_replay(format!("{crash} cannot be read: {error}")),
        }
    }

    fn replay_token(
        &mut self,
        token: ReplayToken,
        tries: usize,
        origin: Origin,
    ) -> Result<(), Stop> {
        if token.problem != self.problem.name {
            return Ok(());
        }
        let is_generated = |shape: usize| !self.problem.shapes[shape].is_fixed();
        let change = match self.problem.shape_named(&token.shape) {
            None => format!("there is no shape `{}` any more", token.shape),
            Some(shape) if is_generated(shape) && token.size < self.problem.min_size => {
                format!("its size, {}, is below `min_size` now", token.size)
            }
            Some(shape) => {
                let case = Case::new(shape, token.size, token.recipe);
                let Some(fingerprint) = token.fingerprint else {
                    return self.replay_case(case, tries, origin);
                };
                let now = match queries::input(&mut *self.runner, &case)? {
                    Some(now) if now.fingerprint == fingerprint => {
                        return self.replay_case(case, tries, origin);
                    }
                    Some(now) => format!("gives {}", now.text),
                    None => "fails to make it".to_owned(),
                };
                format!(
                    "the generator changed, and shape `{}` now {now}",
                    token.shape
                )
            }
        };
        self.cannot_replay(match origin {
            Origin::Saved(path) => format!(
                "the saved failure {} no longer gives its input: {change}. The old input was {}. Keep it with `Problem::input` or in a test of your own, then delete the file.",
                path.display(),
                token.input.as_deref().unwrap_or("not recorded"),
            ),
            _ => format!("BAKEOFF_REPLAY no longer gives the input that failed: {change}"),
})
    }

    fn replay_case(&mut self, case: Case, tries: usize, origin: Origin) -> Result<(), Stop> {
        if self.settings.shapes_of(&self.problem).contains(&case.shape) {
            self.run_for(TRIES_TIME, &vec![case; tries], &origin)?;
        }
        Ok(())
    }
}
