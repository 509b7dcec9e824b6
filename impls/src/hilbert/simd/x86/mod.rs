//! What the kernels for x86-64 share, and the choice between them.

pub(super) mod avx2;
mod avx512;

use std::arch::x86_64::{__m256i, __m512i};
use std::mem::transmute;

use super::Widest;
use super::blocks::{Vector, union_in};
use crate::hilbert::{Curve, Step};

/// Runs the widest kernel that the processor has and the input fills, if there is one.
/// Returns the bitwise OR of the input's points, or zero if none can be off the curve.
pub(super) fn convert<S: Step, const ENCODE: bool>(
    widest: Widest,
    curve: Curve<S>,
    input: &[u8],
    output: &mut [u8],
) -> Option<S> {
    if widest == Widest::Any && avx512::is_available() {
        let kernel = match (size_of::<S>(), ENCODE) {
            (4, false) => avx512::decode::<S, 4>,
            (4, true) => avx512::encode::<S, 4>,
            (_, false) => avx512::decode::<S, 8>,
            (_, true) => avx512::encode::<S, 8>,
        };
        // SAFETY: the processor has the features that these kernels are compiled for.
        if let Some(union) = unsafe { kernel(curve, input, output) } {
            return Some(union);
        }
    }
    let kernel = match (size_of::<S>(), ENCODE) {
        (4, false) => avx2::decode::<S, 4>,
        (4, true) => avx2::encode::<S, 4>,
        (_, false) => avx2::decode::<S, 8>,
        (_, true) => avx2::encode::<S, 8>,
    };
    // SAFETY: the kernel runs only if the processor has AVX2.
    avx2::is_available().then(|| unsafe { kernel(curve, input, output) })?
}

// SAFETY: 32 plain bytes.
unsafe impl Vector for __m256i {}
// SAFETY: 64 plain bytes.
unsafe impl Vector for __m512i {}

/// The bitwise OR of the points in a vector.
#[inline]
#[target_feature(enable = "avx2")]
fn union_of<S: Step>(points: __m256i) -> S {
    // SAFETY: both types are 32 plain bytes.
    let [a, b, c, d] = unsafe { transmute::<__m256i, [u64; 4]>(points) };
    union_in(a | b | c | d)
}

/// A table as a vector for AVX2.
const fn narrow(bytes: [u8; 32]) -> __m256i {
    // SAFETY: both types are 32 plain bytes.
    unsafe { transmute(bytes) }
}

/// A table as a vector for AVX-512.
const fn wide(bytes: [u8; 64]) -> __m512i {
    // SAFETY: both types are 64 plain bytes.
    unsafe { transmute(bytes) }
}

/// The fallback gives the same answers, so only these tests notice a kernel that never runs.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::hilbert::simd::{bytes, bytes_mut, has_avx2};

    fn runs_a_kernel<const ENCODE: bool>(widest: Widest, points: usize) -> bool {
        let (curve, input) = (Curve::<u64>::new(32).unwrap(), vec![0u64; points]);
        convert::<_, ENCODE>(widest, curve, bytes(&input), bytes_mut(&mut input.clone())).is_some()
    }

    #[test]
    fn a_block_goes_to_a_kernel_if_the_processor_has_one() {
        let avx2 = is_x86_feature_detected!("avx2");
        assert_eq!(has_avx2(), avx2);
        for widest in [Widest::Avx2, Widest::Any] {
            assert_eq!(runs_a_kernel::<false>(widest, 64), avx2);
            assert_eq!(runs_a_kernel::<true>(widest, 64), avx2);
        }
    }

    #[test]
    fn avx512_runs_only_where_it_is_allowed() {
        // At the largest order, only its decoder looks for steps off the curve.
        let curve = Curve::<u32>::new(16).unwrap();
        let gathers_a_union = |widest| {
            convert::<_, false>(widest, curve, &[1; 128], &mut [0; 128]) == Some(0x0101_0101)
        };
        let avx512 = is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("gfni");
        assert_eq!(gathers_a_union(Widest::Any), avx512);
        assert!(!gathers_a_union(Widest::Avx2));
        if avx512 {
            // SAFETY: the processor has the features that the kernel is compiled for.
            let union = unsafe { avx512::encode::<_, 4>(curve, &[1; 512], &mut [0; 512]) };
            assert_eq!(union, Some(0x0101_0101));
        }
    }
}
