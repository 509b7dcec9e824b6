//! The ranking that closes a run.

use crate::analysis::Conclusions;

/// The conclusions as plain text.
pub fn terminal(conclusions: &Conclusions) -> String {
    let mut lines = super::caveats(conclusions);
    for problem in &conclusions.problems {
        lines.push(problem.title.clone());
        lines.extend(
            problem
                .sentences()
                .iter()
                .map(|sentence| format!("  {sentence}")),
        );
    }
    if let Some(comparison) = &conclusions.comparison {
        lines.push(comparison.headline());
    }
    lines.join("\n") + "\n"
}
