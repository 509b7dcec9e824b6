//! Comparing floats that may differ by rounding.

/// An output that [`Problem::tolerance`](crate::Problem::tolerance) can compare: `f32`, `f64`, and
/// tuples, arrays, `Vec`s and `Option`s of them. Integers and `bool`s among them must be equal.
/// It is sealed.
///
/// ```
/// # use bakeoff::Problem;
/// let problem = Problem::<Vec<f32>, Option<(usize, f32)>>::new("nearest").tolerance(1e-5, 0.0);
/// ```
#[diagnostic::on_unimplemented(
    note = "for an output of your own type, give `Problem::compare` a function instead"
)]
pub trait Approx: Close {}

pub(super) mod sealed {
    use protocol::{Errors, Tolerance};

    pub trait Close {
        fn is_close(&self, other: &Self, tolerance: Tolerance) -> bool;

        /// The largest of those of its floats against `other`'s, which are close.
        fn errors(&self, _other: &Self) -> Errors {
            [0.0; 3]
        }
    }
}

use protocol::{Errors, Tolerance};
use sealed::Close;

impl Approx for f64 {}
impl Close for f64 {
    fn is_close(&self, other: &Self, tolerance: Tolerance) -> bool {
        tolerance.admits([*self, *other])
    }

    fn errors(&self, other: &Self) -> Errors {
        errors([*self, *other], [self, other].map(|it| it.abs().to_bits()))
    }
}

impl Approx for f32 {}
impl Close for f32 {
    fn is_close(&self, other: &Self, tolerance: Tolerance) -> bool {
        f64::from(*self).is_close(&f64::from(*other), tolerance)
    }

    fn errors(&self, other: &Self) -> Errors {
        errors(
            [*self, *other].map(f64::from),
            [self, other].map(|it| it.abs().to_bits().into()),
        )
    }
}

/// Those of `b` against `a`. `steps` are how many floats of their own type lie between each and zero.
fn errors([a, b]: [f64; 2], steps: [u64; 2]) -> Errors {
    if a == b || !a.is_finite() || !b.is_finite() {
        return [0.0; 3];
    }
    let ulps = match a.is_sign_negative() == b.is_sign_negative() {
        true => steps[0].abs_diff(steps[1]),
        false => steps[0] + steps[1],
    };
    [
        (a - b).abs(),
        ((a - b) / if a == 0.0 { b } else { a }).abs().min(f64::MAX),
        ulps as f64,
    ]
}

fn largest(all: impl IntoIterator<Item = Errors>) -> Errors {
    (all.into_iter()).fold([0.0; 3], |most, new| {
        [0, 1, 2].map(|it| most[it].max(new[it]))
    })
}

fn all_errors<T: Approx>(left: &[T], right: &[T]) -> Errors {
    largest(left.iter().zip(right).map(|(a, b)| a.errors(b)))
}

macro_rules! exact {
    ($($exact:ty)*) => {$(
        impl Approx for $exact {}
        impl Close for $exact {
            fn is_close(&self, other: &Self, _: Tolerance) -> bool {
                self == other
            }
        }
    )*};
}
exact!(bool u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

fn all_close<T: Approx>(left: &[T], right: &[T], tolerance: Tolerance) -> bool {
    left.len() == right.len()
        && left
            .iter()
            .zip(right)
            .all(|(a, b)| a.is_close(b, tolerance))
}

impl<T: Approx> Approx for Vec<T> {}
impl<T: Approx> Close for Vec<T> {
    fn is_close(&self, other: &Self, tolerance: Tolerance) -> bool {
        all_close(self, other, tolerance)
    }

    fn errors(&self, other: &Self) -> Errors {
        all_errors(self, other)
    }
}

impl<T: Approx, const N: usize> Approx for [T; N] {}
impl<T: Approx, const N: usize> Close for [T; N] {
    fn is_close(&self, other: &Self, tolerance: Tolerance) -> bool {
        all_close(self, other, tolerance)
    }

    fn errors(&self, other: &Self) -> Errors {
        all_errors(self, other)
    }
}

impl<T: Approx> Approx for Option<T> {}
impl<T: Approx> Close for Option<T> {
    fn is_close(&self, other: &Self, tolerance: Tolerance) -> bool {
        all_close(self.as_slice(), other.as_slice(), tolerance)
    }

    fn errors(&self, other: &Self) -> Errors {
        all_errors(self.as_slice(), other.as_slice())
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt)*))*) => {$(
        impl<$($part: Approx),*> Approx for ($($part,)*) {}
        impl<$($part: Approx),*> Close for ($($part,)*) {
            fn is_close(&self, other: &Self, tolerance: Tolerance) -> bool {
                $(self.$index.is_close(&other.$index, tolerance))&&*
            }

            fn errors(&self, other: &Self) -> Errors {
                largest([$(self.$index.errors(&other.$index)),*])
            }
        }
    )*};
}
tuples!((A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5));

#[cfg(test)]
mod tests {
    use super::*;

    const LOOSE: Tolerance = Tolerance {
        relative: 0.01,
        absolute: 0.5,
    };

    #[test]
    fn either_bound_is_enough() {
        assert!(1000.0.is_close(&1009.0, LOOSE));
        assert!(0.0.is_close(&0.4, LOOSE));
        assert!(!1000.0.is_close(&1011.0, LOOSE));
        assert!(!f64::MAX.is_close(&f64::MIN, LOOSE));
    }

    #[test]
    fn nan_and_each_infinity_match_only_themselves() {
        let values = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX];
        for (i, a) in values.iter().enumerate() {
            for (j, b) in values.iter().enumerate() {
                assert_eq!(a.is_close(b, LOOSE), i == j, "{a} against {b}");
            }
        }
    }

    #[test]
    fn errors_are_the_largest_of_any_float_and_count_steps_of_its_own_type() {
        let (a, b) = (
            (7, vec![8.0, f64::NAN], 1.0f32),
            (
                7,
                vec![8.0_f64.next_up(), f64::NAN],
                1.0f32.next_up().next_up(),
            ),
        );
        let gap = 2.0 * f64::from(f32::EPSILON);
        assert_eq!(a.errors(&b), [gap, gap, 2.0]);
        assert_eq!(0.0.errors(&-0.0), [0.0; 3]);
        assert_eq!(
            0.0_f64.next_down().errors(&0.0_f64.next_up())[1..],
            [2.0, 2.0]
        );
    }

    #[test]
    fn containers_must_have_the_same_form() {
        assert!((vec![1.0f32], Some([2.0])).is_close(&(vec![1.1], Some([2.1])), LOOSE));
        assert!(!vec![1.0].is_close(&vec![1.0, 1.0], LOOSE));
        assert!(!Some(0.0).is_close(&None, LOOSE));
        assert!(!(1000usize, 0.0).is_close(&(1001, 0.0), LOOSE));
    }
}
