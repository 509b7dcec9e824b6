//! Naming the code that failed.

use crate::problem::AnyProblem;
use crate::worker::Party;

/// `party` as the subject of a sentence, such as "… panicked".
pub(crate) fn culprit(problem: &AnyProblem, party: Party) -> String {
    let name = |index: usize| &problem.contenders[index].name;
    match party {
        Party::Harness => "the worker, outside any call,".to_owned(),
        Party::Generator => "the generator".to_owned(),
        Party::Checker if problem.checker.is_some() => "the checker".to_owned(),
        Party::Checker => "the comparison of outputs".to_owned(),
        Party::Describer => "a `Debug`, `cost` or `picture` function".to_owned(),
        Party::Condition(index) => format!("the `accepts` condition of `{}`", name(index)),
        Party::Contender(index) | Party::Meddler(index) => format!("`{}`", name(index)),
    }
}
