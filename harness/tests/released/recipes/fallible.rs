use bakeoff::Problem;
use std::num::ParseIntError;

type Parsed = Result<u8, ParseIntError>;

pub fn parse() -> Problem<String, Parsed> {
    Problem::with_compare("parse", |a: &Parsed, b| a.as_ref().ok() == b.as_ref().ok())
        .shape("digits", |d, n| d.string(n, "0125+x"))
        .sizes([3, 20])
        .reference("parse", |s| s.parse())
        .contender("radix", |s| u8::from_str_radix(s, 10))
}

bakeoff::tests!(parse);
