//! The built-in problems under `cargo bench`.

use bakeoff_impls::hilbert::problem::{hilbert, hilbert_64, hilbert_encode, hilbert_encode_64};
use bakeoff_impls::queue::problem::queue;
use bakeoff_impls::robot::problem::robot;

bakeoff::main!(
    hilbert,
    hilbert_encode,
    hilbert_64,
    hilbert_encode_64,
    queue,
    robot
);
