//! The cases that come before all others: the one asked for, saved failures, and the fuzzer's crashes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::token::ReplayToken;
use super::{Check, Origin, fuzzed, queries, saved, settings};
use crate::problem::Case;
use crate::results::Verdict;
use crate::run::Stop;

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
        for path in self
            .settings
            .regressions
            .clone()
            .map_or_else(Vec::new, |folder| self.entries(&folder))
        {
            if saved::is_saved_failure(&path) {
                self.replay_saved(&path)?;
            }
        }
        for folder in self.settings.artifacts.clone() {
            // Any bytes are a case of any problem, so there is no need to know whose target it was.
            for target in self
                .entries(&folder)
                .into_iter()
                .filter(|target| target.is_dir())
            {
                self.entries(&target)
                    .iter()
                    .filter(|path| path.is_file())
                    .try_for_each(|path| self.replay_artifact(path))?;
            }
        }
        Ok(())
    }

    fn entries(&mut self, folder: &Path) -> Vec<PathBuf> {
        saved::entries(folder)
            .map_err(|message| self.state.fault(message, None))
            .unwrap_or_default()
    }

    fn replay_requested(&mut self, request: &str) -> Result<(), Stop> {
        // Cargo runs a test in its package's folder, and people type paths from the workspace's.
        let mut paths = [
            Path::new(request).to_owned(),
            settings::workspace_root().join(request),
        ]
        .into_iter();
        match (
            paths.find(|path| path.is_file()),
            request.parse::<ReplayToken>(),
        ) {
            (Some(path), _) if saved::is_saved_failure(&path) => self.replay_saved(&path),
            (Some(path), _) => self.replay_artifact(&path),
            (None, Ok(token)) => self.replay_token(token, TOKEN_TRIES, Origin::Replayed),
            (None, Err(reason)) => {
                self.state.fault(
                    format!("BAKEOFF_REPLAY names no file, and is no case either: {reason}"),
                    None,
                );
                Ok(())
            }
        }
    }

    fn replay_saved(&mut self, path: &Path) -> Result<(), Stop> {
        match saved::load(path) {
            Ok((token, verdict)) => {
                let tries = if verdict == Verdict::Flaky {
                    FLAKY_TRIES
                } else {
                    1
                };
                self.replay_token(token, tries, Origin::Saved(path.to_owned()))
            }
            Err(message) => {
                self.state.fault(message, None);
                Ok(())
            }
        }
    }

    fn replay_artifact(&mut self, path: &Path) -> Result<(), Stop> {
        match fs::read(path) {
            Ok(bytes) => {
                self.replay_case(fuzzed::case(&self.problem, &bytes), 1, Origin::Generated)
            }
            Err(error) => {
                self.state.fault(
                    format!(
                        "the fuzzer's crash {} cannot be read: {error}",
                        path.display()
                    ),
                    None,
                );
                Ok(())
            }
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
                match queries::input(&mut *self.runner, &case)? {
                    Some(now) if now.fingerprint == fingerprint => {
                        return self.replay_case(case, tries, origin);
                    }
                    Some(now) => format!(
                        "the generator changed, and shape `{}` now gives {}",
                        token.shape, now.text
                    ),
                    None => format!(
                        "the generator changed, and shape `{}` now fails to make it",
                        token.shape
                    ),
                }
            }
        };
        let message = match origin {
            Origin::Saved(path) => format!(
                "the saved failure {} no longer gives its input: {change}. The old input was {}. Keep it with `Problem::input` or in a test of your own, then delete the file.",
                path.display(),
                token.input.as_deref().unwrap_or("not recorded"),
            ),
            _ => format!("BAKEOFF_REPLAY no longer gives the input that failed: {change}"),
        };
        self.state.fault(message, None);
        Ok(())
    }

    fn replay_case(&mut self, case: Case, tries: usize, origin: Origin) -> Result<(), Stop> {
        if self.settings.shapes_of(&self.problem).contains(&case.shape) {
            self.run_for(TRIES_TIME, &vec![case; tries], &origin)?;
        }
        Ok(())
    }
}
