//! What a curve refuses, and how it says so.

use bakeoff_impls::hilbert::{Curve, Error};

#[track_caller]
fn refused<T>(result: Result<T, Error>, message: &str) {
    assert_eq!(
        result.err().map(|error| error.to_string()).as_deref(),
        Some(message)
    );
}

#[test]
fn an_order_must_fit_the_step_type() {
    refused(
        Curve::<u32>::new(17),
        "order 17 is above 16, the step type's limit",
    );
    refused(
        Curve::<u64>::new(33),
        "order 33 is above 32, the step type's limit",
    );
}

#[test]
fn a_point_must_be_on_the_curve() {
    let curve = Curve::<u32>::new(2).unwrap();
    refused(
        curve.decode(16),
        "step 16 is off the curve, which ends at step 15",
    );
    refused(
        curve.encode([4, 0]),
        "cell (4, 0) is outside the square of side 4",
    );
    refused(
        curve.encode([4, 4]),
        "cell (4, 4) is outside the square of side 4",
    );
    refused(
        curve.encode([3, 4]),
        "cell (3, 4) is outside the square of side 4",
    );
    refused(
        curve.decode_slice(&[0], &mut [[0; 2]; 2]),
        "the input has length 1, but the output 2",
    );
}

#[test]
fn a_fill_past_the_end_writes_nothing() {
    let (curve, mut cells) = (Curve::<u64>::new(32).unwrap(), [[7; 2]; 3]);
    refused(
        curve.fill(u64::MAX - 1, &mut cells),
        "3 cells from step 18446744073709551614 pass the last step, 18446744073709551615",
    );
    refused(
        Curve::<u64>::new(1).unwrap().fill(4, &mut cells),
        "step 4 is off the curve, which ends at step 3",
    );
    assert_eq!(cells, [[7; 2]; 3]);
}
