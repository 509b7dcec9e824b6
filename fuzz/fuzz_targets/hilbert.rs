//! The Hilbert curve's contenders against each other, in both directions and at both widths.
#![no_main]

use bakeoff_impls::hilbert::problem::{hilbert, hilbert_64, hilbert_encode, hilbert_encode_64};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    bakeoff::fuzz(hilbert, bytes);
    bakeoff::fuzz(hilbert_encode, bytes);
    bakeoff::fuzz(hilbert_64, bytes);
    bakeoff::fuzz(hilbert_encode_64, bytes);
});
