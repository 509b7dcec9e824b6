//! Many inputs or outputs side by side, so that a call on each costs no more than in a plain loop.

use std::any::Any;
use std::ops::Range;

use super::{Borrowed, Value};

/// A `Vec` whose type has been erased.
pub(crate) trait Column: Any {
    fn at(&self, index: usize) -> Borrowed<'_>;
    fn clear(&mut self);
}

impl<T: 'static> Column for Vec<T> {
    fn at(&self, index: usize) -> Borrowed<'_> {
        let any: &dyn Any = &self[index];
        any.downcast_ref::<Value>()
            .map_or(Borrowed::new(any), Borrowed::from)
    }

    fn clear(&mut self) {
        self.clear();
    }
}

/// A column, once something has been put in it.
pub(crate) type Slot = Option<Box<dyn Column>>;

/// Adds the outputs for some of a column's inputs to another.
pub(crate) type CallEach = Box<dyn Fn(&dyn Column, Range<usize>, &mut Slot)>;

const MISMATCH: &str = "a problem makes all of its columns with its own types";

pub(crate) fn values<T: 'static>(column: &dyn Column) -> &[T] {
    (column as &dyn Any)
        .downcast_ref::<Vec<T>>()
        .expect(MISMATCH)
}

pub(crate) fn values_in<T: 'static>(slot: &mut Slot) -> &mut Vec<T> {
    let column = slot.get_or_insert_with(|| Box::new(Vec::<T>::new()));
    (&mut **column as &mut dyn Any)
        .downcast_mut()
        .expect(MISMATCH)
}

pub(super) fn call_each<I: 'static, O: 'static>(function: impl Fn(&I) -> O + 'static) -> CallEach {
    Box::new(move |inputs, some, outputs| {
        values_in(outputs).extend(values(inputs)[some].iter().map(&function));
    })
}

pub(super) fn are_equal<T: PartialEq + 'static>(a: &dyn Column, b: &dyn Column) -> bool {
    values::<T>(a) == values::<T>(b)
}
