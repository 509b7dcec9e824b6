//! What a contender keeps from one input to the next.

use std::any::Any;
use std::cell::Cell;

pub(crate) struct Scratch {
    make: Box<dyn Fn() -> Box<dyn Any>>,
    /// It is made when it is first needed.
    state: Cell<Option<Box<dyn Any>>>,
}

impl Scratch {
    pub(super) fn new<S: 'static>(make: impl Fn() -> S + 'static) -> Self {
        Self {
            make: Box::new(move || Box::new(make())),
            state: Cell::new(None),
        }
    }

    /// A panic in `work` drops the state, which it may have left half changed.
    pub(super) fn lend<S: 'static, T>(&self, work: impl FnOnce(&mut S) -> T) -> T {
        let mut state = self.state.take().unwrap_or_else(&self.make);
        let result = work(state.downcast_mut().expect("it has one type"));
        self.state.set(Some(state));
        result
    }

    /// Drops the state, so that the next call has a new one.
    pub fn forget(&self) {
        self.state.set(None);
    }

    /// Makes that new one now.
    pub fn renew(&self) {
        self.state.set(Some((self.make)()));
    }
}
