//! One implementation, and the terms on which it takes part.

use std::marker::PhantomData;

use protocol::{Listing, Role, Started};

use super::Functions;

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
    pub(super) fn new(listing: Listing, erased: Functions) -> Self {
        Self {
            listing,
            erased,
            link: None,
            types: PhantomData,
        }
    }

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

    /// Keeps a [`program`](super::Entry::program) alive. It gets each input as one line, and has to answer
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
