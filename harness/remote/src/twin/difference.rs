//! Why an answer is not its twin's, and whether that is a change.

use std::slice;
use std::time::{Duration, Instant};

use protocol::{
    Answer, Case, Expected, Failure, Orders, Participant, Party, Ruling, Stop, Verdict, digest,
    text,
};
use results::AllowedChange;

use super::side::Side;
use super::{Sites, Twins};

/// Each build answers again in so many new processes, since an order may be fixed for a process. A
/// slow one gets fewer once it has had this long.
const PROCESSES: usize = 16;
const FEWEST_PROCESSES: usize = 6;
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
    /// Fails unless two `answers`, today's first, are the same or may differ. Unless it
    /// `is_thorough`, it looks only as far as shrinking needs.
    pub(super) fn require_no_change(
        &mut self,
        case: &Case,
        twin: usize,
        answers: [&Answer; 2],
        is_thorough: bool,
    ) -> Result<(), Stop> {
        let (problem, contender) = (self.problem.clone(), self.problem.original(twin));
        let are_outputs = answers.iter().all(|it| it.is_output());
        let mut is_reordered = false;
        if let [
            Answer::Printed(now, order_now),
            Answer::Printed(then, order_then),
        ] = answers
            && now.matches(then, problem.tolerance)
        {
            is_reordered =
                self.is_reordered(case, contender, [order_now, order_then], is_thorough)?;
            if !is_reordered {
                return Ok(());
            }
        }
        let name = &problem.contenders[contender].name;
        let needs_both =
            are_outputs && (problem.has_own_comparison() || !problem.allows.is_empty());
        let before = needs_both
            .then(|| self.earlier.ask(|it| it.carried(case, contender)))
            .transpose()?;
        match self
            .today
            .ask(|it| it.ruling(case, contender, before.flatten()))?
        {
            Ruling::Same => return Ok(()),
            Ruling::Allowed(allow) => return self.keep_example(case, contender, allow),
            Ruling::Open if are_outputs && problem.has_own_comparison() => {
                return Err(obstacle(format!(
                    "the outputs of `{name}` print differently in the two builds, and the problem's own `compare` cannot be given both, so the difference cannot be judged. {CANONICAL}"
                )));
            }
            Ruling::Open | Ruling::Different => {}
        }

        let mut varies = [false; 2];
        for (place, side) in [&mut self.today, &mut self.earlier].into_iter().enumerate() {
            let is_alike = |again: &Answer| match (again, answers[place]) {
                (Answer::Printed(again, _), Answer::Printed(first, _)) => {
                    again.matches(first, problem.tolerance)
                }
                (again, first) => again.is_output() == first.is_output(),
            };
            varies[place] = !side.again(case, contender, is_thorough, is_alike)?;
        }
        let shown = |text: String| {
            if is_reordered {
                text
            } else {
                digest::sorted(&text)
            }
        };
        let [after, before] = self.texts(case, contender)?.map(shown);
        let failure =
            |verdict, detail: &str| Failure::new(Party::Contender(contender), verdict, detail);
        Err(match varies {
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
                &format!("{after}, and something else on another call with this input"),
            )
            .into(),
            _ => Stop::from(Failure {
                detail: after,
                expected: Some(Expected::Output(twin, before)),
                ..failure(Verdict::WrongAnswer, "")
            }),
        })
    }

    /// Whether two outputs with the same items have them in another order, at a site where neither build varies it.
    fn is_reordered(
        &mut self,
        case: &Case,
        contender: usize,
        orders: [&Orders; 2],
        is_thorough: bool,
    ) -> Result<bool, Stop> {
        let unlike = Vec::from_iter(orders[0].sites_unlike(orders[1]).map(|it| (contender, it)));
        let all_vary = |sites: &Sites| unlike.iter().all(|it| sites.get(it) == Some(&true));
        if is_thorough || unlike.iter().any(|it| !self.sites.contains_key(it)) {
            for (side, first) in [&mut self.today, &mut self.earlier].into_iter().zip(orders) {
                if all_vary(&self.sites) {
                    break;
                }
                side.again(case, contender, true, |again| {
                    if let Answer::Printed(_, again) = again {
                        (self.sites)
                            .extend(first.sites_unlike(again).map(|it| ((contender, it), true)));
                    }
                    !all_vary(&self.sites)
                })?;
            }
            unlike
                .iter()
                .for_each(|&it| _ = self.sites.entry(it).or_insert(false));
        }
        Ok(!all_vary(&self.sites))
    }

    /// Today's answer and the twin's.
    fn texts(&mut self, case: &Case, contender: usize) -> Result<[String; 2], Stop> {
        let text = |side: &mut Side| side.ask(|worker| worker.printed(case, contender));
        Ok([text(&mut self.today)?, text(&mut self.earlier)?])
    }

    /// Cases come small first, so the first will do.
    fn keep_example(&mut self, case: &Case, contender: usize, allow: String) -> Result<(), Stop> {
        let name = self.problem.contenders[contender].name.clone();
        if !(self.allowed.borrow().iter()).any(|it| it.contender == name && it.name == allow) {
            let [after, before] = self.texts(case, contender)?.map(|it| text::brief(&it));
            let input = text::brief(&self.today.ask(|worker| worker.input_text())?.text);
            self.allowed.borrow_mut().push(AllowedChange {
                contender: name,
                name: allow,
                input,
                before,
                after,
            });
        }
        Ok(())
    }
}

impl Side {
    /// Has a contender answer again for as long as it `goes_on`, and says whether that was to the end. The
    /// input is made anew each time, so that a `HashMap` in it comes in another order.
    fn again(
        &mut self,
        case: &Case,
        contender: usize,
        is_thorough: bool,
        mut goes_on: impl FnMut(&Answer) -> bool,
    ) -> Result<bool, Stop> {
        let start = Instant::now();
        for process in 0..if is_thorough { PROCESSES } else { 1 } {
            if process >= FEWEST_PROCESSES && start.elapsed() > TIME {
                break;
            }
            let mut fresh = is_thorough.then(|| self.another());
            let side = fresh.as_mut().unwrap_or(self);
            let again = side.answers(slice::from_ref(case), &[Participant::new(contender)])?;
            if !goes_on(&again[0].answers[0].0) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
