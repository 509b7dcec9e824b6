//! Measuring one point: try each contender, verify its outputs, then time those that are left.

use std::collections::BTreeMap;
use std::time::Duration;

use super::contest::{Contest, Course};
use super::effort::Effort;
use crate::analysis::median;
use crate::check::{Interrupted, Verified};
use crate::draw::derive_seed;
use crate::measure::{Inputs, Series};
use crate::problem::Case;
use crate::results::{Point, Purpose, Role, Row, Status, Verdict};
use crate::worker::{Death, Party, Stop};

/// A point to measure.
pub(super) struct Stint<'a> {
    pub course: &'a Course,
    pub size: usize,
    pub purpose: Purpose,
    pub effort: Effort,
}

/// A point that has been timed.
pub(super) struct Timed {
    /// Its index in the results.
    pub point: usize,
    pub inputs: Inputs,
    pub calls: Vec<Call>,
}

/// A contender, and the time of its call with the untimed stages.
pub(super) type Call = (usize, Duration);

/// By contender. One that is still in the running is `Unverified` or `Measured`.
type Rows = BTreeMap<usize, Row>;

impl Contest {
    /// Adds the point to the results. A death that is returned is not a contender's.
    pub fn measure_point(&mut self, stint: &Stint) -> Result<(), Stop> {
        let (course, size, effort) = (stint.course, stint.size, stint.effort);
        let opening = |&index: &usize| (index, self.opening_row(index, stint));
        let mut rows: Rows = course.contenders.iter().map(opening).collect();
        let outcome = match self.fill(stint, &mut rows) {
            Ok(timed) => {
                (self.timed).extend((stint.purpose == Purpose::Declared).then_some(timed));
                Ok(())
            }
            Err(stop) => {
                // The check has no record of these failures, so their rows have to stay.
                rows.retain(|_, row| row.status == Status::Failed && row.ran_out.is_some());
                if rows.is_empty() {
                    return Err(stop);
                }
                Err(stop)
            }
        };
        self.results.points.push(Point {
            shape: self.problem.shapes[course.shape].name.clone(),
            size,
            purpose: stint.purpose,
            call_limit_ns: Some(effort.call_limit(self.problem.limits.time).as_nanos() as f64),
            rows: rows.into_values().collect(),
        });
        outcome
    }

    /// Takes the figures of those in the running.
    fn fill(&mut self, stint: &Stint, rows: &mut Rows) -> Result<Timed, Stop> {
        let (course, size, effort) = (stint.course, stint.size, stint.effort);
        let (seed, point) = (self.results.run.seed, self.results.points.len());
        let mut inputs = Inputs::new(course.shape, size, seed, course.ignores_size);
        let mut calls = Vec::new();
        if !running(rows).is_empty() {
            inputs = self.survey(&inputs, rows)?;
            calls = self.profile(&inputs, stint, rows)?;

            let all_calls = calls.iter().map(|&(_, call)| call).sum();
            let cases = inputs.first(effort.verified_inputs(all_calls)).cases();
            let mut panel = running(rows);
            panel.extend(self.witness(stint));
            self.verify(&cases, &panel, size, rows)?;
            calls.retain(|(index, _)| is_running(&rows[index]));

            let schedule = effort.schedule(calls.len());
            let order = derive_seed(seed, point as u64);
            let (all_series, mut outcome) = self.meter.rounds(&inputs, &calls, schedule, order);
            for Series { contender, samples } in all_series {
                match samples {
                    Ok(samples) => row(rows, contender).samples = samples,
                    Err(death) => {
                        outcome = outcome.and(self.look_into(contender, &death, &inputs, rows));
                    }
                }
            }
            outcome?;
            calls.retain(|(index, _)| is_running(&rows[index]));
        }
        Ok(Timed {
            point,
            inputs,
            calls,
        })
    }

    /// Whether a contender has been right so far.
    pub fn verdict(&self, index: usize) -> Verdict {
        let name = &self.problem.contenders[index].name;
        let mut rows = self.results.points.iter().flat_map(|point| &point.rows);
        let mut checks = self.results.checked.contenders.iter();
        match rows.find(|row| row.contender == *name && row.status == Status::Failed) {
            Some(row) => row.ran_out.unwrap_or(Verdict::WrongAnswer),
            None => (checks.find(|check| check.name == *name))
                .map_or(Verdict::Skipped, |check| check.verdict),
        }
    }

    /// What is known before any call.
    fn opening_row(&self, index: usize, stint: &Stint) -> Row {
        let (contender, verdict) = (&self.problem.contenders[index], self.verdict(index));
        let dropped_out = (self.row_below(index, stint))
            .filter(|(_, row)| matches!(row.status, Status::TooSlow | Status::RanOut));
        let (status, ran_out) = if verdict.is_failure() {
            (Status::Failed, None)
        } else if verdict == Verdict::Skipped || stint.size > contender.max_size {
            (Status::Skipped, None)
        } else {
            dropped_out.map_or((Status::Unverified, None), |(_, row)| {
                (row.status, row.ran_out)
            })
        };
        bare_row(&contender.name, status, ran_out)
    }

    fn survey(&mut self, inputs: &Inputs, rows: &mut Rows) -> Result<Inputs, Stop> {
        let (inputs, takers) = self.meter.survey(inputs, running(rows))?;
        for index in running(rows).into_iter().filter(|c| !takers.contains(c)) {
            retire(rows, index, Status::Skipped, None);
        }
        if inputs.is_narrowed() {
            let shape = &self.problem.shapes[inputs.shape].name;
            self.note(format!(
                "{}/{shape} was measured without the inputs that some contender declines.",
                self.problem.name
            ));
        }
        Ok(inputs)
    }

    /// Fills in the heap, stack and costs, and returns the calls that are short enough to time.
    fn profile(
        &mut self,
        inputs: &Inputs,
        stint: &Stint,
        rows: &mut Rows,
    ) -> Result<Vec<Call>, Stop> {
        let time_limit = self.problem.limits.time;
        let first = stint.effort.first_call_limit(time_limit);
        let limit = stint.effort.call_limit(time_limit);
        let mut calls = Vec::new();
        for index in running(rows) {
            match self.meter.profile(inputs, index, [first, limit]) {
                Ok(profile) if profile.time > limit => retire(rows, index, Status::TooSlow, None),
                Ok(profile) => {
                    calls.push((index, profile.time));
                    let row = row(rows, index);
                    (row.heap, row.stack_bytes) = (profile.heap, profile.stack_bytes);
                    row.costs = profile.costs;
                }
                Err(Stop::Died(death)) if death.party == Party::Contender(index) => {
                    let may_be_stuck =
                        first == time_limit && self.was_far_from(limit, index, stint);
                    if death.verdict == Verdict::Timeout && !may_be_stuck {
                        self.excuse(index, death.verdict, stint.size, rows);
                    } else {
                        self.look_into(index, &death, &inputs.first(1), rows)?;
                    }
                }
                Err(stop) => return Err(stop),
            }
        }
        Ok(calls)
    }

    /// Retires a contender that died. The check finds the input that did it, and shrinks it.
    fn look_into(
        &mut self,
        index: usize,
        death: &Death,
        inputs: &Inputs,
        rows: &mut Rows,
    ) -> Result<(), Stop> {
        let (verdict, size) = (death.verdict, inputs.size);
        let mut outcome = Ok(());
        if !self.problem.contenders[index].may_run_out(verdict, size) {
            // The check does not call a reference that has nobody to judge.
            let rival = running(rows).into_iter().find(|&other| other != index);
            let is_reference = self.problem.contenders[index].role == Role::Reference;
            let mut panel = vec![index];
            panel.extend(rival.filter(|_| is_reference));
            outcome = self.verify(&inputs.suspects(death), &panel, size, rows);
        }
        if is_running(&rows[&index]) && !self.excuse(index, verdict, size, rows) {
            retire(rows, index, Status::Failed, Some(verdict));
            let sequel = match outcome {
                Ok(()) => {
                    "The check could not make that happen again: \
                     the contender may keep state between calls."
                }
                Err(_) => "The run ended before the input was found.",
            };
            self.note(format!(
                "While {} was measured, `{}` {}. {sequel}",
                self.label(inputs.shape, size),
                rows[&index].contender,
                death.detail,
            ));
        }
        outcome
    }

    /// Retires a contender, and says so, if what ended its call is no failure at this size.
    fn excuse(&self, index: usize, verdict: Verdict, size: usize, rows: &mut Rows) -> bool {
        if self.problem.contenders[index].may_run_out(verdict, size) {
            retire(rows, index, Status::RanOut, Some(verdict));
        } else if verdict == Verdict::Timeout {
            retire(rows, index, Status::TooSlow, None);
        }
        !is_running(&rows[&index])
    }

    /// Whether even cubic growth from the size below would have left a call far under `limit`.
    fn was_far_from(&self, limit: Duration, index: usize, stint: &Stint) -> bool {
        self.row_below(index, stint).is_some_and(|(size, row)| {
            let growth = (stint.size as f64 / size.max(1) as f64).powi(3);
            10.0 * growth * median(&row.samples) < limit.as_nanos() as f64
        })
    }

    /// Has the check judge the contenders of `panel`, and retires those that it does not pass.
    fn verify(
        &mut self,
        cases: &[Case],
        panel: &[usize],
        size: usize,
        rows: &mut Rows,
    ) -> Result<(), Stop> {
        let answers = self.check.verify(cases, panel);
        self.take_verdicts();
        let answers = answers.map_err(|Interrupted| Stop::Interrupted)?;
        for (&index, answer) in panel.iter().zip(answers) {
            match answer {
                _ if !rows.contains_key(&index) => {}
                Verified::Agrees => row(rows, index).status = Status::Measured,
                Verified::Alone => {}
                Verified::Failed if self.verdict(index).is_failure() => {
                    retire(rows, index, Status::Failed, None);
                }
                // If it is not the contender that failed, the problem has a fault.
                Verified::Failed | Verified::Declined => retire(rows, index, Status::Skipped, None),
                Verified::RanOut(verdict) => {
                    if !self.excuse(index, verdict, size, rows) {
                        retire(rows, index, Status::RanOut, Some(verdict));
                    }
                }
            }
        }
        Ok(())
    }

    /// A third party to a bisection, so that a quarrel of the two is blamed on the right one.
    fn witness(&self, stint: &Stint) -> Option<usize> {
        let is_above = |timed: &&Timed| {
            timed.inputs.shape == stint.course.shape && timed.inputs.size > stint.size
        };
        let calls = &self.timed.iter().find(is_above)?.calls;
        (calls.iter().map(|&(index, _)| index))
            .find(|index| !stint.course.contenders.contains(index))
            .filter(|&index| self.verdict(index) == Verdict::Agrees)
    }

    /// A contender's row at the declared size below this one, and that size.
    fn row_below(&self, index: usize, stint: &Stint) -> Option<(usize, &Row)> {
        let is_below = |timed: &&Timed| {
            timed.inputs.shape == stint.course.shape && timed.inputs.size < stint.size
        };
        let point = &self.results.points[self.timed.iter().rfind(is_below)?.point];
        let name = &self.problem.contenders[index].name;
        let row = point.rows.iter().find(|row| row.contender == *name)?;
        Some((point.size, row))
    }
}

fn is_running(row: &Row) -> bool {
    matches!(row.status, Status::Measured | Status::Unverified)
}

fn running(rows: &Rows) -> Vec<usize> {
    let running = rows.iter().filter(|(_, row)| is_running(row));
    running.map(|(&index, _)| index).collect()
}

/// Takes a contender out of the running, and its figures with it.
fn retire(rows: &mut Rows, index: usize, status: Status, ran_out: Option<Verdict>) {
    let row = row(rows, index);
    *row = bare_row(&row.contender, status, ran_out);
}

fn row(rows: &mut Rows, index: usize) -> &mut Row {
    rows.get_mut(&index).expect("it takes part in this point")
}

fn bare_row(contender: &str, status: Status, ran_out: Option<Verdict>) -> Row {
    Row {
        contender: contender.to_owned(),
        status,
        ran_out,
        samples: Vec::new(),
        instructions: None,
        heap: None,
        stack_bytes: None,
        costs: BTreeMap::new(),
        criterion: None,
    }
}
