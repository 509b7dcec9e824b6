//! The AVX2 kernels, which look up two levels for each byte of a vector with one shuffle.

mod decode;
mod encode;
mod plane;
mod transpose;

pub(super) use decode::decode;
pub(super) use encode::encode;

pub(in crate::hilbert::simd) fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
}
