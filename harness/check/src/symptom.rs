//! What a failure looks like, whatever its input.

use protocol::{Party, Runner, Stop, Verdict};

use super::counterexample::Counterexample;
use super::queries;

/// The verdict, with the place of a panic or the variants of the two outputs.
pub(super) fn symptom(runner: &mut dyn Runner, found: &Counterexample) -> Result<String, Stop> {
    let (verdict, detail) = (found.failure.verdict, &found.failure.detail);
    let mut parts = vec![verdict.to_string()];
    if verdict == Verdict::Panic {
        parts.extend(detail.split(": ").next().map(str::to_owned));
    } else if verdict == Verdict::WrongAnswer && found.standard.is_some() {
        parts.extend(found.expected.iter().chain([detail]).map(|it| variant(it)));
    } else if verdict == Verdict::WrongAnswer {
        let is_suspect = |&it: &usize| found.failure.party == Party::Contender(it);
        let (own, others): (Vec<usize>, Vec<_>) =
            found.contenders.iter().partition(|it| is_suspect(it));
        for &contender in others.iter().take(1).chain(&own) {
            parts.extend(
                queries::output_text(runner, &found.case, contender, 200)?.map(|it| variant(&it)),
            );
        }
    }
    Ok(parts.join(" "))
}

/// The name that an output begins with, and for an error the names inside it.
fn variant(output: &str) -> String {
    let unquoted = output.split('"').next().unwrap_or_default();
    let names = unquoted
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| it.starts_with(char::is_uppercase));
    let count = match output {
        _ if output.starts_with("Err(") => 3,
        _ => usize::from(output.starts_with(char::is_uppercase)),
    };
    Vec::from_iter(names.take(count)).join(".")
}
