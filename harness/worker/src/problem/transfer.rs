//! Carrying an output from one build to another, so that `compare` and `allow` can be given both.
//!
//! A problem asks only `Debug` of its outputs. But `main!` has their very type, and so can find out
//! whether serde knows it.

use std::fmt::Debug;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Problem, Value};

/// Writes an output as bytes, and reads one.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub(crate) write: fn(&Value) -> Option<Vec<u8>>,
    pub(crate) read: fn(&[u8]) -> Option<Value>,
}

/// `(&Output::of(&problem)).transfer()` is the method of [`Known`] if that applies, and else that of
/// [`Unknown`], which takes one more reference.
pub struct Output<O>(PhantomData<O>);

impl<O> Output<O> {
    /// That of a problem.
    pub fn of<I>(_: &Problem<I, O>) -> Self {
        Self(PhantomData)
    }
}

/// An output that serde can write and read.
pub trait Known {
    /// How it does.
    fn transfer(&self) -> Option<Transfer>;
}

impl<O: Serialize + DeserializeOwned + Debug + 'static> Known for Output<O> {
    fn transfer(&self) -> Option<Transfer> {
        Some(Transfer {
            write: |it| postcard::to_extend(it.get::<O>(), Vec::new()).ok(),
            read: |bytes| postcard::from_bytes::<O>(bytes).ok().map(Value::new),
        })
    }
}

/// Any other output.
pub trait Unknown {
    /// There is none.
    fn transfer(&self) -> Option<Transfer> {
        None
    }
}

impl<O> Unknown for &Output<O> {}

/// Gives a problem the way to carry its outputs.
pub fn with<I, O>(transfer: Option<Transfer>, mut problem: Problem<I, O>) -> Problem<I, O> {
    problem.erased.transfer = transfer;
    problem
}

/// The problem, with a way to carry its outputs if serde has one.
#[doc(hidden)]
#[macro_export]
macro_rules! __transferable {
    ($problem:expr) => {{
        use $crate::transfer::{Known as _, Unknown as _};
        let problem = $problem;
        let transfer = (&$crate::transfer::Output::of(&problem)).transfer();
        $crate::transfer::with(transfer, problem)
    }};
}
