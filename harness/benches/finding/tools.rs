//! Bugs that no plain generator finds, each with the tool that does.

use std::hint::black_box;
use std::mem::MaybeUninit;

use bakeoff::internal::erase;
use bakeoff::{Draw, Problem};
use results::FailureReport;

pub struct Bug {
    pub name: &'static str,
    pub tool: &'static str,
    pub problem: fn() -> Problem<(), ()>,
    /// The smallest input, and part of the first note.
    input: String,
    cause: &'static str,
}

impl Bug {
    pub fn is_shown_by(&self, failure: &FailureReport) -> bool {
        failure.case.input == self.input
            && failure
                .notes
                .first()
                .map_or("", |it| it)
                .contains(self.cause)
    }
}

fn bytes(wrong: fn(&Vec<u8>) -> usize) -> Problem<(), ()> {
    let problem = Problem::new("bytes").shape("any", |d: &mut Draw, n| d.vec(n, Draw::any::<u8>));
    erase(
        problem
            .min_size(1)
            .reference("len", Vec::len)
            .contender("fails", wrong),
    )
}

fn texts(
    examples: &[&str],
    right: fn(&String) -> bool,
    wrong: fn(&String) -> bool,
) -> Problem<(), ()> {
    let problem =
        Problem::new("texts").examples("valid", examples, |it| String::from_utf8(it.to_vec()).ok());
    erase(problem.reference("right", right).contender("fails", wrong))
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok()
}

#[derive(Debug, serde::Deserialize)]
enum Pattern {
    Either(Box<Pattern>, Box<Pattern>),
    Repeat { inner: Box<Pattern>, least: u32 },
    Literal(String),
}

fn is_nullable(pattern: &Pattern, is_careful: bool) -> bool {
    match pattern {
        Pattern::Either(a, b) => is_nullable(a, is_careful) || is_nullable(b, is_careful),
        Pattern::Repeat { inner, least } => {
            *least == 0 || (is_careful && is_nullable(inner, is_careful))
        }
        Pattern::Literal(text) => text.is_empty(),
    }
}

pub fn all() -> Vec<Bug> {
    let bug = |name, tool, problem, input: &str, cause| Bug {
        name,
        tool,
        problem,
        input: input.to_owned(),
        cause,
    };
    let strict = "strict allocator";
    vec![
        bug(
            "a loop by words skips to the first whole one",
            strict,
            || bytes(|v| v.len().saturating_sub(v.as_ptr().align_offset(8))),
            "[0]",
            "assumes an alignment",
        ),
        bug(
            "a vector loop takes 16 for 32",
            strict,
            || bytes(|v| v.len() - usize::from(v.as_ptr().addr() % 32 == 16 && v.len() >= 32)),
            &format!("{:?}", [0; 32]),
            "assumes an alignment",
        ),
        bug(
            "a read past the end is ignored",
            strict,
            || {
                bytes(|v| {
                    (
                        // SAFETY: it has none, on purpose.
                        black_box(unsafe { v.as_ptr_range().end.read_volatile() }),
                        v.len(),
                    )
                        .1
                })
            },
            "[0]",
            "past the end",
        ),
        bug(
            "a read before the start is ignored",
            strict,
            || {
                bytes(|v| {
                    (
                        // SAFETY: as above.
                        black_box(unsafe { v.as_ptr().sub(1).read_volatile() }),
                        v.len(),
                    )
                        .1
                })
            },
            "[0]",
            "before the start",
        ),
        bug(
            "a counter is never set to zero",
            strict,
            || {
                bytes(|v| {
                    let counter = black_box(Box::new(MaybeUninit::<u8>::uninit()));
                    // SAFETY: as above.
                    v.len() + usize::from(unsafe { counter.as_ptr().read_volatile() })
                })
            },
            "[0]",
            "uninitialised",
        ),
        bug(
            "a copy is read after it was freed",
            strict,
            || {
                bytes(|v| {
                    let copy = black_box(vec![v.len(); 4]);
                    let last = copy.as_ptr().wrapping_add(3);
                    drop(copy);
                    // SAFETY: as above.
                    unsafe { last.read_volatile() }
                })
            },
            "[0]",
            "freed",
        ),
        bug(
            "a number with 300 zeros before a last digit",
            "examples",
            || {
                texts(
                    &["1.5"],
                    |s| is_number(s),
                    |s| {
                        is_number(s)
                            && !s
                                .split_once(&"0".repeat(300))
                                .is_some_and(|it| it.1.ends_with('5'))
                    },
                )
            },
            &format!("\"{}5\"", "0".repeat(300)),
            "",
        ),
        bug(
            "a fraction with 768 zeros in a row",
            "examples",
            || {
                texts(
                    &["1.5", "-2e3"],
                    |s| is_number(s),
                    |s| {
                        is_number(s)
                            && !s
                                .split_once('.')
                                .is_some_and(|it| it.1.contains(&"0".repeat(768)))
                    },
                )
            },
            &format!("\".{}\"", "0".repeat(768)),
            "",
        ),
        bug(
            "an exponent in upper case",
            "examples",
            || {
                texts(
                    &["0.25", "1e1"],
                    |s| is_number(s),
                    |s| is_number(s) && s != "1E1",
                )
            },
            "\"1E1\"",
            "",
        ),
        bug(
            "one value of 2^24",
            "every",
            || {
                let problem = Problem::new("ones").every("words", 1 << 24, |index| index as u32);
                let problem = problem.reference("right", |x| x.count_ones());
                erase(problem.contender("fails", |&x| x.count_ones() * u32::from(x != 0x1d_93a7)))
            },
            "1938343",
            "",
        ),
        bug(
            "a repeat of an empty pattern",
            "deserialize",
            || {
                let problem =
                    Problem::new("nullable").shape("any", |d, n| d.deserialize::<Pattern>(n));
                let problem = problem.reference("right", |it| is_nullable(it, true));
                erase(problem.contender("fails", |it| is_nullable(it, false)))
            },
            "Repeat { inner: Literal(\"\"), least: 1 }",
            "",
        ),
    ]
}
