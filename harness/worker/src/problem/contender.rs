//! One implementation, and the terms on which it takes part.

use std::cell::Cell;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::rc::Rc;
use std::time::{Duration, Instant};

use protocol::{Listing, Role, Started};

use super::column::{CallEach, call_each};
use super::{Block, Borrowed, Calls, Done, Run, Scratch, States, Value};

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
#[must_use = "call `call`, `in_place`, `with_setup`, `with_scratch`, `steps`, `staged` or `program`"]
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

    /// A function of the input. Dropping its output is timed too, as a caller pays for that.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("count")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .contender_with("len", |c| c.call(|v| v.len()));
    /// ```
    pub fn call(self, function: impl Fn(&I) -> O + 'static) -> Contender<I, O> {
        let (function, shared) = twice(function);
        let mut contender = self.with_stages(false, move |run| {
            run.time(&*function).finish_each(|output| output)
        });
        let single = Rc::clone(&shared);
        contender.erased.call_one = Some(Box::new(move |input| Value::new(single(input.get()))));
        contender.erased.call_each = Some(call_each(move |input| shared(input)));
        contender
    }

    /// A function with a state that is made once for an input, and kept between the calls on it,
    /// such as an index.
    ///
    /// Only `call` is ranked, and it leads only if its first call with a state leads too. The time of
    /// `setup` and the heap that its state keeps are reported beside it. Every call on an input has
    /// to give the same answer.
    ///
    /// ```
    /// use bakeoff::Problem;
    /// use std::collections::HashSet;
    ///
    /// fn hits() -> Problem<(Vec<u8>, Vec<u8>), usize> {
    ///     Problem::new("hits")
    ///         .shape("any", |d, n| (d.vec(n, |d| d.any::<u8>()), d.vec(n, |d| d.any::<u8>())))
    ///         .reference("scan", |(keys, queries)| queries.iter().filter(|q| keys.contains(q)).count())
    ///         .contender_with("hash", |c| {
    ///             c.with_setup(
    ///                 |(keys, _)| keys.iter().copied().collect::<HashSet<u8>>(),
    ///                 |set, (_, queries)| queries.iter().filter(|q| set.contains(q)).count(),
    ///             )
    ///         })
    /// }
    /// ```
    pub fn with_setup<S: 'static>(
        self,
        setup: impl Fn(&I) -> S + 'static,
        call: impl Fn(&mut S, &I) -> O + 'static,
    ) -> Contender<I, O> {
        let mut contender = self.with_stages(false, move |run| {
            run.time_with_state(&call).finish_each(|output| output)
        });
        contender.listing.has_setup = true;
        contender.erased.setup = Some(Box::new(move |states, input| {
            states.push(setup(input.get()))
        }));
        contender
    }

    /// A function with one state that serves input after input, as in a real program: a buffer, a
    /// runtime, a connection.
    ///
    /// The state is made off the clock, and anew after a panic. The check has it meet inputs of every
    /// size in every order, and a failure that needs an earlier input shows both.
    ///
    /// ```
    /// use bakeoff::Problem;
    ///
    /// fn distinct(values: &[u8], scratch: &mut Vec<u8>) -> usize {
    ///     scratch.clear();
    ///     scratch.extend(values);
    ///     scratch.sort_unstable();
    ///     scratch.chunk_by(u8::eq).count()
    /// }
    ///
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("distinct")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .reference("allocates", |v| distinct(v, &mut Vec::new()))
    ///     .contender_with("reuses", |c| c.with_scratch(Vec::new, |scratch, v| distinct(v, scratch)));
    /// ```
    pub fn with_scratch<S: 'static>(
        self,
        make: impl Fn() -> S + 'static,
        call: impl Fn(&mut S, &I) -> O + 'static,
    ) -> Contender<I, O> {
        let (scratch, shared) = twice(Scratch::new(make));
        let mut contender = self.with_stages(false, move |run| {
            scratch.lend(|state| {
                run.time(|input| call(state, input))
                    .finish_each(|output| output)
            })
        });
        contender.listing.has_scratch = true;
        contender.erased.scratch = Some(shared);
        contender
    }

    /// A call in stages: an optional [`prepare`](Run::prepare), then `time` or `time_mut`, then
    /// `finish`. Only the middle one is measured.
    ///
    /// Many calls are prepared before the first is made, so each needs a value of its own.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("runs")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .contender_with("dedup", |c| {
    ///         c.staged(|run| run.prepare(|v| v.clone()).time_mut(|v| v.dedup()).finish(|(v, ())| v.len()))
    ///     });
    /// ```
    pub fn staged(
        self,
        stages: impl for<'a> Fn(Run<'a, I, O>) -> Done<O> + 'static,
    ) -> Contender<I, O> {
        self.with_stages(true, stages)
    }

    pub(crate) fn with_stages(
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
        Contender {
            listing: Listing {
                is_staged,
                ..Listing::new(self.name, self.role)
            },
            erased: Functions::new(Box::new(stages)),
            link: None,
            types: PhantomData,
        }
    }
}

impl<I: Clone + Debug + 'static> Entry<I, I> {
    /// A function that turns the input into the output. Every call gets a fresh clone, made off the
    /// clock.
    ///
    /// `Clone` has to make a deep copy. If it shares an `Rc`, make one in
    /// [`prepare`](Run::prepare).
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, Vec<u8>> = Problem::new("reverse")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .contender_with("reverse", |c| c.in_place(|v| v.reverse()));
    /// ```
    pub fn in_place(self, function: impl Fn(&mut I) + 'static) -> Contender<I, I> {
        let (function, shared) = twice(function);
        let mut contender = self.with_stages(false, move |run| {
            run.prepare(I::clone)
                .time_mut(&*function)
                .finish_each(|(value, ())| value)
        });
        contender.erased.call_each = Some(call_each(move |input: &I| {
            let mut value = input.clone();
            shared(&mut value);
            value
        }));
        contender
    }
}

impl<P: 'static, Op: Debug + 'static, R: Debug + 'static> Entry<(P, Vec<Op>), Vec<R>> {
    /// A data structure. The input is what its first state is made from, and a list of operations. The
    /// output is the result of each.
    ///
    /// `make` runs off the clock, anew for each call. The report also gives each kind of operation, by
    /// the name of its variant, its mean, its 99th percentile and its slowest step.
    ///
    /// ```
    /// use bakeoff::Problem;
    /// use std::collections::BTreeSet;
    ///
    /// #[derive(Debug, serde::Deserialize)]
    /// enum Op {
    ///     Insert(u8),
    ///     Remove(u8),
    /// }
    ///
    /// let problem: Problem<(Vec<u8>, Vec<Op>), Vec<bool>> = Problem::new("set")
    ///     .shape("mixed", |d, n| (d.vec(20, |d| d.any()), d.vec(n, |d| d.deserialize(1))))
    ///     .contender_with("tree", |c| {
    ///         c.steps(|keys: &Vec<u8>| BTreeSet::from_iter(keys.clone()), |set, op| match op {
    ///             Op::Insert(key) => set.insert(*key),
    ///             Op::Remove(key) => set.remove(key),
    ///         })
    ///     });
    /// ```
    pub fn steps<S: 'static>(
        self,
        make: impl Fn(&P) -> S + 'static,
        apply: impl Fn(&mut S, &Op) -> R + 'static,
    ) -> Contender<(P, Vec<Op>), Vec<R>> {
        let (both, shared) = twice((make, apply));
        let mut contender = self.with_stages(false, move |run| {
            let (make, apply) = &*both;
            run.prepare(|(first, ops)| (make(first), ops, Vec::with_capacity(ops.len())))
                .time_mut(|(state, ops, results)| {
                    results.extend(ops.iter().map(|op| apply(state, op)))
                })
                .finish_each(|((_, _, results), ())| results)
        });
        contender.listing.has_steps = true;
        contender.erased.steps = Some(Box::new(move |input, visit| {
            let ((make, apply), (first, ops)) = (&*shared, input.get::<(P, Vec<Op>)>());
            let mut state = make(first);
            for op in ops {
                let start = Instant::now();
                let result = std::hint::black_box(apply(&mut state, op));
                visit(start.elapsed(), op);
                drop(result);
            }
        }));
        contender
    }
}

fn twice<F>(function: F) -> (Rc<F>, Rc<F>) {
    let function = Rc::new(function);
    (Rc::clone(&function), function)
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
    pub(crate) listing: Listing,
    pub(crate) erased: Functions,
    /// If it is a program.
    pub(crate) link: Option<crate::run::program::Link>,
    types: PhantomData<fn(I) -> O>,
}

impl<I: 'static, O> Contender<I, O> {
    /// Skips the cases larger than `size`. They are counted.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("distinct")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .contender_with("quadratic", |c| {
    ///         c.call(|v| (0..v.len()).filter(|&i| !v[..i].contains(&v[i])).count()).max_size(4_096)
    ///     });
    /// ```
    pub fn max_size(mut self, size: usize) -> Self {
        self.listing.max_size = size;
        self
    }

    /// Skips the inputs for which `condition` is false. They are counted.
    ///
    /// When a point is measured, they are left out for all contenders. If that would be more than
    /// half of its inputs, this one is skipped instead.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("characters")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .contender_with("ascii", |c| c.call(|v| v.len()).accepts(|v| v.is_ascii()));
    /// ```
    pub fn accepts(mut self, condition: impl Fn(&I) -> bool + 'static) -> Self {
        self.listing.has_conditions = true;
        self.erased
            .conditions
            .push(Box::new(move |input| condition(input.get())));
        self
    }

    /// Above `size`, running out of stack, memory or time is a limit to report and not a failure.
    /// Fuzzing skips those sizes.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// fn total(bytes: &[u8]) -> usize {
    ///     bytes.split_first().map_or(0, |(&first, rest)| usize::from(first) + total(rest))
    /// }
    ///
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("total")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .contender_with("recursive", |c| c.call(|v| total(v)).may_run_out_above(4_096));
    /// ```
    pub fn may_run_out_above(mut self, size: usize) -> Self {
        self.listing.may_run_out_above = size;
        self
    }

    /// Tests the test: the check fails unless this contender is caught. It is never ranked.
    ///
    /// It has no vote, and a filter that leaves out a shape leaves it out too.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("count")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .contender_with("wraps", |c| c.call(|v| usize::from(v.len() as u8)).known_wrong());
    /// ```
    pub fn known_wrong(mut self) -> Self {
        self.listing.role = Role::KnownWrong;
        self
    }

    /// Keeps a [`program`](Entry::program) alive. It gets each input as one line, and has to answer
    /// with one line and flush its stdout.
    ///
    /// ```
    /// use bakeoff::Problem;
    ///
    /// fn echo() -> Problem<u32, u32> {
    ///     Problem::new("echo")
    ///         .shape("any", |d, _| d.any::<u32>())
    ///         .reference("itself", |&n| n)
    ///         .contender_with("cat", |c| c.program(["cat"], u32::to_string, str::parse).line_by_line())
    /// }
    /// ```
    pub fn line_by_line(mut self) -> Self {
        match &self.erased.program {
            Some(started) => {
                started.set(Started::Once);
                self.listing.started = Some(Started::Once);
            }
            None => {
                self.listing.misuse = Some("is marked `line_by_line`, and is no `program`".into())
            }
        }
        self
    }
}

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
    conditions: Vec<Condition>,
    setup: Option<Setup>,
    /// The state that it keeps from input to input. Its stages have this too.
    pub scratch: Option<Rc<Scratch>>,
    stages: Stages,
    /// If it is a data structure: makes one call, and tells what each operation takes.
    pub steps: Option<Steps>,
    /// The quick way to call it once, if it is a plain function.
    call_one: Option<CallOne>,
    /// The quick way to call it on many inputs, unless it has stages or a set-up.
    pub call_each: Option<CallEach>,
    /// If it is a program. Its stages read this too.
    pub program: Option<Rc<Cell<Started>>>,
}

impl Functions {
    fn new(stages: Stages) -> Self {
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
