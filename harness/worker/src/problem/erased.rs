//! A problem with its types erased, so that no later stage is generic.

use std::error::Error;
use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use protocol::{Description, Errors, Relation};

use super::functions::Condition;
use super::transfer::Transfer;
use super::{Borrowed, Column, Functions, Generator, Problem, Value};

/// A function of an input and an output, or of two outputs.
pub(crate) type OfCall<T> = Box<dyn Fn(&Value, &Value) -> T>;
type Printer = Box<dyn Fn(&Value, &mut fmt::Formatter<'_>) -> fmt::Result>;
/// The same, for those that judge every case.
type Judge<T> = Box<dyn Fn(Borrowed, Borrowed) -> T>;
type Allow = Box<dyn Fn(Borrowed, Borrowed, Borrowed) -> bool>;
type AreEqual = fn(&dyn Column, &dyn Column) -> bool;
pub(crate) type Work = Box<dyn Fn(&Value) -> usize>;
type Marks = Box<dyn Fn(&Value) -> Vec<u64>>;
type Checker = Judge<Result<(), Box<dyn Error>>>;

/// A problem's description, and its closures with their types erased. Each list is in the order of the description's.
#[derive(Default)]
pub struct AnyProblem {
    pub about: Rc<Description>,
    pub(crate) generators: Vec<Generator>,
    pub(crate) functions: Vec<Functions>,
    /// The output type's `==`.
    pub(crate) equal: Option<Judge<bool>>,
    pub(crate) equal_columns: Option<AreEqual>,
    /// The user's own comparison. There is always this or `equal`.
    pub(super) compare: Option<Judge<bool>>,
    pub(crate) errors: Option<Judge<Errors>>,
    /// What each known difference covers.
    pub(crate) covers: Vec<Allow>,
    /// The changes since another build that are meant, each with its name.
    pub(crate) changes: Vec<(String, Condition)>,
    pub(super) canonical: Option<Printer>,
    pub(crate) transfer: Option<Transfer>,
    pub(crate) checker: Option<Checker>,
    pub(crate) cost_functions: Vec<OfCall<f64>>,
    pub(crate) svgs: Vec<OfCall<String>>,
    pub(crate) throughput: Option<Work>,
    /// Gives an output as a few numbers, by which it is held against that of another build.
    pub(crate) marks: Option<Marks>,
    /// Those of all the programs that its closures start.
    pub(crate) links: Vec<crate::run::program::Link>,
}

impl<I, O> From<Problem<I, O>> for AnyProblem {
    fn from(problem: Problem<I, O>) -> Self {
        problem.erased
    }
}

impl AnyProblem {
    /// A problem's description.
    pub fn about<I, O>(problem: &Problem<I, O>) -> &Rc<Description> {
        &problem.erased.about
    }

    /// The same problem, whose outputs another build is told of by their `marks`.
    pub fn marked<I, O: 'static>(problem: Problem<I, O>, marks: fn(&O) -> Vec<u64>) -> Self {
        Self {
            marks: Some(Box::new(move |output| marks(output.get()))),
            ..problem.erased
        }
    }

    /// As a `Problem` again, so that problems of different types fit in one list.
    pub fn untyped(self) -> Problem<(), ()> {
        Problem {
            erased: self,
            types: std::marker::PhantomData,
        }
    }
}

impl Deref for AnyProblem {
    type Target = Description;

    fn deref(&self) -> &Description {
        &self.about
    }
}

impl DerefMut for AnyProblem {
    fn deref_mut(&mut self) -> &mut Description {
        Rc::make_mut(&mut self.about)
    }
}

impl AnyProblem {
    pub(crate) fn agree<'a>(
        &self,
        expected: impl Into<Borrowed<'a>>,
        other: impl Into<Borrowed<'a>>,
    ) -> bool {
        let agree = self.compare.as_ref().or(self.equal.as_ref());
        agree.expect("each constructor sets one")(expected.into(), other.into())
    }

    /// The index of the first `allow` that covers a difference.
    pub(crate) fn allow_for(
        &self,
        input: Borrowed,
        expected: Borrowed,
        got: Borrowed,
    ) -> Option<usize> {
        (self.covers.iter()).position(|covers| covers(input, expected, got))
    }

    /// That of the second output to the first. Each comes after its contender. Known differences are
    /// between two contenders, on an `input`.
    pub(crate) fn relation(
        &self,
        input: Option<Borrowed>,
        [(first, a), (second, b)]: [(usize, Borrowed); 2],
    ) -> Relation {
        if self.agree(a, b) {
            let errors = (self.errors.as_ref()).filter(|_| self.is_reference(first));
            return Relation::Same(errors.map(|of| of(a, b)));
        }
        let input = input.filter(|_| first != second);
        // Without the reference, either may be the one that differs.
        let is_reverse = |input| !self.is_reference(first) && self.allow_for(input, b, a).is_some();
        match input.and_then(|input| self.allow_for(input, a, b)) {
            Some(allow) => Relation::Allowed(allow),
            None if input.is_some_and(is_reverse) => Relation::Same(None),
            None => Relation::Different,
        }
    }

    /// What is compared of an output with that of another build.
    pub(crate) fn canonical<'a>(&'a self, output: &'a Value) -> impl Debug {
        struct Canonical<'a>(&'a Option<Printer>, &'a Value);
        impl Debug for Canonical<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0 {
                    Some(print) => print(self.1, f),
                    None => self.1.fmt(f),
                }
            }
        }
        Canonical(&self.canonical, output)
    }
}
