//! The ways in which a contender can be called.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::rc::Rc;
use std::time::Instant;

use protocol::{Listing, Role};

use super::column::call_each;
use super::{Block, Contender, Done, Functions, Receiver, Run, Scratch, Value};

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
        let listing = Listing {
            is_staged,
            ..Listing::new(self.name, self.role)
        };
        Contender::new(listing, Functions::new(Box::new(stages)))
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
