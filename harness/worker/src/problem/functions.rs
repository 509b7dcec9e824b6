//! Calling a contender without knowing its types.

use std::cell::Cell;
use std::fmt::Debug;
use std::rc::Rc;
use std::time::Duration;

use protocol::{Listing, Role, Started};

use super::column::CallEach;
use super::{Block, Borrowed, Calls, Scratch, States, Value};

pub(super) type Condition = Box<dyn Fn(Borrowed) -> bool>;
type CallOne = Box<dyn Fn(&Value) -> Value>;
type Steps = Box<dyn Fn(&Value, &mut dyn FnMut(Duration, &dyn Debug))>;
type Setup = Box<dyn Fn(&mut States, &Value)>;
type Stages = Box<dyn Fn(Block<'_>, Receiver<'_>)>;

/// Is shown each output of a block in turn, and may take it.
pub(crate) type Receiver<'a> = &'a mut dyn FnMut(&mut Option<Value>);

/// The closures of a contender, with their types erased.
pub(crate) struct Functions {
    /// It is known once it has been called in this process.
    pub has_prepare: Cell<bool>,
    pub(super) conditions: Vec<Condition>,
    pub(super) setup: Option<Setup>,
    /// The state that it keeps from input to input. Its stages have this too.
    pub scratch: Option<Rc<Scratch>>,
    stages: Stages,
    /// If it is a data structure: makes one call, and tells what each operation takes.
    pub steps: Option<Steps>,
    /// The quick way to call it once, if it is a plain function.
    pub(super) call_one: Option<CallOne>,
    /// The quick way to call it on many inputs, unless it has stages or a set-up.
    pub call_each: Option<CallEach>,
    /// If it is a program. Its stages read this too.
    pub program: Option<Rc<Cell<Started>>>,
}

impl Functions {
    pub(super) fn new(stages: Stages) -> Self {
        Self {
            has_prepare: Cell::new(false),
            conditions: Vec::new(),
            setup: None,
            scratch: None,
            steps: None,
            stages,
            call_one: None,
            call_each: None,
            program: None,
        }
    }

    /// One that this build does not have, and that declines every input.
    pub fn stand_in(name: String) -> (Listing, Self) {
        let mut functions = Self::new(Box::new(|_, _| {}));
        functions.conditions.push(Box::new(|_| false));
        (
            Listing {
                has_conditions: true,
                ..Listing::new(name, Role::Contender)
            },
            functions,
        )
    }

    pub fn accepts<'a>(&self, input: impl Into<Borrowed<'a>>) -> bool {
        let input = input.into();
        self.conditions.iter().all(|condition| condition(input))
    }

    pub fn has_setup(&self) -> bool {
        self.setup.is_some()
    }

    /// Runs a block of calls.
    pub fn run(&self, block: Block<'_>, receive: Receiver<'_>) {
        (self.stages)(block, receive);
    }

    /// Adds the state for one more input, if it has a set-up.
    pub fn set_up(&self, states: &mut States, input: &Value) {
        self.setup.iter().for_each(|setup| setup(states, input));
    }

    /// One call, unobserved, after any set-up.
    pub fn call(&self, input: &Value) -> Value {
        if let Some(call) = &self.call_one {
            return call(input);
        }
        let mut states = States::default();
        self.set_up(&mut states, input);
        self.call_with(&mut states, input)
    }

    /// The same with the state that this input has already.
    pub fn call_with(&self, states: &mut States, input: &Value) -> Value {
        self.call_at(states, std::slice::from_ref(input), 0)
    }

    /// The same for one of several inputs.
    pub fn call_at(&self, states: &mut States, inputs: &[Value], place: usize) -> Value {
        let mut output = None;
        let block = Block {
            inputs,
            states: Some(states),
            calls: Calls::new(place, 1, 1),
            has_prepare: &self.has_prepare,
            observer: &mut |work| work(),
        };
        self.run(block, &mut |slot| output = slot.take());
        output.expect("a call that is finished has an output")
    }
}
