//! Describing a problem: its inputs, its contenders, and what counts as right.

mod arranging;
mod column;
mod contender;
mod corpus;
mod entry;
mod erased;
mod functions;
mod inputs;
mod native;

#[cfg(feature = "proptest")]
mod proptest;
#[cfg(feature = "quickcheck")]
mod quickcheck;
mod scratch;
mod setup;
mod shape;
mod staged;
mod tolerance;
pub mod transfer;
mod value;

pub(crate) use column::{Column, Slot, values_in};
pub use contender::Contender;
pub use entry::Entry;
pub use erased::AnyProblem;
pub(crate) use erased::Work;
pub(crate) use functions::{Functions, Receiver};
pub(crate) use scratch::Scratch;
pub(crate) use setup::States;
pub(crate) use shape::Generator;
pub(crate) use staged::{Block, Calls, Observer, Stage};
pub use staged::{Done, Prepared, Run, Timed};
pub use tolerance::Approx;
pub(crate) use value::{Borrowed, Value};

use std::any::TypeId;
use std::error::Error;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::time::Duration;

use protocol::{Drawing, Role, Tolerance};

/// A function from `I` to `O`, and several implementations of it.
///
/// Return it from a plain `fn`, and hand that to `tests!`, `main!` or `fuzz`. The function is
/// called again in each worker process, and has to describe the same problem every time.
///
/// Add a shape before any contender, so that the compiler knows `I` inside their closures. Mistakes
/// in a description, such as two contenders with one name, fail the check. The contenders share
/// each input, so none may change it through a `Cell` or the like.
///
/// ```
/// use bakeoff::Problem;
///
/// pub fn count_spaces() -> Problem<String, usize> {
///     Problem::new("count-spaces")
///         .shape("prose", |d, n| d.string(n, "ab \n"))
///         .sizes([16, 1_024, 65_536])
///         .reference("chars", |s| s.chars().filter(|&c| c == ' ').count())
///         .contender("bytes", |s| s.bytes().filter(|&b| b == b' ').count())
///         .contender_with("split", |c| c.call(|s| s.split(' ').count() - 1).max_size(1_024))
/// }
///
/// pub fn sort() -> Problem<Vec<u32>, Vec<u32>> {
///     Problem::new("sort")
///         .shape("random", |d, n| d.vec(n, |d| d.any::<u32>()))
///         .reference_with("stable", |c| c.in_place(|v| v.sort()))
///         .contender_with("unstable", |c| {
///             c.staged(|run| {
///                 run.prepare(|v| v.clone()).time_mut(|v| v.sort_unstable()).finish(|(v, ())| v)
///             })
///         })
/// }
/// ```
#[must_use = "return it from a function, and give that to `tests!` or `main!`"]
pub struct Problem<I, O> {
    pub(crate) erased: AnyProblem,
    types: PhantomData<fn(I) -> O>,
}

impl<I: Debug + 'static, O: Debug + 'static> Problem<I, O> {
    /// A problem whose outputs are compared by `==`.
    ///
    /// Saved failures go by this name, so give the problems of a workspace different ones.
    ///
    /// ```
    /// let problem = bakeoff::Problem::<String, usize>::new("count-words");
    /// ```
    pub fn new(name: impl Into<String>) -> Self
    where
        O: PartialEq,
    {
        let mut problem = Self::named(name.into());
        problem.erased.equal = Some(Box::new(|a, b| a.get::<O>() == b.get()));
        problem.erased.equal_columns = Some(column::are_equal::<O>);
        problem
    }

    /// A problem whose outputs are compared by `agree`, for a type without `PartialEq`.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// type Read = std::io::Result<u8>;
    ///
    /// let problem: Problem<String, Read> =
    ///     Problem::with_compare("read", |a: &Read, b| a.as_ref().ok() == b.as_ref().ok());
    /// ```
    pub fn with_compare(name: impl Into<String>, agree: impl Fn(&O, &O) -> bool + 'static) -> Self {
        Self::named(name.into()).compare(agree)
    }

    fn named(name: String) -> Self {
        let mut erased = AnyProblem::default();
        (erased.name, erased.compares_inputs) = (name, TypeId::of::<I>() == TypeId::of::<O>());
        Self {
            erased,
            types: PhantomData,
        }
    }

    /// Sets the sizes to measure. The default is 16, 256, 4,096 and 65,536. Any below
    /// [`min_size`](Self::min_size) are left out.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("count")
    ///     .sizes([10, 1_000, 100_000]);
    /// ```
    pub fn sizes(mut self, sizes: impl IntoIterator<Item = usize>) -> Self {
        self.erased.sizes = Some(sizes.into_iter().collect());
        self
    }

    /// Sets the smallest size that a shape is asked for. The default is 0.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, u8> = Problem::new("first")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .min_size(1)
    ///     .reference("first", |v| v[0]);
    /// ```
    pub fn min_size(mut self, size: usize) -> Self {
        self.erased.min_size = size;
        self
    }

    /// Sets the largest size to check, and spreads the cases over all sizes up to it. By default they
    /// are spread up to 8,192, and a few more go on to the largest size that is measured.
    ///
    /// Without it, a shape whose inputs grow faster than the size, such as an n × n matrix, is left
    /// off at about two million choices a case.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("count")
    ///     .sizes([1 << 20])
    ///     .check_up_to(100_000);
    /// ```
    pub fn check_up_to(mut self, size: usize) -> Self {
        self.erased.check_up_to = Some(size);
        self
    }

    /// Adds the contender that the others are compared with: the one that you trust.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("zeros")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .reference("filter", |v| v.iter().filter(|&&b| b == 0).count());
    /// ```
    pub fn reference(self, name: impl Into<String>, function: impl Fn(&I) -> O + 'static) -> Self {
        self.reference_with(name, |entry| entry.call(function))
    }

    /// Adds a contender.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("zeros")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .contender("sum", |v| v.iter().map(|&b| usize::from(b == 0)).sum());
    /// ```
    pub fn contender(self, name: impl Into<String>, function: impl Fn(&I) -> O + 'static) -> Self {
        self.contender_with(name, |entry| entry.call(function))
    }

    /// Adds the reference in the full form: see [`Entry`].
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, Vec<u8>> = Problem::new("sort")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .reference_with("stable", |c| c.in_place(|v| v.sort()).max_size(4_096));
    /// ```
    pub fn reference_with(
        mut self,
        name: impl Into<String>,
        describe: impl FnOnce(Entry<I, O>) -> Contender<I, O>,
    ) -> Self {
        let Contender {
            listing: reference,
            erased,
            link,
            ..
        } = describe(Entry::new(name.into(), Role::Reference));
        if reference.role == Role::KnownWrong {
            let misuse = format!("the reference `{}` is marked `known_wrong`", reference.name);
            self.erased.misuses.push(misuse);
        }
        self.erased.contenders.insert(0, reference);
        self.erased.functions.insert(0, erased);
        self.erased.links.extend(link);
        self
    }

    /// Adds a contender in the full form: see [`Entry`].
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, Vec<u8>> = Problem::new("sort")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .contender_with("unstable", |c| c.in_place(|v| v.sort_unstable()));
    /// ```
    pub fn contender_with(
        mut self,
        name: impl Into<String>,
        describe: impl FnOnce(Entry<I, O>) -> Contender<I, O>,
    ) -> Self {
        let contender = describe(Entry::new(name.into(), Role::Contender));
        self.erased.contenders.push(contender.listing);
        self.erased.functions.push(contender.erased);
        self.erased.links.extend(contender.link);
        self
    }

    /// Compares outputs by `agree`. Its first argument is the expected one.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, String> = Problem::new("hex")
    ///     .compare(|expected: &String, got| expected.eq_ignore_ascii_case(got));
    /// ```
    pub fn compare(mut self, agree: impl Fn(&O, &O) -> bool + 'static) -> Self {
        self.erased.has_compare = true;
        self.erased.compare = Some(Box::new(move |a, b| agree(a.get(), b.get())));
        (self.erased.tolerance, self.erased.errors) = (None, None);
        self
    }

    /// Gives what is compared of an output under `cargo bench --bench NAME -- --against REV`.
    ///
    /// Outputs of two builds share no type, so their `Debug` texts are compared, with a `HashMap`
    /// in any order and floats within the [`tolerance`](Self::tolerance). Where that text shows too
    /// much or too little, return something whose text shows just what counts.
    ///
    /// ```
    /// use bakeoff::Problem;
    /// use std::collections::HashSet;
    ///
    /// fn sorted(values: &[u8]) -> Vec<u8> {
    ///     let mut values = values.to_vec();
    ///     values.sort();
    ///     values
    /// }
    ///
    /// fn distinct() -> Problem<Vec<u8>, Vec<u8>> {
    ///     Problem::new("distinct")
    ///         .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///         .reference("hashed", |v| Vec::from_iter(v.iter().copied().collect::<HashSet<_>>()))
    ///         .compare(|a, b| sorted(a) == sorted(b))
    ///         .canonical(|values| sorted(values))
    /// }
    /// ```
    pub fn canonical<C: Debug>(mut self, form: impl Fn(&O) -> C + 'static) -> Self {
        self.erased.has_canonical = true;
        self.erased.canonical = Some(Box::new(move |output, f| form(output.get()).fmt(f)));
        self
    }

    /// Lets floats differ by `relative` times the larger, or by `absolute`. NaN and each infinity
    /// match only themselves.
    ///
    /// The report gives each contender's largest errors against the reference, on the cases that
    /// were checked or verified. A relative error is a share of the reference's value, or 1 where
    /// that is 0. A `relative` of 1 or more would pass nearly anything, and is refused.
    ///
    /// ```
    /// use bakeoff::Problem;
    ///
    /// fn sum() -> Problem<Vec<f64>, f64> {
    ///     Problem::new("sum")
    ///         .shape("unit", |d, n| d.vec(n, |d| d.float(-1.0..1.0)))
    ///         .reference("forward", |v| v.iter().sum())
    ///         .contender("backward", |v| v.iter().rev().sum())
    ///         .tolerance(1e-9, 1e-9)
    /// }
    /// ```
    pub fn tolerance(mut self, relative: f64, absolute: f64) -> Self
    where
        O: Approx,
    {
        let tolerance = Tolerance { relative, absolute };
        self.erased.misuses.extend(tolerance.absurdity());
        self = self.compare(move |a, b| a.is_close(b, tolerance));
        self.erased.tolerance = Some(tolerance);
        self.erased.errors = Some(Box::new(|a, b| a.get::<O>().errors(b.get())));
        self
    }

    /// Lets a known difference pass. `covers` gets the input, the expected output and the other one.
    ///
    /// The cases that it covers are counted for each contender, and a small one is shown. Where
    /// several apply, the first counts.
    ///
    /// ```
    /// use bakeoff::Problem;
    ///
    /// fn parse() -> Problem<String, Option<u8>> {
    ///     Problem::new("parse")
    ///         .shape("digits", |d, n| d.string(n, "12 "))
    ///         .reference("strict", |s| s.parse().ok())
    ///         .contender("trimming", |s| s.trim().parse().ok())
    ///         .allow("spaces", |s, expected, _| expected.is_none() && s.trim() != s)
    /// }
    /// ```
    pub fn allow(
        mut self,
        name: impl Into<String>,
        covers: impl Fn(&I, &O, &O) -> bool + 'static,
    ) -> Self {
        let covers = move |input: Borrowed, expected: Borrowed, got: Borrowed| {
            covers(input.get(), expected.get(), got.get())
        };
        self.erased.allows.push(name.into());
        self.erased.covers.push(Box::new(covers));
        self
    }

    /// Lets the answers to some inputs differ from those of the build that `--against` names. The run
    /// shows one of them, and a change on any other input still fails it.
    ///
    /// [`allow`](Self::allow) applies between builds too, but only where it can be given the earlier
    /// output: if serde can write and read its type, and neither build panicked or declined.
    ///
    /// ```
    /// use bakeoff::Problem;
    ///
    /// fn tenth() -> Problem<u32, u32> {
    ///     Problem::new("tenth")
    ///         .shape("any", |d, _| d.any::<u32>())
    ///         .reference("rounding", |&n| (n / 10).max(1))
    ///         .allow_change("never 0 now", |&n| n < 10)
    /// }
    /// ```
    pub fn allow_change(
        mut self,
        name: impl Into<String>,
        covers: impl Fn(&I) -> bool + 'static,
    ) -> Self {
        let covers = move |input: Borrowed| covers(input.get());
        self.erased.changes.push((name.into(), Box::new(covers)));
        self
    }

    /// Judges each output by itself, the reference's too, for a problem with many right answers.
    /// It replaces `==`, but a [`compare`](Self::compare) or a [`tolerance`](Self::tolerance) that
    /// you give applies as well. An output has to pass every checker that is added.
    ///
    /// ```
    /// use bakeoff::Problem;
    ///
    /// fn place_of_minimum() -> Problem<Vec<u8>, usize> {
    ///     Problem::new("place-of-minimum")
    ///         .shape("random", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///         .min_size(1)
    ///         .reference("first", |v| (0..v.len()).min_by_key(|&i| v[i]).unwrap())
    ///         .contender("last", |v| (0..v.len()).rev().min_by_key(|&i| v[i]).unwrap())
    ///         .checker(|v, &place| match v.get(place) == v.iter().min() {
    ///             true => Ok(()),
    ///             false => Err("another element is smaller".into()),
    ///         })
    /// }
    /// ```
    pub fn checker(
        mut self,
        check: impl Fn(&I, &O) -> Result<(), Box<dyn Error>> + 'static,
    ) -> Self {
        self.erased.has_checker = true;
        let earlier = self.erased.checker.take();
        self.erased.checker = Some(Box::new(move |input, output| {
            earlier
                .iter()
                .try_for_each(|earlier| earlier(input, output))?;
            check(input.get(), output.get())
        }));
        self
    }

    /// Adds a figure of the problem's own, such as moves made. Lower is better.
    ///
    /// It is taken from one call at each point, and `--baseline` and `--against` gate it.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, Vec<u8>> = Problem::new("compress")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .cost("ratio", |plain, packed: &Vec<u8>| packed.len() as f64 / plain.len().max(1) as f64);
    /// ```
    pub fn cost(mut self, name: impl Into<String>, cost: impl Fn(&I, &O) -> f64 + 'static) -> Self {
        let of = Box::new(move |input: &Value, output: &Value| cost(input.get(), output.get()));
        self.erased.costs.push(name.into());
        self.erased.cost_functions.push(of);
        self
    }

    /// Says how much `work` one call on an input does, so that the report can give a rate.
    ///
    /// The `unit` is a plural such as `"lookups"`. With `"bytes"`, rates are in MB/s and GB/s.
    ///
    /// A rate is the mean work of a point's inputs over the time of a call.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("count")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .throughput("bytes", |v| v.len());
    /// ```
    pub fn throughput(
        mut self,
        unit: impl Into<String>,
        work: impl Fn(&I) -> usize + 'static,
    ) -> Self {
        self.erased.throughput_unit = Some(unit.into());
        self.erased.throughput = Some(Box::new(move |input| work(input.get())));
        self
    }

    /// Gives the report a sentence or two on what the problem is.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("zeros")
    ///     .describe("How many bytes are zero.");
    /// ```
    pub fn describe(mut self, text: impl Into<String>) -> Self {
        self.erased.description = Some(text.into());
        self
    }

    /// Tells the report what a size counts, such as `"keys"`.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("zeros")
    ///     .size_unit("bytes");
    /// ```
    pub fn size_unit(mut self, unit: impl Into<String>) -> Self {
        self.erased.size_unit = Some(unit.into());
        self
    }

    /// Puts a picture in the report: one case of `shape` at `size`, drawn as an SVG document for
    /// each contender's output. Equal pictures are shown once.
    ///
    /// Its input is verified as a measured one is.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("zeros")
    ///     .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
    ///     .picture("bytes", 64, |_, zeros| {
    ///         let bar = format!(r#"<rect width="{zeros}" height="8"/>"#);
    ///         format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 8">{bar}</svg>"#)
    ///     });
    /// ```
    pub fn picture(
        mut self,
        shape: impl Into<String>,
        size: usize,
        svg: impl Fn(&I, &O) -> String + 'static,
    ) -> Self {
        let svg = Box::new(move |input: &Value, output: &Value| svg(input.get(), output.get()));
        self.erased.pictures.push(Drawing {
            shape: shape.into(),
            size,
        });
        self.erased.svgs.push(svg);
        self
    }

    /// Sets how long one call may take. The default is 3 seconds. Time spent waiting for a free
    /// core does not count.
    ///
    /// A generator, checker or other code of the problem gets four times as long.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("count")
    ///     .time_limit(std::time::Duration::from_secs(30));
    /// ```
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.erased.limits = self.erased.limits.with_time(limit);
        self
    }

    /// Sets the stack that calls run on. The default is 2 MiB, as for any thread that Rust spawns.
    ///
    /// It does not apply to threads that a contender starts.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("count")
    ///     .stack_limit(64 << 20);
    /// ```
    pub fn stack_limit(mut self, bytes: usize) -> Self {
        self.erased.limits.stack_bytes = bytes;
        self
    }

    /// Sets the memory that the worker may use, inputs included. The default is 1 GiB.
    ///
    /// The worker holds a case's input and every contender's output at once, so the default has
    /// room for eight outputs of 120 MB. If they fit only one at a time, each contender is tried
    /// alone with the reference, and then the check asks for a higher limit. A wrong output is
    /// shown from the first 16 MiB of its text, or from a 64th of the limit if that is less.
    ///
    /// On Linux and Windows, an allocation past the limit fails even if it is never touched. On
    /// Linux the stacks of threads count too, and a program that a contender starts inherits the
    /// limit. If a contender fails in another way for that reason alone, only the memory in use is
    /// limited from then on, and a note says so.
    ///
    /// A leak is no failure. A worker that has kept a quarter of the limit is replaced.
    ///
    /// ```
    /// # use bakeoff::Problem;
    /// let problem: Problem<Vec<u8>, usize> = Problem::new("count")
    ///     .memory_limit(4 << 30);
    /// ```
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.erased.limits.memory_bytes = bytes;
        self
    }
}

impl<I, O> Debug for Problem<I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem")
            .field("name", &self.erased.name)
            .finish_non_exhaustive()
    }
}
