//! The rotating queue's contenders against each other.
#![no_main]

use bakeoff_impls::queue::problem::queue;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bakeoff::fuzz(queue, bytes));
