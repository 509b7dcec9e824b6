//! What a contender keeps between its calls on one input.

use std::any::Any;

/// One contender's state for each of some inputs, in their order, with its type erased.
#[derive(Default)]
pub(crate) struct States {
    all: Option<Box<dyn Any>>,
    count: usize,
    /// The heap that the list itself takes.
    own_bytes: usize,
}

impl States {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn own_bytes(&self) -> usize {
        self.own_bytes
    }

    pub(super) fn push<S: 'static>(&mut self, state: S) {
        let all = self.all::<S>();
        all.push(state);
        (self.count, self.own_bytes) = (
            all.len(),
            size_of::<Vec<S>>() + all.capacity() * size_of::<S>(),
        );
    }

    pub(super) fn all<S: 'static>(&mut self) -> &mut Vec<S> {
        let all = self.all.get_or_insert_with(|| Box::new(Vec::<S>::new()));
        all.downcast_mut()
            .expect("a contender has one type of state")
    }
}
