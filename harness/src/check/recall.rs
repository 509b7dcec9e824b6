//! The cases that come before all others: the one asked for, saved failures, and the fuzzer's crashes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::sitting::Origin;
use super::ticket::Ticket;
use super::{Check, Interrupted, fuzzed, saved, settings};
use crate::problem::{Case, Source};
use crate::results::Verdict;

/// How often a case that was flaky is run.
const FLAKY_TRIES: usize = 64;

/// How often a ticket's case is run. A ticket does not say whether its failure was flaky.
const TICKET_TRIES: usize = 8;

/// A slow contender gets no more tries of a case after this long.
const TRIES_TIME: Duration = Duration::from_secs(1);

impl Check {
    pub(super) fn recall(&mut self) -> Result<(), Interrupted> {
        if let Some(request) = self.settings.replay.clone() {
            self.recall_requested(&request)?;
        }
        for path in self
            .settings
            .regressions
            .clone()
            .map_or_else(Vec::new, |folder| self.entries(&folder))
        {
            if saved::is_saved_failure(&path) {
                self.recall_saved(&path)?;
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
                    .try_for_each(|path| self.recall_artifact(path))?;
            }
        }
        Ok(())
    }

    fn entries(&mut self, folder: &Path) -> Vec<PathBuf> {
        saved::entries(folder)
            .map_err(|message| self.docket.fault(message, None))
            .unwrap_or_default()
    }

    fn recall_requested(&mut self, request: &str) -> Result<(), Interrupted> {
        // Cargo runs a test in its package's folder, and people type paths from the workspace's.
        let mut paths = [
            Path::new(request).to_owned(),
            settings::workspace_root().join(request),
        ]
        .into_iter();
        match (paths.find(|path| path.is_file()), request.parse::<Ticket>()) {
            (Some(path), _) if saved::is_saved_failure(&path) => self.recall_saved(&path),
            (Some(path), _) => self.recall_artifact(&path),
            (None, Ok(ticket)) => self.recall_ticket(ticket, TICKET_TRIES, Origin::Replayed),
            (None, Err(reason)) => {
                self.docket.fault(
                    format!("BAKEOFF_REPLAY names no file, and is no case either: {reason}"),
                    None,
                );
                Ok(())
            }
        }
    }

    fn recall_saved(&mut self, path: &Path) -> Result<(), Interrupted> {
        match saved::load(path) {
            Ok(saved) => {
                let tries = if saved.verdict == Verdict::Flaky {
                    FLAKY_TRIES
                } else {
                    1
                };
                self.recall_ticket(saved.ticket, tries, Origin::Saved(path.to_owned()))
            }
            Err(message) => {
                self.docket.fault(message, None);
                Ok(())
            }
        }
    }

    fn recall_artifact(&mut self, path: &Path) -> Result<(), Interrupted> {
        match fs::read(path) {
            Ok(bytes) => {
                self.recall_case(fuzzed::case(&self.problem, &bytes), 1, Origin::Generated)
            }
            Err(error) => {
                self.docket.fault(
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

    fn recall_ticket(
        &mut self,
        ticket: Ticket,
        tries: usize,
        origin: Origin,
    ) -> Result<(), Interrupted> {
        if ticket.problem != self.problem.name {
            return Ok(());
        }
        let is_generated =
            |shape: usize| !matches!(self.problem.shapes[shape].source, Source::Fixed { .. });
        let change = match self.problem.shape_named(&ticket.shape) {
            None => format!("there is no shape `{}` any more", ticket.shape),
            Some(shape) if is_generated(shape) && ticket.size < self.problem.min_size => {
                format!("its size, {}, is below `min_size` now", ticket.size)
            }
            Some(shape) => {
                let case = Case {
                    shape,
                    size: ticket.size,
                    recipe: ticket.recipe,
                };
                let Some(fingerprint) = ticket.fingerprint else {
                    return self.recall_case(case, tries, origin);
                };
                match self.worker.sketch(&case)? {
                    Some(now) if now.fingerprint == fingerprint => {
                        return self.recall_case(case, tries, origin);
                    }
                    Some(now) => format!(
                        "the generator changed, and shape `{}` now gives {}",
                        ticket.shape, now.text
                    ),
                    None => format!(
                        "the generator changed, and shape `{}` now fails to make it",
                        ticket.shape
                    ),
                }
            }
        };
        let message = match origin {
            Origin::Saved(path) => format!(
                "the saved failure {} no longer gives its input: {change}. The old input was {}. Keep it with `Problem::input` or in a test of your own, then delete the file.",
                path.display(),
                ticket.input.as_deref().unwrap_or("not recorded"),
            ),
            _ => format!("BAKEOFF_REPLAY no longer gives the input that failed: {change}"),
        };
        self.docket.fault(message, None);
        Ok(())
    }

    fn recall_case(&mut self, case: Case, tries: usize, origin: Origin) -> Result<(), Interrupted> {
        if self.settings.shapes_of(&self.problem).contains(&case.shape) {
            let seats = self.docket.seats(case.shape, TRIES_TIME);
            self.sit(&vec![case; tries], seats, &origin)?;
        }
        Ok(())
    }
}
