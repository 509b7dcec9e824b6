//! What a check found, in plain text.

use super::{CaseReport, Checked, ContenderCheck, Exhaustive, FailureReport, Limit, Role, Verdict};

impl Checked {
    /// A paragraph on each thing that fails the check. It is empty if the check passed.
    pub fn account(&self, problem: &str) -> String {
        let faults = self.faults.iter().map(|fault| {
            let mut lines = vec![format!("{problem}: {}", fault.message)];
            if let Some(case) = &fault.case {
                lines.extend([
                    format!("input: {}", case.input),
                    origin(case),
                    format!("replay: {}", case.replay),
                ]);
            }
            lines
        });
        // A fault leaves everyone unjudged, and there is no need to say so of each.
        let failed = (self.contenders.iter())
            .filter(|it| !it.passed() && (it.failure.is_some() || self.faults.is_empty()));
        let paragraphs = faults.chain(failed.flat_map(|contender| contender.account(problem)));
        Vec::from_iter(paragraphs.map(|lines| lines.join("\n") + "\n")).join("\n")
    }

    /// A paragraph on each known-wrong contender that was caught by the case that was asked for.
    pub fn replayed_mistakes(&self, problem: &str) -> String {
        let is_replayed = |it: &FailureReport| it.case.found_by == "BAKEOFF_REPLAY";
        let caught = (self.contenders.iter())
            .filter(|it| it.role == Role::KnownWrong && it.failure.iter().any(is_replayed));
        caught
            .map(|it| it.account(problem)[0].join("\n") + "\n\n")
            .collect()
    }

    /// A line on each thing that went well, and on each limit of the check.
    pub fn coverage(&self, problem: &str) -> String {
        let mut lines = Vec::new();
        for contender in self.contenders.iter().filter(|it| it.passed()) {
            let ContenderCheck { name, verdict, .. } = contender;
            let compared = cases(contender.cases_compared);
            lines.push(match (&contender.failure, contender.cases_skipped) {
                (Some(failure), _) => format!(
                    "{name} is known to be wrong, and was caught: {verdict} on {}",
                    failure.case.input
                ),
                (None, 0) => format!("{name} agrees on {compared}"),
                (None, skipped) => (contender.slow_verdict()).unwrap_or(format!(
                    "{name} agrees on {compared}, and skipped {skipped}"
                )),
            });
            lines.extend(contender.limits.iter().map(|limit| limit.told_of(name)));
            lines.extend(contender.deviations());
        }
        lines.extend(self.exhaustive.iter().map(Exhaustive::told));
        let lines = lines.iter().chain(&self.notes);
        lines.map(|line| format!("{problem}: {line}\n")).collect()
    }

    /// A line on each warning, and on each contender that was too slow to check in full.
    pub fn doubts(&self, problem: &str) -> String {
        let warning = |warning| format!("warning: {problem}: {warning}\n");
        let mut lines: String = self.warnings.iter().map(warning).collect();
        for it in &self.contenders {
            let timeouts = (it.limits.iter()).filter(|limit| limit.verdict == Verdict::Timeout);
            let all = (it.slow_verdict().into_iter())
                .chain(timeouts.map(|limit| limit.told_of(&it.name)));
            lines.extend(all.map(|line| format!("{problem}: {line}\n")));
        }
        lines
    }
}

impl Exhaustive {
    pub fn told(&self) -> String {
        let Self {
            shape,
            up_to,
            cases,
        } = self;
        match cases {
            Some(count) => format!("all {count} cases of shape `{shape}` were tried"),
            None => format!("every case of shape `{shape}` up to size {up_to} was tried"),
        }
    }
}

impl Limit {
    fn told_of(&self, contender: &str) -> String {
        let lacking = self.verdict.resource();
        format!(
            "{contender} ran out of {lacking} on shape `{}` at size {}, and was not checked from there on",
            self.shape, self.size
        )
    }
}

impl ContenderCheck {
    fn slow_verdict(&self) -> Option<String> {
        let missed = (self.cases_too_slow).filter(|_| self.verdict == Verdict::Agrees)?;
        let (name, compared) = (&self.name, self.cases_compared);
        let offered = cases(compared + missed);
        Some(format!(
            "{name} agrees on only {compared} of {offered}, and was too slow for the rest"
        ))
    }

    /// The lines of each paragraph.
    fn account(&self, problem: &str) -> Vec<Vec<String>> {
        let heading = match self.role {
            Role::Reference => format!("{problem}: {} (the reference)", self.name),
            _ => format!("{problem}: {}", self.name),
        };
        if self.failure.is_none() {
            return vec![vec![match (self.verdict, self.cases_skipped) {
                (verdict, _) if verdict == Verdict::Unknown || self.role == Role::Unknown => {
                    format!("{heading}: its role or its verdict is from a later release of bakeoff")
                }
                (Verdict::Agrees, _) => format!(
                    "{heading} is marked `known_wrong`, but was not caught in {}",
                    cases(self.cases_compared)
                ),
                (_, 0) => format!(
                    "{heading}: skipped: it was compared on no case, because no rival answered"
                ),
                (_, skipped) => {
                    format!("{heading}: skipped: it was compared on no case, and skipped {skipped}")
                }
            }]];
        }
        let paragraph = |(verdict, failure): (_, &FailureReport)| {
            failure.account(format!("{heading}: {}", failure.named(verdict)))
        };
        self.failures().map(paragraph).collect()
    }

    /// A line on each known difference that it showed, and on its errors.
    fn deviations(&self) -> Vec<String> {
        let (name, mut lines) = (&self.name, Vec::new());
        for allowed in self.allowed.iter().filter(|it| it.cases > 0) {
            let example = (allowed.example.iter()).map(|it| {
                format!(
                    ", such as {}: expected {}, got {}",
                    it.input, it.expected, it.got
                )
            });
            lines.push(format!(
                "{name} differs as `{}` allows on {}{}",
                allowed.name,
                cases(allowed.cases),
                String::from_iter(example)
            ));
        }
        if let Some(error) = &self.max_error {
            let figures = [
                format!("absolute error is {:.2e}", error.absolute),
                format!("relative error is {:.2e}", error.relative),
                format!("error is {} ulps", error.ulps),
            ];
            let seen = figures.into_iter().zip(&error.inputs);
            lines.extend(seen.filter_map(|(figure, input)| {
                Some(format!("{name}'s largest {figure}, on {}", input.as_ref()?))
            }));
            lines.extend((error.ulps == 0.0).then(|| format!("{name} has no error")));
        }
        lines
    }
}

impl FailureReport {
    /// What it is called, given its verdict.
    pub fn named(&self, verdict: Verdict) -> String {
        match self.is_change {
            true => "changed".to_owned(),
            false => verdict.to_string(),
        }
    }

    fn account(&self, heading: String) -> Vec<String> {
        let mut lines = vec![heading];
        lines.extend((self.case.earlier.iter()).map(|it| labelled("earlier input", it)));
        lines.push(labelled("input", &self.case.input));
        let [expected, got] = if self.is_change {
            ["before", "after"]
        } else {
            ["expected", "got"]
        };
        lines.extend(self.expected.iter().map(|it| labelled(expected, it)));
        lines.push(labelled(got, &self.got));
        let whose = |name| format!("note: The expected output is that of `{name}`.");
        lines.extend(
            self.expected_by
                .iter()
                .filter(|_| !self.is_change)
                .map(whose),
        );
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        let printed = self
            .printed
            .iter()
            .map(|it| (format!("printed by `{}`", it.contender), &it.text));
        for (label, text) in
            printed.chain(self.backtrace.iter().map(|it| ("backtrace".to_owned(), it)))
        {
            lines.push(format!("{label}:"));
            lines.extend(text.lines().map(|line| format!("    {line}")));
        }
        lines.push(origin(&self.case));
        lines.extend(self.saved.iter().map(|path| format!("saved: {path}")));
        lines.push(format!("replay: {}", self.case.replay));
        lines
    }
}

/// A program's text may have several lines, which start below the label so that they can be copied.
fn labelled(label: &str, text: &str) -> String {
    format!(
        "{label}:{}{text}",
        if text.contains('\n') { '\n' } else { ' ' }
    )
}

fn origin(case: &CaseReport) -> String {
    format!(
        "case: shape `{}` at size {}, found by {}",
        case.shape, case.size, case.found_by
    )
}

/// `1 case`, `2 cases`.
pub fn cases(count: u64) -> String {
    format!("{count} case{}", if count == 1 { "" } else { "s" })
}
