//! A port to Rust, with the Python original as its reference.

use bakeoff::Problem;

fn check_digit(digits: &str) -> u8 {
    const DOUBLED: [u8; 10] = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
    let values = digits.bytes().rev().map(|digit| digit - b'0');
    let sum = values
        .enumerate()
        .fold(0, |sum, (place, value)| match place % 2 {
            0 => (sum + DOUBLED[usize::from(value)]) % 10,
            _ => (sum + value) % 10,
        });
    (10 - sum) % 10
}

fn luhn() -> Problem<String, u8> {
    let original = [
        "python3",
        concat!(env!("CARGO_MANIFEST_DIR"), "/programs/port/luhn.py"),
    ];
    Problem::new("luhn")
        .shape("digits", |d, n| d.string(n, "0123456789"))
        .sizes([4, 16, 64])
        .reference_with("original", |c| {
            c.program(original, String::clone, str::parse)
                .line_by_line()
        })
        .contender("port", |digits| check_digit(digits))
}

bakeoff::main!(luhn);
