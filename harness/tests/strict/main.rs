//! Checking under the strict allocator. `benches/finding/tools.rs` has a bug for each of its causes.
#![cfg(any(target_os = "linux", target_os = "macos", windows))]

#[expect(dead_code, reason = "only part of it is needed here")]
#[path = "../check/fixtures.rs"]
mod fixtures;

use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use bakeoff::Problem;
use bakeoff::internal::Settings;
use results::Verdict;

use fixtures::{assert_agrees, check, checks, failure, lengths, saving_in, settings};

bakeoff::tests!(allocator = strict; sound, again = sound);

#[derive(Clone, Copy)]
#[repr(align(128))]
struct Wide(u8);

/// It allocates in every way, and holds the allocator to its contract.
fn sound() -> Problem<Vec<u8>, u64> {
    fn sum(bytes: &[u8]) -> u64 {
        bytes.iter().map(|&it| u64::from(it)).sum()
    }
    Problem::new("sound")
        .shape("bytes", |d, n| d.vec(n, |d| d.any::<u8>()))
        .sizes([64])
        .input("large", 64, || (0..300_000).map(|it| it as u8).collect())
        .reference("plain", |v| sum(v))
        .contender("by-words", |v| {
            // SAFETY: any bytes are a `u64`.
            let (head, words, tail) = unsafe { v.align_to::<u64>() };
            sum(head) + words.iter().map(|it| sum(&it.to_ne_bytes())).sum::<u64>() + sum(tail)
        })
        .contender("grown-and-cut", |v| {
            let mut copy = Vec::new();
            v.iter().for_each(|&it| copy.push(u32::from(it)));
            copy.shrink_to_fit();
            assert!(copy.as_ptr().is_aligned());
            copy.iter().map(|&it| u64::from(it)).sum()
        })
        .contender("zeroed-and-wide", |v| {
            let wide = Vec::from_iter(v.iter().take(3).map(|&it| Wide(it)));
            assert!(
                black_box(wide.as_ptr()).is_aligned()
                    && wide.iter().map(|it| &it.0).eq(v.iter().take(3))
            );
            sum(v) + sum(&black_box(vec![0; v.len()]))
        })
        .contender("maps", |v| {
            let mut counts = HashMap::<String, u64>::new();
            v.iter()
                .for_each(|it| *counts.entry(it.to_string()).or_default() += 1);
            let total = move || {
                BTreeMap::from_iter(counts)
                    .iter()
                    .map(|(it, n)| it.parse::<u64>().unwrap() * n)
                    .sum()
            };
            if v.len() == 7 {
                thread::spawn(total).join().unwrap()
            } else {
                total()
            }
        })
}

fn skips_to_a_word(v: &[u8]) -> usize {
    v.len().saturating_sub(v.as_ptr().align_offset(8))
}

#[test]
fn bytes_come_at_every_alignment_and_two_buffers_at_different_ones() {
    static SEEN: AtomicU64 = AtomicU64::new(0);
    let checked = check(|| {
        Problem::new("p")
            .shape("two", |d, n| {
                [(); 2].map(|()| d.vec(n + 32, |d| d.any::<u8>()))
            })
            .sizes([8])
            .reference("never", |_| false)
            .contender("all-seen", |[a, _]| {
                SEEN.fetch_or(1 << (a.as_ptr().addr() % 64), Relaxed) == u64::MAX
            })
            .contender("apart", |[a, b]| {
                (a.as_ptr().addr() ^ b.as_ptr().addr()) % 4 != 0
            })
    });
    // It is wrong only once it has seen all 64.
    failure(&checked, "all-seen", Verdict::Flaky);
    assert!(failure(&checked, "apart", Verdict::WrongAnswer).notes[0].contains("alignment"));
}

#[test]
fn a_failure_at_one_alignment_is_saved_and_replays() {
    let check = checks(|_| {
        lengths().contender("rare", |v| {
            v.len()
                + usize::from(
                    v.len() == 40 && v.as_ptr().addr() % 64 == 37
                        || v.len() > 50 && v[0] == 200 && v.as_ptr().addr() % 8 == 3,
                )
        })
    });
    let folder = tempfile::tempdir().unwrap();
    let first = check(
        0,
        Settings {
            cases: Some(20_000),
            ..saving_in(folder.path())
        },
    );
    let second = check(
        0,
        Settings {
            cases: Some(1),
            ..saving_in(folder.path())
        },
    );
    let [first, second] = [&first, &second].map(|it| failure(it, "rare", Verdict::WrongAnswer));
    assert_eq!(
        (&second.case.input, &*second.case.found_by),
        (&first.case.input, "a saved failure")
    );
}

#[test]
fn it_is_the_strict_allocator_that_finds_them() {
    let check = checks(|_| lengths().contender("words", |v| skips_to_a_word(v)));
    assert_agrees(
        &check(
            0,
            Settings {
                is_strict: false,
                ..settings()
            },
        ),
        "words",
    );
    assert_eq!(
        failure(&check(0, settings()), "words", Verdict::WrongAnswer)
            .case
            .input,
        "[0]"
    );
}

#[test]
fn an_unsound_reference_is_blamed_and_not_its_rival() {
    let checked = check(|| {
        (fixtures::no_reference().reference("words", |v| skips_to_a_word(v)))
            .contender("len", Vec::len)
            .contender("count", |v| v.iter().fold(0, |count, _| count + 1))
    });
    let found = failure(&checked, "words", Verdict::WrongAnswer);
    assert_eq!((found.expected.as_deref(), &*found.got), (Some("1"), "0"));
    assert!(found.notes[0].contains("assumes an alignment"), "{found:?}");
    assert_agrees(&checked, "len");
}

#[test]
fn a_fixed_input_a_string_and_a_clone_meet_guard_pages_too() {
    fn peek(text: &str) {
        // SAFETY: it has none, on purpose.
        black_box(
            text.bytes()
                .next()
                .map(|_| unsafe { text.as_ptr().add(text.len()).read_volatile() }),
        );
    }
    let check = checks(|index| {
        let problem = match index {
            0 => Problem::new("p").input("one", 3, || "abc".to_owned()),
            _ => Problem::new("p")
                .shape("text", |d, n| d.string(n, "é"))
                .sizes([4]),
        };
        (problem.reference("same", String::clone))
            .contender("peeks", |s| (peek(s), s.clone()).1)
            .contender_with("in-place", |c| c.in_place(|s| peek(s)))
    });
    for (index, input) in ["\"abc\"", "\"é\""].into_iter().enumerate() {
        let checked = check(index, settings());
        for name in ["peeks", "in-place"] {
            let found = failure(&checked, name, Verdict::Abort);
            assert!(
                found.case.input == input && found.notes[0].contains("past the end"),
                "{found:?}"
            );
        }
    }
}

#[test]
fn an_ordinary_bug_is_not_put_down_to_memory() {
    let checked =
        check(|| lengths().contender("off", |v| v.len() + usize::from(fixtures::is_trigger(v))));
    assert_eq!(
        failure(&checked, "off", Verdict::WrongAnswer).notes,
        [""; 0]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn code_that_fits_its_memory_only_without_padding_passes() {
    use std::collections::LinkedList;

    let checked = check(|| {
        Problem::new("p")
            .input("many", 1, || 150_000)
            .memory_limit(16 << 20)
            .reference("count", |&n| n)
            .contender("boxes", |&n| {
                LinkedList::from_iter((0..n).map(|_| Box::new([0_u8; 32]))).len()
            })
    });
    assert!(checked.passed(), "{checked:#?}");
}
