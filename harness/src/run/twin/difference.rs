//! Why an output prints otherwise than its twin's.

use std::slice;
use std::time::{Duration, Instant};

use super::Twins;
use super::side::Side;
use crate::problem::{Case, Tolerance};
use crate::results::Verdict;
use crate::run::answers::Answer;
use crate::run::digest::{self, Digest};
use crate::run::{Expected, Failure, Participant, Party, Stop};

/// Each build answers again in so many new processes, since an order may be fixed for a process. A
/// slow one gets fewer once it has had this long.
const PROCESSES: usize = 16;
const FEWEST_PROCESSES: usize = 4;
const TIME: Duration = Duration::from_secs(2);

pub(super) const CANONICAL: &str = "Give the problem a `canonical` form of its outputs";

/// Why the two builds cannot be compared on a case.
pub(super) fn obstacle(detail: String) -> Stop {
    Stop::from(Failure {
        detail,
        ..Failure::new(Party::Runner, Verdict::WrongAnswer, "")
    })
}

impl Twins {
    /// The failure behind two `digests` that differ, today's first. Unless it `is_thorough`, each
    /// build answers only once more, which is enough for shrinking.
    pub(super) fn explain(
        &mut self,
        case: &Case,
        twin: usize,
        digests: [&Digest; 2],
        is_thorough: bool,
    ) -> Result<Stop, Stop> {
        let contender = self.problem.original(twin);
        let name = &self.problem.contenders[contender].name;
        if self.problem.has_own_comparison() && !self.problem.has_canonical() {
            return Ok(obstacle(format!(
                "the outputs of `{name}` print differently in the two builds, and the problem's own `compare` or `allow` cannot be given both, so the difference cannot be judged. {CANONICAL}"
            )));
        }
        let (mut varies, mut texts) = (Vec::new(), Vec::new());
        for (side, first) in [&mut self.today, &mut self.earlier]
            .into_iter()
            .zip(digests)
        {
            varies.push(side.varies(
                case,
                contender,
                (first, self.problem.tolerance),
                is_thorough,
            )?);
            texts.push(digest::sorted(
                &side.ask(|worker| worker.printed(case, contender))?,
            ));
        }
        let (expected, got) = (texts.remove(1), texts.remove(0));
        let failure =
            |verdict, detail: &str| Failure::new(Party::Contender(contender), verdict, detail);
        Ok(match varies[..] {
            [today, true] => obstacle(format!(
                "the output of `{name}` prints differently from call to call in {}, so a difference between them cannot be judged. {CANONICAL}, such as a sorted one",
                if today {
                    "both builds"
                } else {
                    "the earlier of the two builds"
                }
            )),
            [true, _] => failure(
                Verdict::Flaky,
                &format!("{got}, and something else on another call with this input"),
            )
            .into(),
            _ => Stop::from(Failure {
                detail: got,
                expected: Some(Expected::Output(twin, expected)),
                ..failure(Verdict::WrongAnswer, "")
            }),
        })
    }
}

impl Side {
    /// Whether a contender answers otherwise than it did at `first`. The input is made anew each
    /// time, so that a `HashMap` in it comes in another order.
    fn varies(
        &mut self,
        case: &Case,
        contender: usize,
        (first, tolerance): (&Digest, Option<Tolerance>),
        is_thorough: bool,
    ) -> Result<bool, Stop> {
        let start = Instant::now();
        for process in 0..if is_thorough { PROCESSES } else { 1 } {
            if process >= FEWEST_PROCESSES && start.elapsed() > TIME {
                break;
            } else if is_thorough {
                self.restart();
            }
            let again = self.answers(slice::from_ref(case), &[Participant::new(contender)])?;
            if !matches!(&again[0].answers[0].0, Answer::Printed(it) if it.matches(first, tolerance))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
