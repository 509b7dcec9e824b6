//! The types that a [`Draw`] can make. The traits are sealed, so that they can grow.

use std::ops::{Bound, Range, RangeBounds, RangeInclusive, RangeTo, RangeToInclusive};

use protocol::{Domain, Kind, Precision};

use super::Draw;

/// A primitive integer type, for [`Draw::int`] and [`Draw::distinct`]. It is sealed.
///
/// ```
/// fn below<T: bakeoff::Int>(d: &mut bakeoff::Draw, end: T) -> T {
///     d.int(..end)
/// }
/// ```
pub trait Int: Copy + sealed::Arithmetic {}

/// `f32` or `f64`, for [`Draw::float`]. It is sealed.
///
/// ```
/// fn between<T: bakeoff::Float>(d: &mut bakeoff::Draw, low: T, high: T) -> T {
///     d.float(low..=high)
/// }
/// ```
pub trait Float: Copy + sealed::Widening {}

/// The length of a list: a `usize`, or a range of them that has an end. It is sealed.
///
/// ```
/// fn digits(d: &mut bakeoff::Draw, len: impl bakeoff::Len) -> String {
///     d.string(len, "0123456789")
/// }
/// ```
pub trait Len: sealed::Bounds {}

/// A type that [`Draw::any`] can make: an integer, float, `bool`, `char` or `String`, or a tuple,
/// array, `Option` or `Vec` of such types. It is sealed.
///
/// ```
/// fn list<T: bakeoff::Drawable>(d: &mut bakeoff::Draw, n: usize) -> Vec<T> {
///     d.vec(n, |d| d.any())
/// }
/// ```
pub trait Drawable: sealed::Drawn {}

pub(super) mod sealed {
    use super::Draw;

    pub trait Arithmetic: Sized + Ord {
        const LIMITS: (Self, Self);
        /// The distance between two values, which must be in order.
        fn distance(lo: Self, hi: Self) -> u128;
        fn plus(self, offset: u128) -> Self;
        fn before(self) -> Self;
        /// The value, unless it is one of the `u128`s that a tape cannot hold.
        fn on_tape(self) -> Option<i128>;
    }

    pub trait Widening {
        fn widen(self) -> f64;
        fn narrow(wide: f64) -> Self;
    }

    pub trait Bounds {
        /// The shortest and longest length, unless the range is empty.
        fn limits(self) -> Option<(usize, usize)>;
    }

    pub trait Drawn: Sized {
        fn draw(draw: &mut Draw) -> Self;
    }
}

/// The first and last value of a range, unless it is empty.
pub(super) fn limits<T: Int>(range: &impl RangeBounds<T>) -> Option<(T, T)> {
    let (min, max) = T::LIMITS;
    let lo = match range.start_bound() {
        Bound::Included(&lo) => lo,
        Bound::Excluded(&lo) => (lo < max).then(|| lo.plus(1))?,
        Bound::Unbounded => min,
    };
    let hi = match range.end_bound() {
        Bound::Included(&hi) => hi,
        Bound::Excluded(&hi) => (hi > min).then(|| hi.before())?,
        Bound::Unbounded => max,
    };
    (lo <= hi).then_some((lo, hi))
}

/// The domain that stands for `lo..=hi`, if a tape can hold it.
pub(super) fn domain<T: Int>(lo: T, hi: T) -> Option<Domain> {
    Some(Domain {
        lo: lo.on_tape()?,
        hi: hi.on_tape()?,
        kind: Kind::Int(size_of::<T>() as u8),
    })
}

pub(super) fn precision<T: Float>() -> Precision {
    match size_of::<T>() {
        4 => Precision::Single,
        _ => Precision::Double,
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Int for $int {}
        impl sealed::Arithmetic for $int {
            const LIMITS: (Self, Self) = (Self::MIN, Self::MAX);

            fn distance(lo: Self, hi: Self) -> u128 {
                hi.abs_diff(lo) as u128
            }

            fn plus(self, offset: u128) -> Self {
                self.wrapping_add(offset as Self)
            }

            fn before(self) -> Self {
                self - 1
            }

            fn on_tape(self) -> Option<i128> {
                self.try_into().ok()
            }
        }

        impl Drawable for $int {}
        impl sealed::Drawn for $int {
            fn draw(draw: &mut Draw) -> Self {
                draw.int(..)
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Float for $float {}
        impl sealed::Widening for $float {
            fn widen(self) -> f64 {
                self.into()
            }

            fn narrow(wide: f64) -> Self {
                wide as Self
            }
        }

        impl Drawable for $float {}
        impl sealed::Drawn for $float {
            fn draw(draw: &mut Draw) -> Self {
                let precision = precision::<Self>();
                precision.decode(draw.choose(precision.everything())) as Self
            }
        }
    )*};
}
floats!(f32 f64);

impl Len for usize {}
impl sealed::Bounds for usize {
    fn limits(self) -> Option<(usize, usize)> {
        Some((self, self))
    }
}

macro_rules! length_ranges {
    ($($range:ident)*) => {$(
        impl Len for $range<usize> {}
        impl sealed::Bounds for $range<usize> {
            fn limits(self) -> Option<(usize, usize)> {
                limits(&self)
            }
        }
    )*};
}
length_ranges!(Range RangeInclusive RangeTo RangeToInclusive);

impl Drawable for bool {}
impl sealed::Drawn for bool {
    fn draw(draw: &mut Draw) -> Self {
        draw.bool()
    }
}

impl Drawable for char {}
impl sealed::Drawn for char {
    fn draw(draw: &mut Draw) -> Self {
        let code = draw.choose(Domain {
            lo: 0,
            hi: u32::from(char::MAX).into(),
            kind: Kind::Char,
        });
        // Surrogates are not characters.
        char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
    }
}

impl Drawable for String {}
impl sealed::Drawn for String {
    fn draw(draw: &mut Draw) -> Self {
        string(&draw.any::<Vec<char>>())
    }
}

/// It has no spare capacity, which would hide a read past its end.
pub(super) fn string(characters: &[char]) -> String {
    let mut string = String::from_iter(characters);
    string.shrink_to_fit();
    string
}

impl<T: Drawable> Drawable for Vec<T> {}
impl<T: Drawable> sealed::Drawn for Vec<T> {
    fn draw(draw: &mut Draw) -> Self {
        draw.list_up_to(draw.size, Draw::any)
    }
}

impl<T: Drawable> Drawable for Option<T> {}
impl<T: Drawable> sealed::Drawn for Option<T> {
    fn draw(draw: &mut Draw) -> Self {
        draw.group(|draw| draw.bool().then(|| draw.any()))
    }
}

impl<T: Drawable, const N: usize> Drawable for [T; N] {}
impl<T: Drawable, const N: usize> sealed::Drawn for [T; N] {
    fn draw(draw: &mut Draw) -> Self {
        let elements = draw.vec(N, Draw::any);
        elements
            .try_into()
            .unwrap_or_else(|_| unreachable!("the list has N elements"))
    }
}

macro_rules! tuples {
    ($(($($part:ident)*))*) => {$(
        impl<$($part: Drawable),*> Drawable for ($($part,)*) {}
        impl<$($part: Drawable),*> sealed::Drawn for ($($part,)*) {
            fn draw(draw: &mut Draw) -> Self {
                ($(draw.any::<$part>(),)*)
            }
        }
    )*};
}
tuples!((A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F));
