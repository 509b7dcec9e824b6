//! Saying whose a fault is, and what mends it.

use protocol::{Party, Recipe, Verdict, text};

use crate::check::Check;
use crate::counterexample::Counterexample;

/// `party` as the subject of a sentence, such as "… panicked".
pub(crate) fn subject(check: &Check, party: Party) -> String {
    let name = |index: usize| &check.problem.contenders[index].name;
    match party {
        Party::Harness => "the worker, outside any call,".to_owned(),
        Party::Runner => "no comparison is possible:".to_owned(),
        Party::Generator => "the generator".to_owned(),
        Party::Checker(_) => "the checker".to_owned(),
        Party::Comparison if !check.problem.allows.is_empty() => {
            "the comparison of outputs, or an `allow`,".to_owned()
        }
        Party::Comparison => "the comparison of outputs".to_owned(),
        Party::Describer => "a `Debug`, `cost`, `throughput` or `picture` function".to_owned(),
        Party::Condition(index) => format!("the `accepts` condition of `{}`", name(index)),
        Party::Contender(index) | Party::InputChanger(index) => format!("`{}`", name(index)),
    }
}

pub(crate) fn fault_message(check: &Check, found: &Counterexample) -> String {
    let (failure, case) = (&found.failure, &found.case);
    let mut who = subject(check, failure.party);
    if failure.party == Party::Generator {
        let shape = &check.problem.shapes[case.shape].name;
        who = match check.problem.shapes[case.shape].file() {
            Some(_) => match &case.recipe {
                Recipe::Content(bytes) => {
                    let bytes = text::brief(&bytes.escape_ascii().to_string());
                    format!("the parser of `{shape}`, on the bytes \"{bytes}\",")
                }
                _ => format!("the parser, on `{shape}`,"),
            },
            None if check.problem.has_flags => format!("{who}, at size {},", case.size),
            None => format!("{who} of shape `{shape}`, at size {},", case.size),
        };
    }
    let advice = match (failure.party, failure.verdict) {
        (Party::Generator, _) if check.problem.shapes[case.shape].file().is_some() => {
            "A parser should give `None` for bytes that it cannot take."
        }
        (Party::Generator, _) if check.problem.has_flags && case.size > check.problem.min_size => {
            "If that size is too large for it, set `--max-size`."
        }
        (Party::Generator, _) if check.problem.has_flags => {
            "If that size is too small for it, set `--min-size`."
        }
        (Party::Comparison, _) if check.problem.has_flags => "",
        (Party::Generator, verdict) if verdict.ran_out() => {
            "If that size is too large for it, set `sizes` or `check_up_to`."
        }
        (Party::Generator, Verdict::WrongAnswer) => {
            "Contenders share each input. Give that one a deep copy, in `prepare`."
        }
        (Party::Generator, _) if case.size <= 1 => {
            "If that size is too small for it, set `min_size`."
        }
        (Party::InputChanger(_), _) => {
            "Contenders share each input. Give this one a deep copy, in `prepare`."
        }
        (Party::Comparison, Verdict::WrongAnswer) => {
            "`==` does that to NaN. `tolerance(0.0, 0.0)` is exact, and lets NaN match NaN."
        }
        (Party::Checker(index), _) => &format!(
            "It was judging the output of {}.",
            subject(check, Party::Contender(index))
        ),
        (Party::Harness, _) => "A contender may have corrupted memory, or left a thread running.",
        _ => "",
    };
    let first = format!("{who} {}.", failure.detail.trim_end_matches('.'));
    let sentences = [&[first][..], &found.notes, &[advice.to_owned()]].concat();
    sentences.join(" ").trim_end().to_owned()
}
