//! An input or output whose type has been erased, so that no stage after `Problem` is generic.

use std::any::Any;
use std::fmt::{self, Debug};

trait Erased: Any + Debug {}
impl<T: Any + Debug> Erased for T {}

pub(crate) struct Value(Box<dyn Erased>);

const MISMATCH: &str = "a problem makes all of its values with its own types";

impl Value {
    pub fn new<T: Debug + 'static>(value: T) -> Self {
        Self(Box::new(value))
    }

    /// Puts `value` in a slot. One that is full has a box to use again.
    pub fn fill<T: Debug + 'static>(slot: &mut Option<Self>, value: T) {
        match slot {
            Some(old) => {
                *(&mut *old.0 as &mut dyn Any)
                    .downcast_mut()
                    .expect(MISMATCH) = value
            }
            None => *slot = Some(Self::new(value)),
        }
    }

    pub fn get<T: 'static>(&self) -> &T {
        (&*self.0 as &dyn Any).downcast_ref().expect(MISMATCH)
    }

    pub fn into_inner<T: 'static>(self) -> T {
        *(self.0 as Box<dyn Any>).downcast().expect(MISMATCH)
    }
}

/// An input or output, wherever it is held.
#[derive(Clone, Copy)]
pub(crate) struct Borrowed<'a>(&'a dyn Any);

impl<'a> Borrowed<'a> {
    pub(super) fn new(value: &'a dyn Any) -> Self {
        Self(value)
    }

    pub fn get<T: 'static>(self) -> &'a T {
        self.0.downcast_ref().expect(MISMATCH)
    }
}

impl<'a> From<&'a Value> for Borrowed<'a> {
    fn from(value: &'a Value) -> Self {
        Self(&*value.0)
    }
}

impl Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
