//! Making inputs from recorded choices.

pub(crate) mod awkward;
mod columns;
mod deserialize;
mod distinct;
pub(crate) mod fill;
mod lean;
mod patchwork;
mod recorder;
mod repetition;
mod seams;
#[cfg(test)]
mod tests;
mod types;
pub(crate) mod words;

pub(crate) use fill::Fill;
pub use recorder::suggest;
pub use types::{Drawable, Float, Int, Len};

use std::fmt;
use std::ops::{Bound, RangeBounds};

use arbitrary::{Arbitrary, Unstructured};
use protocol::{Domain, Kind, Random, Tape};

/// The source of every choice that a shape makes.
///
/// While checking, its values lean toward the awkward: range ends, repeats, copies of earlier
/// lists. While measuring they are uniform. It records what it gives, and a failing input is shrunk
/// by editing that record and running the shape again, so a shrunk input is always one that the
/// shape can make. A shape should therefore take all of its randomness from here.
///
/// ```
/// use bakeoff::Draw;
///
/// /// A sorted list, and a key that is in it half of the time.
/// fn search(d: &mut Draw, n: usize) -> (Vec<i32>, i32) {
///     let mut list = d.vec(n, |d| d.int(-1000..=1000));
///     list.sort();
///     let key = if n > 0 && d.bool() { d.pick(&list) } else { d.any() };
///     (list, key)
/// }
/// ```
pub struct Draw {
    fill: Fill,
    size: usize,
    /// The size by which lists get their lengths, if a failure is being shrunk without its values.
    cut_to: Option<usize>,
    /// Absent while measuring, where inputs are large and nothing is shrunk.
    tape: Option<Tape>,
    /// How many more values the fill may invent.
    patience: usize,
    /// An address on the stack from before the generator started.
    stack_base: usize,
    /// Takes over when the fill may invent no more.
    spare: Random,
    /// The seed of the leaning values that follow the given ones, if the simplest do not.
    then: Option<u64>,
    /// The next values, the last first, where a generator has suggested some.
    suggested: Vec<i128>,
}

impl Draw {
    /// An integer in `range`. It shrinks toward zero.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn die(d: &mut Draw) -> u8 {
    ///     d.int(1..=6)
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If the range is empty.
    #[track_caller]
    pub fn int<T: Int>(&mut self, range: impl RangeBounds<T>) -> T {
        let (lo, hi) = types::limits(&range).expect("`Draw::int` was given an empty range");
        if let Some(domain) = types::domain(lo, hi) {
            return lo.plus(self.choose(domain).abs_diff(domain.lo));
        }
        // Only `u128` gets here. Its offset from `lo` takes two choices.
        let span = T::distance(lo, hi);
        let high = self.int(..=(span >> 64) as u64);
        let low = self.int(..=(span - (u128::from(high) << 64)).min(u64::MAX.into()) as u64);
        lo.plus(u128::from(high) << 64 | u128::from(low))
    }

    /// Any value of a type.
    ///
    /// While checking, a float may be NaN, infinite or -0.0, and a `String` or `Vec` is at most as
    /// long as the size. While measuring, a float lies in -1..1 and the length is the size.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn record(d: &mut Draw) -> (u32, Option<String>) {
    ///     d.any()
    /// }
    /// ```
    pub fn any<T: Drawable>(&mut self) -> T {
        T::draw(self)
    }

    /// `true` or `false`. It shrinks toward `false`.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn mask(d: &mut Draw, n: usize) -> Vec<bool> {
    ///     d.vec(n, |d| d.bool())
    /// }
    /// ```
    pub fn bool(&mut self) -> bool {
        self.choose(Domain::indices(0, 1)) == 1
    }

    /// A finite float in `range`. It shrinks toward small whole numbers.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn angle(d: &mut Draw) -> f64 {
    ///     d.float(0.0..360.0)
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If the range is empty, or an end is NaN.
    #[track_caller]
    pub fn float<T: Float>(&mut self, range: impl RangeBounds<T>) -> T {
        let precision = types::precision::<T>();
        let largest = precision.largest();
        let end = |bound: Bound<&T>, inward: i128| match bound.map(|end| end.widen()) {
            Bound::Included(end) | Bound::Excluded(end) if end.is_nan() => None,
            Bound::Included(end) => Some(precision.encode(end)),
            // The two zeros are equal, so excluding one excludes both.
            Bound::Excluded(0.0) => Some(precision.encode(0.0 * inward as f64) + inward),
            Bound::Excluded(end) => Some(precision.encode(end) + inward),
            Bound::Unbounded => Some(-inward * i128::MAX),
        };
        let ends = end(range.start_bound(), 1).zip(end(range.end_bound(), -1));
        let ends = ends.map(|(lo, hi)| (lo.max(!largest), hi.min(largest)));
        let (lo, hi) = ends
            .filter(|(lo, hi)| lo <= hi)
            .expect("`Draw::float` was given an empty range");
        T::narrow(precision.decode(self.choose(Domain {
            lo,
            hi,
            kind: Kind::Float(precision),
        })))
    }

    /// One of `options`. It shrinks toward the first.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn method(d: &mut Draw) -> &'static str {
    ///     d.pick(&["GET", "PUT", "POST"])
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If there are none.
    #[track_caller]
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        assert!(
            !options.is_empty(),
            "`Draw::pick` was given nothing to pick from"
        );
        options[self.choose(Domain::indices(0, options.len() - 1)) as usize].clone()
    }

    /// A list of `len` elements, each made by `element`.
    ///
    /// Prefer this to a loop of your own, and a list of rows to one list of `w * h` cells: shrinking
    /// can only delete an element if it knows where the element begins and ends.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn grid(d: &mut Draw, n: usize) -> Vec<Vec<u8>> {
    ///     d.vec(n, |d| d.vec(0..=8, |d| d.any()))
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If `len` is an empty range.
    #[track_caller]
    pub fn vec<T>(&mut self, len: impl Len, element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let (shortest, longest) = len.limits().expect("a list's length was an empty range");
        self.list(shortest, longest, element)
    }

    /// A string of `len` characters from `alphabet`. They shrink toward its first.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn genome(d: &mut Draw, n: usize) -> String {
    ///     d.string(n, "ACGT")
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If `len` is an empty range, or a character is needed and `alphabet` has none.
    #[track_caller]
    pub fn string(&mut self, len: impl Len, alphabet: &str) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        let letters = self.vec(len, |draw| draw.pick(&alphabet));
        if let Some(tape) = &mut self.tape {
            let end = tape.choices.len();
            tape.alphabets.push((end - letters.len()..end, alphabet));
        }
        types::string(&letters)
    }

    /// `len` different integers from `range`, in any order.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn keys(d: &mut Draw, n: usize) -> Vec<u64> {
    ///     d.distinct(n, 0..1 << 40)
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If `range` has fewer values than the shortest length allowed.
    #[track_caller]
    pub fn distinct<T: Int>(&mut self, len: impl Len, range: impl RangeBounds<T>) -> Vec<T> {
        let (shortest, longest) = len.limits().expect("a list's length was an empty range");
        let limits = types::limits(&range);
        let available = limits.map_or(0, |(lo, hi)| T::distance(lo, hi).saturating_add(1));
        let available = usize::try_from(available).unwrap_or(usize::MAX);
        assert!(
            shortest <= available,
            "`Draw::distinct` was asked for {shortest} values from a range of {available}"
        );
        let Some((lo, hi)) = limits else {
            return Vec::new();
        };
        // A tape cannot hold every `u128`, but it can hold every offset from `lo`.
        let domain = types::domain(lo, hi).unwrap_or(Domain {
            lo: i128::MIN,
            hi: i128::MIN.wrapping_add_unsigned(T::distance(lo, hi)),
            kind: Kind::Int(16),
        });
        let mut remaining = distinct::Remaining::new(domain.span());
        // In a narrow range, dealing frees as many places as it fills.
        if matches!(self.fill, Fill::Uniform(_)) && available / 2 > shortest {
            remaining.reserve(shortest);
        }
        self.list(shortest, longest.min(available), |draw| {
            lo.plus(draw.choose_unused(domain, &mut remaining))
        })
    }

    /// Puts `items` in any order. It shrinks toward the order they came in.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn permutation(d: &mut Draw, n: usize) -> Vec<usize> {
    ///     let mut order = Vec::from_iter(0..n);
    ///     d.shuffle(&mut order);
    ///     order
    /// }
    /// ```
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        // A sort key for each item, so that deleting an item leaves the others in their order.
        let keys: Vec<u32> = match self.fill {
            Fill::Counting(_) => self.distinct(items.len(), ..items.len() as u32),
            _ => self.vec(items.len(), Self::any),
        };
        for (place, other) in swaps_to_sort(&keys).into_iter().enumerate() {
            items.swap(place, other);
        }
    }

    /// Marks what `part` draws as one unit, such as a subtree. Shrinking can then put a group in the
    /// place of the group that holds it, or swap two.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn brackets(d: &mut Draw, n: usize) -> String {
    ///     d.group(|d| match n {
    ///         0 => String::new(),
    ///         _ => {
    ///             let inside = d.int(0..n);
    ///             format!("({}){}", brackets(d, inside), brackets(d, n - 1 - inside))
    ///         }
    ///     })
    /// }
    /// ```
    pub fn group<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.position();
        let value = part(self);
        self.end_group(start);
        value
    }

    /// A value of a type that implements `Arbitrary` of arbitrary 1, made from drawn bytes: as
    /// many as the type can use, or for a type without a bound, 16 and 8 more for each unit of size.
    ///
    /// ```
    /// # use bakeoff::Draw;
    /// fn pause(d: &mut Draw) -> std::time::Duration {
    ///     d.arbitrary()
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If the type refuses 100 lists of bytes in a row.
    #[track_caller]
    pub fn arbitrary<T: for<'a> Arbitrary<'a>>(&mut self) -> T {
        let attempt = |_| {
            let bytes: Vec<u8> = match T::size_hint(0) {
                (_, Some(most)) => self.vec(most, Self::any),
                (_, None) => self.list_up_to(16 + 8 * self.size, Self::any),
            };
            T::arbitrary(&mut Unstructured::new(&bytes)).ok()
        };
        (0..100)
            .find_map(attempt)
            .expect("`Arbitrary` refused every list of bytes")
    }
}

/// For each place in turn, the place to swap it with, so that `keys` end up sorted, with equal ones
/// in the order they had. Following the cycles instead would wait for memory at every step.
fn swaps_to_sort(keys: &[u32]) -> Vec<usize> {
    let mut sorted =
        Vec::from_iter((keys.iter().zip(0..)).map(|(&key, index)| u64::from(key) << 32 | index));
    sorted.sort_unstable();
    let count = u32::try_from(keys.len()).expect("`Draw::shuffle` takes fewer than 2^32 items");
    let (mut place_of, mut item_at) = (Vec::from_iter(0..count), Vec::from_iter(0..count));
    let swap = |(place, entry): (usize, u64)| {
        let (other, moved) = (place_of[entry as u32 as usize], item_at[place]);
        (item_at[other as usize], place_of[moved as usize]) = (moved, other);
        other as usize
    };
    sorted.into_iter().enumerate().map(swap).collect()
}

impl fmt::Debug for Draw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Draw")
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
