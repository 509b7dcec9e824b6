//! What checking found, in words.

use crate::analysis::ProblemConclusions;
use crate::analysis::field::Entrant;
use crate::analysis::figure::{count, counted};
use crate::analysis::sentence::{Sentence, by_number, grouped, names, say};
use crate::results::Verdict;

pub fn sentences(problem: &ProblemConclusions) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let faults = problem.results.checked.faults.len();
    if faults > 0 {
        sentences.push(say!(
            "The check failed: the problem's description has ",
            counted(faults, "fault"),
            "."
        ));
    }
    let (sound, barred): (Vec<_>, Vec<_>) =
        problem.field.rivals().partition(|rival| rival.is_ranked());
    let reasons = barred.iter().map(|rival| {
        let was_cut_short = rival.verdict == Verdict::Skipped && rival.check.cases_compared > 0;
        ((rival.verdict, was_cut_short), rival.name)
    });
    for ((verdict, was_cut_short), who) in grouped(reasons) {
        let was = by_number(who.len(), " was", " were");
        let what = match verdict {
            Verdict::Agrees => say!(" failed in another run"),
            Verdict::Skipped if was_cut_short => say!(was, " not checked to the end"),
            Verdict::Skipped => say!(was, " compared on no case"),
            failure => say!(format!(" failed ({failure})")),
        };
        sentences.push(say!(
            names(&who),
            what,
            by_number(who.len(), " and is", " and are"),
            " not ranked."
        ));
    }
    sentences.extend(agreement(&sound, barred.is_empty()));

    let missed = problem
        .field
        .known_wrong()
        .filter(|planted| !planted.check.passed())
        // A check that a fault stopped had no chance to.
        .filter(|planted| faults == 0 || planted.verdict != Verdict::Skipped);
    let missed: Vec<_> = missed.map(|planted| planted.name).collect();
    if !missed.is_empty() {
        let are = by_number(missed.len(), ", which is", ", which are");
        sentences.push(say!(
            "The check failed to catch ",
            names(&missed),
            are,
            " known to be wrong."
        ));
    }
    sentences
}

fn agreement(sound: &[&Entrant], all: bool) -> Option<Sentence> {
    let compared = sound.iter().map(|entrant| entrant.check.cases_compared);
    let (fewest, most) = (compared.clone().min()?, compared.max()?);
    let cases = if fewest == most {
        counted(most, "case")
    } else {
        format!("{} to {} cases each", count(fewest), count(most))
    };
    let who = match (sound, all) {
        ([only], _) => say!(names(&[only.name]), " passed"),
        ([_, _], true) => say!("Both agree"),
        (_, true) => say!(format!("All {} agree", sound.len())),
        (_, false) => say!(format!("The other {} agree", sound.len())),
    };
    Some(say!(who, " on ", cases, "."))
}
