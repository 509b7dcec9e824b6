//! The cases that come before all others: the one asked for, saved failures, and the fuzzer's crashes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use protocol::{Case, Recipe, Shape, Stop, Verdict, fuzzed};
use sys::workspace;

use crate::check::Check;
use crate::origin::Origin;
use crate::saved::{self, SavedFailure};
use crate::stages::{placements, share};
use crate::token::ReplayToken;
use crate::{cases, hash_order, queries};

/// How often a case that was flaky is run.
const FLAKY_TRIES: usize = 64;

/// How often a token's case is run. A token does not say whether its failure was flaky.
const TOKEN_TRIES: usize = 8;

/// A slow contender gets no more tries of a case after this long.
const TRIES_TIME: Duration = Duration::from_secs(1);

pub(crate) struct Replay<'a> {
    check: &'a mut Check,
    /// The cases that have passed, and have yet to be put to each contender alone.
    passed: Vec<(Case, Origin)>,
}

impl<'a> Replay<'a> {
    pub fn new(check: &'a mut Check) -> Self {
        let passed = Vec::new();
        Self { check, passed }
    }

    pub fn run(mut self) -> Result<(), Stop> {
        if let Some(request) = self.check.settings.replay.clone() {
            self.replay_requested(&request)?;
        }
        for folder in Vec::from_iter(self.check.settings.regressions.clone()) {
            self.note_if_guessed(&folder);
            for path in self.entries(&folder, saved::is_saved_failure) {
                self.replay_file(&path)?;
            }
        }
        for folder in self.check.settings.artifacts.clone() {
            // Any bytes are a case of any problem, so there is no need to know whose target it was.
            for target in self.entries(&folder, Path::is_dir) {
                let crashes = self.entries(&target, Path::is_file);
                crashes.iter().try_for_each(|it| self.replay_artifact(it))?;
            }
        }
        // Nothing that is saved says whether it failed alone.
        let (cases, origins): (Vec<_>, Vec<_>) = self.passed.into_iter().unzip();
        share::try_alone(self.check, &cases, &|case| {
            &origins[cases.iter().position(|it| it == case).unwrap_or(0)]
        })
    }

    fn note_if_guessed(&mut self, folder: &Path) {
        if !folder.exists()
            && workspace::known_root().is_none()
            && folder == workspace::root().join(workspace::REGRESSIONS)
        {
            self.check.unreplayed.push(format!(
                "No saved failure was replayed, because no workspace was found from {}. Set BAKEOFF_REGRESSIONS to their folder.",
                workspace::root().display()
            ));
        }
    }

    fn entries(&mut self, folder: &Path, is_wanted: fn(&Path) -> bool) -> Vec<PathBuf> {
        let entries = saved::entries(folder).map_err(|message| self.cannot_replay(message));
        Vec::from_iter(entries.into_iter().flatten().filter(|path| is_wanted(path)))
    }

    /// Records that as a fault. The check goes on.
    fn cannot_replay(&mut self, message: String) -> Result<(), Stop> {
        self.check.state.fault(message, None);
        Ok(())
    }

    fn replay_requested(&mut self, request: &str) -> Result<(), Stop> {
        // Cargo runs a test in its package's folder, and people type paths from the workspace's.
        let paths = [request.into(), workspace::root().join(request)];
        let token = match (paths.iter().find(|path| path.is_file()), request.parse()) {
            (Some(path), _) if saved::is_saved_failure(path) => self.replay_file(path)?,
            (Some(path), _) => return self.replay_artifact(path),
            (None, Ok::<ReplayToken, _>(token)) if token.problem == self.check.problem.name => {
                self.replay_token(&token, TOKEN_TRIES, Origin::Replayed)?;
                Some(token)
            }
            (None, Ok(token)) => Some(token),
            (None, Err(reason)) => {
                return self.cannot_replay(format!(
                    "BAKEOFF_REPLAY names no file, and is no case either: {reason}"
                ));
            }
        };
        let Some(ReplayToken { problem, shape, .. }) = token else {
            return Ok(());
        };
        let is_left_out = |index| {
            !self
                .check
                .settings
                .shapes_of(&self.check.problem)
                .contains(&index)
        };
        let cause = match self.check.problem.shape_named(&shape) {
            _ if problem != self.check.problem.name => format!("it is a case of `{problem}`"),
            Some(index) if is_left_out(index) => format!("the filter leaves out shape `{shape}`"),
            _ => return Ok(()),
        };
        self.check.unreplayed.push(format!(
            "BAKEOFF_REPLAY was not run on `{}`: {cause}.",
            self.check.problem.name
        ));
        Ok(())
    }

    /// Replays the file if it is this problem's. Returns its case, under this problem's name if so.
    fn replay_file(&mut self, path: &Path) -> Result<Option<ReplayToken>, Stop> {
        let mut failure = match saved::load(path) {
            Ok(failure) => failure,
            Err(message) => return self.cannot_replay(message).map(|()| None),
        };
        if failure.token.problem == self.check.problem.name || self.was_renamed_from(&failure)? {
            failure.token.problem.clone_from(&self.check.problem.name);
            let tries = match failure.verdict {
                Verdict::Flaky | Verdict::Unknown => FLAKY_TRIES,
                _ => 1,
            };
            self.replay_token(&failure.token, tries, Origin::Saved(path.to_owned()))?;
        }
        Ok(Some(failure.token))
    }

    /// Whether this problem has the failure's contender, and makes its input with the same shape.
    /// If it is another problem's after all, it is still a valid case of this one.
    fn was_renamed_from(&mut self, failure: &SavedFailure) -> Result<bool, Stop> {
        let (token, problem) = (&failure.token, &self.check.problem);
        let has_contender = (problem.contenders.iter()).any(|it| it.name == failure.contender);
        let has_size = |&shape: &usize| {
            let checked = problem.checked_sizes(&problem.shapes[shape]);
            let largest = problem
                .sizes()
                .pop()
                .max(Some(problem.largest_checked(&problem.shapes[shape])));
            checked.contains(&token.size) || largest >= Some(token.size)
        };
        let shape = problem.shape_named(&token.shape).filter(has_size);
        let Some(shape) = shape.filter(|_| has_contender && token.size >= problem.min_size) else {
            return Ok(false);
        };
        let case = Case::new(shape, token.size, token.recipe.clone());
        let input = queries::input(&mut *self.check.runner, &case)?;
        Ok(input.is_some_and(|input| Some(input.fingerprint) == token.fingerprint))
    }

    fn replay_artifact(&mut self, path: &Path) -> Result<(), Stop> {
        let crash = format!("the fuzzer's crash {}", path.display());
        match fs::read(path).map(|bytes| fuzzed::case(&self.check.problem, &bytes)) {
            Ok(case) => self.replay_case(case, 1, Origin::Fuzzed),
            Err(error) => self.cannot_replay(format!("{crash} cannot be read: {error}")),
        }
    }

    fn replay_token(
        &mut self,
        token: &ReplayToken,
        tries: usize,
        origin: Origin,
    ) -> Result<(), Stop> {
        let mut cases = Vec::new();
        for token in token.earlier.iter().chain([token]) {
            match self.case_of(token)? {
                Ok(case) => cases.push(case),
                Err(change) => return self.refuse_changed(token, &change, origin),
            }
        }
        let last = cases.pop().expect("it has been pushed");
        self.replay_case(last.after(cases), tries, origin)
    }

    /// The case that gives a token's input, or else what has changed.
    fn case_of(&mut self, token: &ReplayToken) -> Result<Result<Case, String>, Stop> {
        // What was left of a file needs only its parser, and the file itself may be gone.
        let is_sibling = |it: &Shape| {
            it.file()
                .is_some_and(|it| token.shape.starts_with(&format!("{}/", it.corpus.name)))
        };
        let sibling = || {
            (self.check.problem.shapes.iter().position(is_sibling))
                .filter(|_| matches!(token.recipe, Recipe::Content(_)))
        };
        let Some(shape) = self
            .check
            .problem
            .shape_named(&token.shape)
            .or_else(sibling)
        else {
            return Ok(Err(format!("there is no shape `{}` any more", token.shape)));
        };
        if !self.check.problem.shapes[shape].is_fixed() && token.size < self.check.problem.min_size
        {
            return Ok(Err(format!(
                "its size, {}, is below `min_size` now",
                token.size
            )));
        }
        let case = Case::new(shape, token.size, token.recipe.clone());
        // Release 0.1.0 saved such steps.
        if let Some(start) = hash_order::start_of_unrepeatable(self.check, &case)? {
            return Ok(Ok(start));
        }
        let Some(fingerprint) = token.fingerprint else {
            return Ok(Ok(case));
        };
        let now = match queries::input(&mut *self.check.runner, &case)? {
            Some(now) if now.fingerprint == fingerprint => return Ok(Ok(case)),
            Some(now) => format!("gives {}", now.text),
            None => "fails to make it".to_owned(),
        };
        Ok(Err(format!(
            "the generator changed, and shape `{}` now {now}",
            token.shape
        )))
    }

    fn refuse_changed(
        &mut self,
        token: &ReplayToken,
        change: &str,
        origin: Origin,
    ) -> Result<(), Stop> {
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
        if self
            .check
            .settings
            .shapes_of(&self.check.problem)
            .contains(&case.shape)
        {
            // It was confirmed in a new process, and may need one.
            self.check.runner.restart();
            let done = cases::run_for(self.check, TRIES_TIME, &vec![case.clone(); tries], &origin)?;
            // Nothing that is saved says where its input lay.
            placements::try_placements(self.check, &case, &origin)?;
            self.passed
                .extend((done.passed > 0).then_some((case, origin)));
        }
        Ok(())
    }
}
