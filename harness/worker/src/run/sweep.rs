//! Trying the cases of a listed shape in blocks, at nearly the speed of a plain loop.
//!
//! It only finds out whether all of them pass. Who is wrong is for a check to judge, case by case.

use std::ops::Range;
use std::time::{Duration, Instant};

use protocol::{
    Batch, Case, Errors, Expected, Failure, Participant, Party, Relation, Stop, Tally, Verdict,
    catch, is_compared, text,
};

use super::{InProcess, batch};
use crate::problem::{AnyProblem, Borrowed, Column, Slot, Value, values_in};

/// A block has at most so many cases, which fit the cache, and takes about so long at most.
const MOST_CASES: u64 = 2_048;
const LONGEST_BLOCK: Duration = Duration::from_millis(1);

/// A participant's outputs for a block.
#[derive(Default)]
struct Outputs {
    column: Slot,
    /// For each input, the place of its output. It is empty if each has one, in its own place.
    places: Vec<Option<usize>>,
    /// The largest that the deviations have been told of.
    errors: Option<Errors>,
}

impl Outputs {
    fn at(&self, case: usize) -> Option<Borrowed<'_>> {
        let place = if self.places.is_empty() {
            case
        } else {
            self.places[case]?
        };
        Some(self.column.as_ref()?.at(place))
    }
}

struct Sweep<'a> {
    runner: &'a mut InProcess,
    problem: &'a AnyProblem,
    shape: usize,
    participants: &'a [Participant],
    /// The index of the first case, and those of the block.
    first: u64,
    block: Range<u64>,
    inputs: Slot,
    outputs: Vec<Outputs>,
    batch: Batch,
}

/// See [`Runner::sweep`].
pub(super) fn run(
    runner: &mut InProcess,
    shape: usize,
    indices: Range<u64>,
    participants: &[Participant],
) -> Result<Batch, Stop> {
    let problem = runner.problem.clone();
    // With the kindest placement, which the other cases of the shape make up for.
    runner.load(&problem.listed_case(shape, indices.start), 0)?;
    let mut sweep = Sweep {
        runner,
        problem: &problem,
        shape,
        participants,
        first: indices.start,
        block: indices.start..indices.start,
        inputs: None,
        outputs: Vec::from_iter(participants.iter().map(|_| Outputs::default())),
        batch: Batch {
            tallies: vec![Tally::default(); participants.len()],
            ..Batch::default()
        },
    };
    let (mut cases, mut blocks, mut last) = (1, 0_usize, Instant::now());
    while sweep.block.end < indices.end && !sweep.batch.has_kept_memory {
        sweep.block = sweep.block.end..indices.end.min(sweep.block.end.saturating_add(cases));
        sweep.try_block()?;
        let now = Instant::now();
        cases = match now - std::mem::replace(&mut last, now) < LONGEST_BLOCK {
            true => (2 * cases).min(MOST_CASES),
            false => cases.div_ceil(2),
        };
        blocks += 1;
        sweep.batch.has_kept_memory =
            blocks.is_power_of_two() && batch::has_kept_memory(sweep.runner);
    }
    Ok(sweep.batch)
}

impl Sweep<'_> {
    fn len(&self) -> usize {
        (self.block.end - self.block.start) as usize
    }

    fn case(&self, place: usize) -> Case {
        (self.problem).listed_case(self.shape, self.block.start + place as u64)
    }

    /// Has any failure name these cases of the block.
    fn point_at(&self, places: Range<usize>) {
        let start = (self.block.start - self.first) as usize;
        (self.runner.activity).set_inputs(start + places.start..start + places.end);
    }

    fn try_block(&mut self) -> Result<(), Stop> {
        let listed = self.problem.generators[self.shape].listed();
        let make_each = &listed.expect("only a listed shape is swept").make_each;
        self.point_at(0..self.len());
        let make = || make_each(self.block.clone(), &mut self.inputs);
        self.runner.activity.guard(Party::Generator, make)?;
        let inputs = self.inputs.take().expect("they have been made");
        (0..self.participants.len()).try_for_each(|it| self.call(it, &*inputs))?;
        if !self.are_plainly_equal()? {
            (0..self.len()).try_for_each(|it| self.judge(it, inputs.at(it)))?;
        }
        self.count();
        self.point_at(0..self.len());
        for (it, outputs) in self.participants.iter().zip(&mut self.outputs) {
            let clear = || outputs.column.iter_mut().for_each(|it| it.clear());
            self.runner
                .activity
                .guard(Party::Contender(it.contender), clear)?;
            outputs.places.clear();
        }
        self.inputs = Some(inputs);
        Ok(())
    }

    fn call(&mut self, place: usize, inputs: &dyn Column) -> Result<(), Stop> {
        let (participant, len) = (&self.participants[place], self.len());
        let (index, size) = (participant.contender, self.problem.min_size);
        let contender = &self.problem.functions[index];
        let mut taken = Vec::new();
        if !participant.takes(self.problem, size) {
            taken.resize(len, false);
        } else if self.problem.contenders[self.participants[place].contender].has_conditions {
            let accept = || taken.extend((0..len).map(|it| contender.accepts(inputs.at(it))));
            self.runner
                .activity
                .guard(Party::Condition(index), accept)?;
        }
        let mut column = self.outputs[place].column.take();
        match &contender.call_each {
            // One that is exempt may panic on any input, and is to lose only that one.
            Some(call_each) if !participant.is_exempt => {
                self.runner.activity.guard(Party::Contender(index), || {
                    if taken.is_empty() {
                        call_each(inputs, 0..len, &mut column);
                    }
                    let mut start = 0;
                    for run in taken.chunk_by(|a, b| a == b) {
                        start += run.len();
                        if run[0] {
                            call_each(inputs, start - run.len()..start, &mut column);
                        }
                    }
                })?;
            }
            _ => {
                taken.resize(len, true);
                for (case, is_taken) in taken.iter_mut().enumerate().filter(|it| *it.1) {
                    let output = self.call_singly(participant, case)?;
                    *is_taken = output.is_some();
                    values_in::<Value>(&mut column).extend(output);
                }
                self.point_at(0..len);
            }
        }
        let mut places = 0..;
        let outputs = &mut self.outputs[place];
        outputs.column = column;
        (outputs.places).extend(
            taken
                .iter()
                .map(|&is_taken| is_taken.then(|| places.next()).flatten()),
        );
        Ok(())
    }

    /// Stages and set-ups need an input of their own.
    fn call_singly(
        &mut self,
        participant: &Participant,
        case: usize,
    ) -> Result<Option<Value>, Stop> {
        self.point_at(case..case + 1);
        let listed = self.problem.generators[self.shape].listed();
        let make = || listed.map(|it| (it.make)(self.block.start + case as u64));
        let input = self.runner.activity.guard(Party::Generator, make)?;
        self.runner.inputs.clear();
        self.runner.inputs.extend(input);
        match catch(self.runner.output_of(participant.contender))? {
            Err(_) if participant.is_exempt => Ok(None),
            output => Ok(Some(output?)),
        }
    }

    /// Whether `==` on whole columns shows that there is nothing to judge.
    fn are_plainly_equal(&self) -> Result<bool, Stop> {
        let problem = self.problem;
        let is_plain = |(it, outputs): (&Participant, &Outputs)| {
            outputs.places.is_empty() && problem.functions[it.contender].call_each.is_some()
        };
        let are_equal = (problem.equal_columns)
            .filter(|_| problem.compares_exactly() && problem.checker.is_none());
        let (Some(are_equal), true) = (
            are_equal,
            self.participants.iter().zip(&self.outputs).all(is_plain),
        ) else {
            return Ok(false);
        };
        self.runner.activity.guard(Party::Comparison, || {
            let mut columns = self.outputs.iter().filter_map(|it| it.column.as_deref());
            columns
                .next()
                .is_some_and(|first| columns.all(|it| are_equal(first, it)))
        })
    }

    fn judge(&mut self, case: usize, input: Borrowed) -> Result<(), Stop> {
        let (problem, mut standard) = (self.problem, None);
        self.point_at(case..case + 1);
        // The real contenders first, as one of them is the standard.
        for wants_real in [true, false] {
            for (place, it) in self.participants.iter().enumerate() {
                let index = it.contender;
                let output =
                    (problem.is_real(index) == wants_real).then(|| self.outputs[place].at(case));
                let Some(Some(output)) = output else { continue };
                if let Some(checker) = &problem.checker {
                    let objection = || checker(input, output).err().map(|why| why.to_string());
                    if let Some(why) = self
                        .runner
                        .activity
                        .guard(Party::Checker(index), objection)?
                    {
                        return Err(self.wrong(
                            index,
                            "was refused",
                            Some(Expected::Accepted(text::brief(&why))),
                        ));
                    }
                }
                let Some(first) = standard.filter(|_| problem.compares()) else {
                    standard = standard.or(wants_real.then_some(place));
                    continue;
                };
                let expected = self.outputs[first].at(case).expect("the standard has one");
                let sides = [
                    (self.participants[first].contender, expected),
                    (index, output),
                ];
                let relate = || problem.relation(Some(input), sides);
                match self.runner.activity.guard(Party::Comparison, relate)? {
                    Relation::Different => {
                        return Err(self.wrong(index, "gave an output that differed", None));
                    }
                    Relation::Same(None) => {}
                    relation if wants_real => self.add(place, relation, case),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn wrong(&self, contender: usize, what: &str, expected: Option<Expected>) -> Stop {
        let failure =
            (self.runner.activity).failure(Party::Contender(contender), Verdict::WrongAnswer, what);
        Stop::from(Failure {
            expected,
            ..failure
        })
    }

    /// Making a case costs more than the calls, so an error gets one only if it is a new largest.
    fn add(&mut self, place: usize, relation: Relation, case: usize) {
        if let Relation::Same(Some(errors)) = relation {
            let largest = &mut self.outputs[place].errors;
            if largest
                .is_some_and(|it| errors[0] <= it[0] && errors[1] <= it[1] && errors[2] <= it[2])
            {
                return;
            }
            *largest = Some([0, 1, 2].map(|it| errors[it].max(largest.map_or(0.0, |old| old[it]))));
        }
        let case = self.case(case);
        (self.batch.deviations).add(self.participants[place].contender, relation, &case);
    }

    /// Counts the cases of the block as passed.
    fn count(&mut self) {
        let is_even = self.outputs.iter().all(|it| it.places.is_empty());
        let (cases, weight) = if is_even {
            (1, self.len() as u64)
        } else {
            (self.len(), 1)
        };
        for case in 0..cases {
            let has_answered = |it: &Outputs| it.places.get(case).is_none_or(Option::is_some);
            let all = || self.participants.iter().zip(&self.outputs);
            let answering = || {
                all()
                    .filter(|it| has_answered(it.1))
                    .map(|it| it.0.contender)
            };
            let answers = [
                answering().count(),
                answering().filter(|&it| self.problem.is_real(it)).count(),
            ];
            for ((it, outputs), tally) in all().zip(&mut self.batch.tallies) {
                *match has_answered(outputs) {
                    true if is_compared(self.problem, it.contender, answers) => &mut tally.compared,
                    true => &mut tally.alone,
                    false => &mut tally.declined,
                } += weight;
            }
        }
        self.batch.passed += self.len();
    }
}
