//! How each call stands: whether it has been compared, and which arguments it has to be kept from.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use calls::{Plan, Restraint, Step};
use protocol::{Case, Stop};

use super::causes::Causes;
use super::changed::NEW;
use super::crashes;
use super::driver::Driver;

/// A call that has run away on small arguments is not made again once it has done that so often, or
/// twice and after fewer than so many answers for each time. With fewer than those in all it counts as skipped.
const MOST_RUNAWAYS: u32 = 5;
const ANSWERS_OF_A_RUNAWAY: u32 = 200;

const SLOW: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Standing {
    /// With the restraints that the search has found to be needed.
    pub plan: Plan,
    /// For each call, whether it has given both builds' answers to compare.
    pub is_compared: Vec<bool>,
    /// By call, why it was not, or no longer.
    pub reasons: BTreeMap<usize, &'static str>,
    /// For each call, how often the builds have agreed on it.
    agreements: Vec<u32>,
    /// By call, how often it has run away on small arguments.
    runaways: HashMap<usize, u32>,
}

impl Standing {
    pub fn new(plan: Plan) -> Self {
        Self {
            is_compared: vec![false; plan.calls.len()],
            agreements: vec![0; plan.calls.len()],
            plan,
            ..Self::default()
        }
    }

    pub fn is_free(&self, call: usize) -> bool {
        self.plan.calls[call].restraint != Restraint::Always
    }

    pub fn add_agreement(&mut self, call: usize) {
        self.is_compared[call] |= self.is_free(call);
        self.agreements[call] = self.agreements[call].saturating_add(1);
    }

    /// Finds the call that has crashed, hung or left the sandbox, and keeps the search from losing more
    /// time to it. It says whether the plan has changed.
    pub fn look_into_crash(
        &mut self,
        causes: &mut Causes,
        driver: &Driver,
        side: usize,
        case: &Case,
    ) -> Result<bool, Stop> {
        let (script, time) = (
            causes.pair.script(case),
            causes.pair.problem.limits.time / 2,
        );
        let Some((script, failure)) = crashes::crashing(&mut causes.pair, side, script, time)?
        else {
            return Ok(false);
        };
        let last = &script.steps[script.steps.len() - 1];
        if failure.detail.contains("SIGSYS") {
            self.give_up(
                last.call,
                "it writes files, opens sockets or starts programs",
                false,
            );
            return Ok(true);
        } else if side == NEW {
            self.is_compared[last.call] |= crashes::look_into(causes, case, script.clone())?;
        }
        let culprit = crashes::amplifier(&mut causes.pair, side, &script, time)?.unwrap_or(last);
        if culprit.restraint() < Restraint::Always {
            self.restrain(culprit, driver);
            return Ok(true);
        }
        let (runaways, agreements) = (
            self.runaways.entry(last.call).or_default(),
            self.agreements[last.call],
        );
        *runaways += 1;
        let is_hopeless = *runaways >= (agreements / ANSWERS_OF_A_RUNAWAY).clamp(2, MOST_RUNAWAYS);
        if is_hopeless {
            self.give_up(
                last.call,
                "it crashes, hangs or runs out of memory",
                agreements >= ANSWERS_OF_A_RUNAWAY,
            );
        }
        Ok(is_hopeless)
    }

    /// The same for a case that is only slow, which may still have a number to blame.
    pub fn look_into_slow(
        &mut self,
        causes: &mut Causes,
        driver: &Driver,
        side: usize,
        case: &Case,
    ) -> Result<bool, Stop> {
        let script = causes.pair.script(case);
        let Some((script, _)) = crashes::crashing(&mut causes.pair, side, script, SLOW)? else {
            return Ok(false);
        };
        let culprit = crashes::amplifier(&mut causes.pair, side, &script, SLOW)?;
        Ok(culprit.inspect(|it| self.restrain(it, driver)).is_some())
    }

    /// The impls of one method for many types run away alike, so all of them are kept from such arguments.
    fn restrain(&mut self, step: &Step, driver: &Driver) {
        let name = |it: usize| driver.calls[it].item.as_deref()?.rsplit("::").next();
        let is_alike =
            |it: usize| it == step.call || (name(it).is_some() && name(it) == name(step.call));
        for (_, call) in (self.plan.calls.iter_mut().enumerate()).filter(|it| is_alike(it.0)) {
            call.restraint = call.restraint.max(step.restraint());
        }
    }

    /// What it has answered so far may still `count`.
    fn give_up(&mut self, call: usize, reason: &'static str, counts: bool) {
        self.plan.calls[call].restraint = Restraint::Always;
        self.is_compared[call] &= counts;
        self.reasons.insert(call, reason);
    }
}
