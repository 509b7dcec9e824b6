//! The curve as four `bakeoff` problems: decoding and encoding, with `u32` and with `u64` steps.
//!
//! A case is a [`Batch`] of points on one curve, and its size is their number.
//!
//! Every contender writes to the same kind of buffer, which is allocated and written to before the
//! clock starts.

mod batch;
mod calls;
mod direction;
mod fast_hilbert;
mod hakmem;
mod picture;
mod shapes;
mod wrong;

use bakeoff::Problem;

pub use batch::Batch;

use super::{Cell, Error, Step};
use super::{bit_twiddling, iterative, recursive, simd, simd_avx2, simd_portable, table};
use calls::{each, slices};
use direction::{Decode, Direction, Encode};

/// A problem that converts points `P`, on a curve with steps `S`, to as many `Q`.
///
/// ```
/// use bakeoff_impls::hilbert::problem::{Conversion, hilbert};
///
/// let decoding: Conversion<u32, u32, [u16; 2]> = hilbert();
/// ```
pub type Conversion<S, P, Q> = Problem<Batch<S, P>, Result<Vec<Q>, Error>>;

/// `hilbert`: steps to cells, up to order 16.
///
/// ```
/// let problem = bakeoff_impls::hilbert::problem::hilbert().sizes([1_000]);
/// ```
pub fn hilbert() -> Conversion<u32, u32, Cell<u32>> {
    define::<u32, Decode>("hilbert", 15)
        .describe("The cell at each 32-bit step of a Hilbert curve.")
}

/// `hilbert-encode`: cells to steps, up to order 16.
///
/// ```
/// let problem = bakeoff_impls::hilbert::problem::hilbert_encode().sizes([1_000]);
/// ```
pub fn hilbert_encode() -> Conversion<u32, Cell<u32>, u32> {
    define::<u32, Encode>("hilbert-encode", 15)
        .describe("The 32-bit step at each cell of a Hilbert curve.")
}

/// `hilbert-64`: steps to cells, up to order 32.
///
/// ```
/// let problem = bakeoff_impls::hilbert::problem::hilbert_64().sizes([1_000]);
/// ```
pub fn hilbert_64() -> Conversion<u64, u64, Cell<u64>> {
    define::<u64, Decode>("hilbert-64", 32)
        .describe("The cell at each 64-bit step of a Hilbert curve.")
}

/// `hilbert-encode-64`: cells to steps, up to order 32.
///
/// ```
/// let problem = bakeoff_impls::hilbert::problem::hilbert_encode_64().sizes([1_000]);
/// ```
pub fn hilbert_encode_64() -> Conversion<u64, Cell<u64>, u64> {
    define::<u64, Encode>("hilbert-encode-64", 32)
        .describe("The 64-bit step at each cell of a Hilbert curve.")
}

#[rustfmt::skip]
fn define<S, D>(name: &str, measured_order: u32) -> Conversion<S, D::Input, D::Output>
where
    S: Step + fast_hilbert::Key + hakmem::Key,
    D: Direction<S>,
{
    let mut problem = Problem::new(name)
        .size_unit("points")
        .shape(format!("order-{measured_order}"), move |d, n| shapes::random(d, n, measured_order))
        .check_shape("low-order", shapes::low_order)
        .check_shape("any-order", shapes::any_order)
        .check_shape("consecutive", shapes::consecutive)
        .check_shape("off-curve", shapes::off_curve)
        .from_strategy("strategy", shapes::strategy)
        .from_quickcheck("arbitrary")
        .sizes([16, 256, 4_096, 65_536])
        .picture("consecutive", 256, picture::svg::<S, D>)
        .reference_with("recursive", D::pick(each(recursive::decode), each(recursive::encode)))
        .contender_with("iterative", D::pick(each(iterative::decode), each(iterative::encode)))
        .contender_with("bit-twiddling", D::pick(each(bit_twiddling::decode), each(bit_twiddling::encode)))
        .contender_with("table", D::pick(each(table::decode), each(table::encode)))
        .contender_with("simd", D::pick(slices(simd::decode_slice), slices(simd::encode_slice)))
        .contender_with("simd-portable", D::pick(slices(simd_portable::decode_slice), slices(simd_portable::encode_slice)));
    if simd_avx2::is_available() {
        problem = problem.contender_with("simd-avx2", D::pick(slices(simd_avx2::decode_slice), slices(simd_avx2::encode_slice)));
    }
    problem = problem
        .contender_with("fast_hilbert", D::pick(fast_hilbert::decode(), fast_hilbert::encode()))
        .contender_with("hakmem", D::pick(hakmem::decode(hakmem::widest()), hakmem::encode(hakmem::widest())));
    if let Some(avx2) = hakmem::held_to_avx2() {
        problem = problem.contender_with("hakmem-avx2", D::pick(hakmem::decode(avx2), hakmem::encode(avx2)));
    }
    wrong::add::<S, D>(problem)
}
