//! One implementation, and the terms on which it takes part.

use std::cell::Cell;
use std::fmt::Debug;
use std::marker::PhantomData;

use super::{Block, Calls, Done, Run, Value};
use crate::results::{Role, Verdict};

/// A contender that has a name, and has yet to say how it is called.
///
/// ```
/// use bakeoff::Problem;
///
/// fn words() -> Problem<String, Vec<String>> {
///     Problem::new("words")
///         .shape("prose", |d, n| d.string(n, "ab "))
///         .reference("owned", |s| s.split(' ').map(String::from).collect::<Vec<_>>())
///         .contender_with("borrowed", |c| {
///             c.staged(|run| {
///                 run.time(|s| s.split(' ').collect::<Vec<&str>>())
///                     .finish(|words| words.into_iter().map(String::from).collect())
///             })
///         })
/// }
/// ```
#[must_use = "call `call`, `in_place` or `staged`"]
pub struct Entry<I, O> {
    name: String,
    role: Role,
    types: PhantomData<fn(I) -> O>,
}

impl<I: 'static, O: Debug + 'static> Entry<I, O> {
    pub(super) fn new(name: String, role: Role) -> Self {
        Self {
            name,
            role,
            types: PhantomData,
        }
    }

    /// A function of the input. Its output is dropped off the clock.
    pub fn call(self, function: impl Fn(&I) -> O + 'static) -> Contender<I, O> {
        self.with_stages(false, move |run| {
            run.time(&function).finish_each(|output| output)
        })
    }

    /// A call in stages: an optional [`prepare`](Run::prepare), then `time` or `time_mut`, then
    /// `finish`. Only the middle one is measured.
    pub fn staged(
        self,
        stages: impl for<'a> Fn(Run<'a, I, O>) -> Done<O> + 'static,
    ) -> Contender<I, O> {
        self.with_stages(true, stages)
    }

    fn with_stages(
        self,
        is_staged: bool,
        stages: impl for<'a> Fn(Run<'a, I, O>) -> Done<O> + 'static,
    ) -> Contender<I, O> {
        let stages = move |block: Block<'_>, receive: Receiver<'_>| {
            let mut slot = None;
            for output in stages(Run::new(block)).0 {
                Value::fill(&mut slot, output);
                receive(&mut slot);
            }
        };
        let erased = AnyContender {
            is_staged,
            role: self.role,
            conditions: Vec::new(),
            stages: Box::new(stages),
            ..AnyContender::stand_in(self.name)
        };
        Contender {
            erased,
            types: PhantomData,
        }
    }
}

impl<I: Clone + Debug + 'static> Entry<I, I> {
    /// A function that turns the input into the output. Every call gets a fresh clone, made off the
    /// clock.
    pub fn in_place(self, function: impl Fn(&mut I) + 'static) -> Contender<I, I> {
        self.with_stages(false, move |run| {
            run.prepare(I::clone)
                .time_mut(&function)
                .finish_each(|(value, ())| value)
        })
    }
}

/// A contender that is ready to join a problem. Its methods narrow what is asked of it.
///
/// ```
/// use bakeoff::Problem;
///
/// fn length() -> Problem<String, usize> {
///     Problem::new("length")
///         .shape("text", |d, n| d.string(n, "aé"))
///         .reference("chars", |s| s.chars().count())
///         .contender_with("ascii", |c| c.call(String::len).accepts(|s| s.is_ascii()))
///         .contender_with("bytes", |c| c.call(String::len).known_wrong())
/// }
/// ```
#[must_use = "return it from the closure given to `contender_with`"]
pub struct Contender<I, O> {
    pub(super) erased: AnyContender,
    types: PhantomData<fn(I) -> O>,
}

impl<I: 'static, O> Contender<I, O> {
    /// Skips the cases larger than `size`. They are counted.
    pub fn max_size(mut self, size: usize) -> Self {
        self.erased.max_size = size;
        self
    }

    /// Skips the inputs for which `condition` is false. They are counted.
    pub fn accepts(mut self, condition: impl Fn(&I) -> bool + 'static) -> Self {
        self.erased
            .conditions
            .push(Box::new(move |input| condition(input.get())));
        self
    }

    /// Above `size`, running out of stack, memory or time is a limit to report and not a failure.
    /// Fuzzing skips those sizes.
    pub fn may_run_out_above(mut self, size: usize) -> Self {
        self.erased.may_run_out_above = size;
        self
    }

    /// Tests the test: the check fails unless this contender is caught. It is never ranked.
    pub fn known_wrong(mut self) -> Self {
        self.erased.role = Role::KnownWrong;
        self
    }
}

type Condition = Box<dyn Fn(&Value) -> bool>;
type Stages = Box<dyn Fn(Block<'_>, Receiver<'_>)>;

/// Is shown each output of a block in turn, and may take it.
pub(crate) type Receiver<'a> = &'a mut dyn FnMut(&mut Option<Value>);

/// A contender with its types erased.
pub(crate) struct AnyContender {
    pub name: String,
    pub role: Role,
    /// The index of the contender of which it is the earlier build.
    pub twin_of: Option<usize>,
    pub max_size: usize,
    pub may_run_out_above: usize,
    /// Whether the user wrote its stages. They finish one call of a block, and may share state.
    pub is_staged: bool,
    /// It is known once it has been called in this process.
    pub has_prepare: Cell<bool>,
    conditions: Vec<Condition>,
    stages: Stages,
}

impl AnyContender {
    /// One that this build does not have, and that declines every input.
    pub fn stand_in(name: String) -> Self {
        Self {
            name,
            role: Role::Contender,
            twin_of: None,
            max_size: usize::MAX,
            may_run_out_above: usize::MAX,
            is_staged: false,
            has_prepare: Cell::new(false),
            conditions: vec![Box::new(|_| false)],
            stages: Box::new(|_, _| {}),
        }
    }

    /// Its twin, given its own `index`.
    #[cfg(feature = "bench")]
    pub(super) fn twin(&self, index: usize, suffix: &str) -> Self {
        Self {
            role: Role::Earlier,
            twin_of: Some(index),
            max_size: self.max_size,
            may_run_out_above: self.may_run_out_above,
            is_staged: self.is_staged,
            ..Self::stand_in(format!("{}{suffix}", self.name))
        }
    }

    pub fn accepts(&self, input: &Value) -> bool {
        self.conditions.iter().all(|condition| condition(input))
    }

    /// Whether a call that ended so, at this size, met a limit rather than failed.
    pub fn may_run_out(&self, verdict: Verdict, size: usize) -> bool {
        verdict.ran_out() && size > self.may_run_out_above
    }

    /// Runs a block of calls.
    pub fn run(&self, block: Block<'_>, receive: Receiver<'_>) {
        (self.stages)(block, receive);
    }

    /// One call, unobserved.
    pub fn call(&self, input: &Value) -> Value {
        let mut output = None;
        let block = Block {
            inputs: std::slice::from_ref(input),
            calls: Calls::new(0, 1, 1),
            has_prepare: &self.has_prepare,
            observer: &mut |work| work(),
        };
        self.run(block, &mut |slot| output = slot.take());
        output.expect("a call that is finished has an output")
    }
}
