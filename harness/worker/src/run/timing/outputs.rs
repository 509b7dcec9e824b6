//! Judging the outputs of calls that are made one after another, as timed ones are.
//!
//! The first output for each input is held, whoever made it, and later ones are compared with it.
//! So a slow reference need not be called as often as its rivals.
//!
//! A checker sees each output that it has not accepted before. Where two differ, the reference
//! settles it, or else the first contender that is timed.

use std::collections::HashMap;

use protocol::activity::Activity;
use protocol::{Expected, Failure, Judging, Party, Stop, Verdict, text};

use crate::problem::{AnyProblem, Value};

/// An output, after the contender that made it.
type Made = (usize, Value);

/// The contender that has just been called, and its inputs.
#[derive(Clone, Copy)]
pub(super) struct Caller<'a> {
    pub problem: &'a AnyProblem,
    pub contender: usize,
    pub pool: &'a [Value],
    pub activity: &'a Activity,
}

pub(in crate::run) struct Outputs {
    judging: Judging,
    /// By input.
    first: Vec<Option<Made>>,
    /// By input and contender, other outputs that the checker has accepted.
    others: HashMap<(usize, usize), Value>,
    held: usize,
}

impl Outputs {
    pub fn new(judging: Judging, inputs: usize) -> Self {
        Self {
            judging,
            first: std::iter::repeat_with(|| None).take(inputs).collect(),
            others: HashMap::new(),
            held: 0,
        }
    }

    /// Judges the output in `slot`, which is for the input at `place`, and may take it.
    pub(super) fn judge(
        &mut self,
        caller: Caller,
        place: usize,
        slot: &mut Option<Value>,
    ) -> Result<(), Stop> {
        let Caller {
            problem,
            contender,
            activity,
            pool,
        } = caller;
        let output = slot.as_ref().expect("a slot is shown when it is full");
        activity.set_inputs(place..place + 1);
        if problem.compares() {
            self.compare(caller, place, output)?;
        }
        let (first, key) = (self.first[place].as_ref(), (place, contender));
        if let Some(checker) = &problem.checker {
            // That spares a costly checker all but the first call on each input.
            let mut accepted = first
                .map(|it| &it.1)
                .into_iter()
                .chain(self.others.get(&key));
            let is_known = || {
                accepted.any(|it| {
                    problem
                        .equal
                        .as_ref()
                        .is_some_and(|eq| eq(it.into(), output.into()))
                })
            };
            if activity.guard(Party::Comparison, is_known)? {
                return Ok(());
            }
            let objection =
                || checker((&pool[place]).into(), output.into()).map_err(|why| why.to_string());
            if let Err(reason) = activity.guard(Party::Checker(contender), objection)? {
                return Err(wrong(
                    caller,
                    (contender, output),
                    Expected::Accepted(reason),
                ));
            }
        }
        let is_other = problem.checker.is_some() && problem.equal.is_some();
        if first.is_some() && (!is_other || self.others.contains_key(&key)) {
            return Ok(());
        }
        if self.held >= self.judging.most_held {
            self.clear(activity)?;
        }
        self.held += 1;
        let output = slot.take().expect("it is still full");
        match &mut self.first[place] {
            Some(_) => _ = self.others.insert(key, output),
            first => *first = Some((contender, output)),
        }
        Ok(())
    }

    /// Drops what it holds. A corrupt output may crash only now, which is its maker's failure.
    pub fn clear(&mut self, activity: &Activity) -> Result<(), Stop> {
        self.held = 0;
        let others = self
            .others
            .drain()
            .map(|((_, maker), output)| (maker, output));
        let mut all = self.first.iter_mut().filter_map(Option::take).chain(others);
        all.try_for_each(|(maker, output)| activity.guard(Party::Contender(maker), || drop(output)))
    }

    fn compare(&mut self, caller: Caller, place: usize, output: &Value) -> Result<(), Stop> {
        let Caller {
            problem, activity, ..
        } = caller;
        let Some((maker, held)) = &self.first[place] else {
            return Ok(());
        };
        let (standard, held, new) = (
            self.judging.standard,
            (*maker, held),
            (caller.contender, output),
        );
        let agree =
            |a: &Value, b: &Value| activity.guard(Party::Comparison, || problem.agree(a, b));
        let is_allowed = |a: &Value, b: &Value| {
            activity.guard(Party::Comparison, || {
                let input = (&caller.pool[place]).into();
                let covers =
                    |a: &Value, b: &Value| problem.allow_for(input, a.into(), b.into()).is_some();
                covers(a, b) || (!problem.is_reference(standard) && covers(b, a))
            })
        };
        let require =
            |right: (usize, &Value), other: (usize, &Value)| match agree(right.1, other.1)?
                || (right.0 != other.0 && is_allowed(right.1, other.1)?)
            {
                true => Ok(()),
                false => Err(wrong(
                    caller,
                    other,
                    Expected::Output(right.0, shown(caller, right.1)?),
                )),
            };
        if held.0 == standard {
            require(held, new)
        } else if new.0 == standard {
            require(new, held)
        } else if agree(held.1, new.1)? {
            Ok(())
        } else {
            // Under a tolerance, both may be right.
            let call = || problem.functions[standard].call(&caller.pool[place]);
            let right = activity.guard(Party::Contender(standard), call)?;
            require((standard, &right), new)?;
            require((standard, &right), held)?;
            self.first[place] = Some((standard, right));
            Ok(())
        }
    }
}

fn shown(caller: Caller, output: &Value) -> Result<String, Stop> {
    let extent = text::Extent::new(text::LONGEST_TIMED, caller.problem.limits);
    (caller.activity).guard(Party::Describer, || text::start(output, extent).0)
}

fn wrong(caller: Caller, (maker, output): (usize, &Value), expected: Expected) -> Stop {
    let failure = |detail| Failure {
        detail,
        expected: Some(expected),
        ..(caller.activity).failure(Party::Contender(maker), Verdict::WrongAnswer, "")
    };
    shown(caller, output).map_or_else(|stop| stop, |got| failure(got).into())
}
