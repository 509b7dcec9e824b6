//! The judge's format.

use bakeoff_impls::hilbert::text::{answer, parse};

fn solve(text: &str) -> Result<String, String> {
    let (curve, step) = parse(text).map_err(|error| error.to_string())?;
    Ok(answer(curve.decode(step).unwrap()))
}

#[test]
fn the_smallest_and_largest_curves_are_read() {
    assert_eq!(solve("1 1").unwrap(), "1 1");
    assert_eq!(
        solve("4294967296 18446744073709551616").unwrap(),
        "4294967296 1"
    );
}

#[test]
fn any_space_gives_the_same_answer() {
    for text in [
        "4 10",
        "\u{FEFF}4\t10\r\n",
        "\n\n 4\n\n10 \n",
        "4\u{A0}10",
        "+4 010",
    ] {
        assert_eq!(solve(text).unwrap(), "3 4", "{text:?}");
    }
}

#[test]
fn wrong_input_says_what_and_where() {
    let power = "line 1, column 1: the side n must be a power of two from 1 to 4294967296, but is";
    for side in [
        "0",
        "6",
        "8589934592",
        "170141183460469231731687303715884105728",
    ] {
        assert_eq!(solve(&format!("{side} 1")), Err(format!("{power} {side}")));
    }
    for (text, message) in [
        (
            "",
            "line 1, column 1: expected the side n, but the input is empty",
        ),
        (
            "4",
            "line 1, column 2: expected the step m, but the input ends",
        ),
        (
            "4 ten",
            "line 1, column 3: expected a whole number for the step m, found \"ten\"",
        ),
        (
            "4 -1",
            "line 1, column 3: expected a whole number for the step m, found \"-1\"",
        ),
        (
            "4\n0",
            "line 2, column 1: the step m must be from 1 to 16 when n is 4, but is 0",
        ),
        (
            "4 17",
            "line 1, column 3: the step m must be from 1 to 16 when n is 4, but is 17",
        ),
        (
            "4 10 3",
            "line 1, column 6: expected nothing after the step m, found \"3\"",
        ),
    ] {
        assert_eq!(solve(text).unwrap_err(), message);
    }
    let past_the_end = solve("4294967296 18446744073709551617").unwrap_err();
    assert!(
        past_the_end.contains("from 1 to 18446744073709551616 when"),
        "{past_the_end}"
    );
}
