//! A contender whose calls are being measured.

use std::cell::RefCell;
use std::collections::HashMap;

use protocol::activity::Activity;
use protocol::{Party, Profile, Stop};

use super::allocator;
use super::outputs::{Caller, Outputs};
use crate::problem::{AnyProblem, Block, Calls, Observer, Receiver, States, Value};

/// A contender, and the inputs that it takes in turn.
#[derive(Clone, Copy)]
pub(in crate::run) struct Subject<'a> {
    pub problem: &'a AnyProblem,
    pub contender: usize,
    pub pool: &'a [Value],
    /// By contender, for those that have a set-up.
    pub states: &'a RefCell<HashMap<usize, States>>,
    pub activity: &'a Activity,
    /// What judges its timed outputs, if anything does.
    pub outputs: Option<&'a RefCell<Outputs>>,
}

impl<'a> Subject<'a> {
    pub(super) fn caller(self) -> Caller<'a> {
        Caller {
            problem: self.problem,
            contender: self.contender,
            pool: self.pool,
            activity: self.activity,
        }
    }

    /// Runs a block of calls.
    pub(super) fn run(
        self,
        calls: Calls,
        observer: Observer,
        receive: Receiver,
    ) -> Result<(), Stop> {
        self.set_up()?;
        (self.activity).set_inputs(calls.first..calls.first + calls.count);
        let contender = &self.problem.functions[self.contender];
        let mut states = self.states.borrow_mut();
        let block = Block {
            inputs: self.pool,
            states: states.get_mut(&self.contender),
            has_prepare: &contender.has_prepare,
            calls,
            observer,
        };
        let run = || contender.run(block, receive);
        self.activity.guard(Party::Contender(self.contender), run)
    }

    /// Runs one whose outputs nobody wants.
    pub(super) fn run_unfinished(
        self,
        first: usize,
        count: usize,
        observer: Observer,
    ) -> Result<(), Stop> {
        self.run(Calls::new(first, count, 0), observer, &mut |_| {})
    }

    /// `output` is that of a call on the first input.
    pub(super) fn add_output_figures(
        self,
        profile: &mut Profile,
        output: Option<Value>,
    ) -> Result<(), Stop> {
        profile.has_prepare = self.problem.functions[self.contender].has_prepare.get();
        let output = output.expect("a call that is finished has an output");
        profile.costs = self.activity.guard(Party::Describer, || {
            (self.problem.costs.iter().zip(&self.problem.cost_functions))
                .map(|(name, cost)| (name.clone(), cost(&self.pool[0], &output)))
                .collect()
        })?;
        let weigh = || allocator::growth(|| drop(output)).min(0).unsigned_abs();
        profile.output_bytes = (self.activity).guard(Party::Contender(self.contender), weigh)?;
        Ok(())
    }
}
