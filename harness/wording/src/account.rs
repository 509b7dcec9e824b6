//! What a check found, in plain text.

use results::{
    CaseReport, Checked, ContenderCheck, Exhaustive, FailureReport, Limit, Role, Verdict,
};

/// What a check found, as text.
pub trait Account {
    /// A paragraph on each thing that fails the check. It is empty if the check passed.
    fn account(&self, problem: &str) -> String;

    /// A paragraph on each known-wrong contender that was caught by the case that was asked for.
    fn replayed_mistakes(&self, problem: &str) -> String;

    /// A line on each thing that went well, and on each limit of the check.
    fn coverage(&self, problem: &str) -> String;

    /// A line on each warning, and on each contender that was too slow to check in full.
    fn doubts(&self, problem: &str) -> String;
}

impl Account for Checked {
    fn account(&self, problem: &str) -> String {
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
        let paragraphs = faults.chain(failed.flat_map(|contender| paragraphs(contender, problem)));
        Vec::from_iter(paragraphs.map(|lines| lines.join("\n") + "\n")).join("\n")
    }

    fn replayed_mistakes(&self, problem: &str) -> String {
        let is_replayed = |it: &FailureReport| it.case.found_by == "BAKEOFF_REPLAY";
        let caught = (self.contenders.iter())
            .filter(|it| it.role == Role::KnownWrong && it.failure.iter().any(is_replayed));
        caught
            .map(|it| paragraphs(it, problem)[0].join("\n") + "\n\n")
            .collect()
    }

    fn coverage(&self, problem: &str) -> String {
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
                (None, skipped) => (slow_verdict(contender)).unwrap_or(format!(
                    "{name} agrees on {compared}, and skipped {skipped}"
                )),
            });
            lines.extend(contender.limits.iter().map(|limit| told_of(limit, name)));
            lines.extend(deviations(contender));
        }
        lines.extend(self.exhaustive.iter().map(exhaustive));
        let lines = lines.iter().chain(&self.notes);
        lines.map(|line| format!("{problem}: {line}\n")).collect()
    }

    fn doubts(&self, problem: &str) -> String {
        let warning = |warning| format!("warning: {problem}: {warning}\n");
        let mut lines: String = self.warnings.iter().map(warning).collect();
        for it in &self.contenders {
            let timeouts = (it.limits.iter()).filter(|limit| limit.verdict == Verdict::Timeout);
            let all = (slow_verdict(it).into_iter())
                .chain(timeouts.map(|limit| told_of(limit, &it.name)));
            lines.extend(all.map(|line| format!("{problem}: {line}\n")));
        }
        lines
    }
}

pub fn exhaustive(all: &Exhaustive) -> String {
    let Exhaustive {
        shape,
        up_to,
        cases,
    } = all;
    match cases {
        Some(count) => format!("all {count} cases of shape `{shape}` were tried"),
        None => format!("every case of shape `{shape}` up to size {up_to} was tried"),
    }
}

fn told_of(limit: &Limit, contender: &str) -> String {
    let lacking = limit.verdict.resource();
    format!(
        "{contender} ran out of {lacking} on shape `{}` at size {}, and was not checked from there on",
        limit.shape, limit.size
    )
}

fn slow_verdict(own: &ContenderCheck) -> Option<String> {
    let missed = (own.cases_too_slow).filter(|_| own.verdict == Verdict::Agrees)?;
    let (name, compared) = (&own.name, own.cases_compared);
    let offered = cases(compared + missed);
    Some(format!(
        "{name} agrees on only {compared} of {offered}, and was too slow for the rest"
    ))
}

/// The lines of each paragraph.
fn paragraphs(own: &ContenderCheck, problem: &str) -> Vec<Vec<String>> {
    let heading = match own.role {
        Role::Reference => format!("{problem}: {} (the reference)", own.name),
        _ => format!("{problem}: {}", own.name),
    };
    if own.failure.is_none() {
        return vec![vec![match (own.verdict, own.cases_skipped) {
            (verdict, _) if verdict == Verdict::Unknown || own.role == Role::Unknown => {
                format!("{heading}: its role or its verdict is from a later release of bakeoff")
            }
            (Verdict::Agrees, _) => format!(
                "{heading} is marked `known_wrong`, but was not caught in {}",
                cases(own.cases_compared)
            ),
            (_, 0) => {
                format!("{heading}: skipped: it was compared on no case, because no rival answered")
            }
            (_, skipped) => {
                format!("{heading}: skipped: it was compared on no case, and skipped {skipped}")
            }
        }]];
    }
    let paragraph = |(verdict, failure): (_, &FailureReport)| {
        evidence(failure, format!("{heading}: {}", named(failure, verdict)))
    };
    own.failures().map(paragraph).collect()
}

/// A line on each known difference that it showed, and on its errors.
fn deviations(own: &ContenderCheck) -> Vec<String> {
    let (name, mut lines) = (&own.name, Vec::new());
    for allowed in own.allowed.iter().filter(|it| it.cases > 0) {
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
    if let Some(error) = &own.max_error {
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

/// What it is called, given its verdict.
fn named(failure: &FailureReport, verdict: Verdict) -> String {
    match failure.is_change {
        true => "changed".to_owned(),
        false => verdict.to_string(),
    }
}

fn evidence(failure: &FailureReport, heading: String) -> Vec<String> {
    let mut lines = vec![heading];
    lines.extend((failure.case.earlier.iter()).map(|it| labelled("earlier input", it)));
    lines.push(labelled("input", &failure.case.input));
    let [expected, got] = if failure.is_change {
        ["before", "after"]
    } else {
        ["expected", "got"]
    };
    lines.extend(failure.expected.iter().map(|it| labelled(expected, it)));
    lines.push(labelled(got, &failure.got));
    let whose = |name| format!("note: The expected output is that of `{name}`.");
    lines.extend(
        failure
            .expected_by
            .iter()
            .filter(|_| !failure.is_change)
            .map(whose),
    );
    lines.extend(failure.notes.iter().map(|note| format!("note: {note}")));
    let printed = failure
        .printed
        .iter()
        .map(|it| (format!("printed by `{}`", it.contender), &it.text));
    for (label, text) in printed.chain(
        failure
            .backtrace
            .iter()
            .map(|it| ("backtrace".to_owned(), it)),
    ) {
        lines.push(format!("{label}:"));
        lines.extend(text.lines().map(|line| format!("    {line}")));
    }
    lines.push(origin(&failure.case));
    lines.extend(failure.saved.iter().map(|path| format!("saved: {path}")));
    lines.push(format!("replay: {}", failure.case.replay));
    lines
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
