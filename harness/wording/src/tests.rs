use crate::figure::{bytes, count, factor, number, time};

#[test]
fn numbers_get_the_unit_and_the_digits_that_suit_them() {
    assert_eq!(
        [0, 999, 1_000, 1_234_567].map(count),
        ["0", "999", "1,000", "1,234,567"]
    );
    assert_eq!(
        [0.25, 999.7, 19_640.0, 2.5e12].map(time),
        ["0.250 ns", "1.00 µs", "19.6 µs", "2,500 s"]
    );
    assert_eq!(
        [0.0, 1_023.0, 4_004.0, 1_048_576.0].map(bytes),
        ["0 B", "1,023 B", "3.91 KiB", "1 MiB"]
    );
    assert_eq!(
        [0.5, 0.9999, 1.0, 1.043, 3.71, 128.0].map(factor),
        ["0.500×", "1.00×", "1.00×", "1.04×", "3.71×", "128×"]
    );
    assert_eq!(
        [7.0, 1.0345, -2.5, 1e30].map(number),
        ["7", "1.03", "-2.50", "1.00e30"]
    );
}
