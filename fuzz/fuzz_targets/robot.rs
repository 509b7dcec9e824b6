//! The cleaning robots against their checker.
#![no_main]

use bakeoff_impls::robot::problem::robot;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bakeoff::fuzz(robot, bytes));
