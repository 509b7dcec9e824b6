//! The AVX2 kernels. Both transpose 64 points into planes, each holding the same byte of all of
//! them, and look up two levels of every point with each byte shuffle.

mod decode;
mod encode;
mod plane;
mod transpose;

pub(super) use decode::decode;
pub(super) use encode::encode;

pub(in crate::hilbert::simd) fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
}
