//! The bench target's problems. Only `crossing` is told apart by speed, and by a wide margin.

use std::fmt::Debug;
use std::hint::black_box;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use std::{env, fs, process, thread};

use bakeoff::{Drawable, Problem};

pub const MIB: usize = 1 << 20;

/// The variable that stands in for a change to `gated`.
pub const EXTRA: &str = "BAKEOFF_TEST_EXTRA";

/// The variable that makes `gated` wrong.
pub const BROKEN: &str = "BAKEOFF_TEST_BROKEN";

/// The variable that holds the cost of `gated`.
pub const COST: &str = "BAKEOFF_TEST_COST";

/// The variable that names the file in which a stuck contender leaves its process id.
pub const STUCK: &str = "BAKEOFF_TEST_STUCK";

fn lists<O: Debug + PartialEq + 'static>(name: &str) -> Problem<Vec<u8>, O> {
    Problem::new(name)
        .shape("random", |d, n| d.vec(n, |d| d.any::<u8>()))
        .sizes([1_000, 4_000])
        .check_up_to(8)
}

#[inline(never)]
fn total(bytes: &[u8]) -> u64 {
    bytes.iter().map(|&byte| u64::from(byte)).sum()
}

/// Counts a call, and says whether this process has made more of them than any check does.
fn is_worn_out() -> bool {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    CALLS.fetch_add(1, Relaxed) >= 6_000
}

fn get_stuck() {
    if let Some(file) = env::var_os(STUCK) {
        fs::write(file, process::id().to_string()).unwrap();
        thread::sleep(Duration::from_secs(600));
    }
}

pub fn sum() -> Problem<Vec<u8>, u64> {
    lists("sum")
        .sizes([1_000, 4_000, 8_000])
        .reference("once", |v| total(v))
        .contender("thrice", |v| {
            [v; 3].map(|v| total(black_box(v))).iter().sum::<u64>() / 3
        })
        .contender_with("planted", |c| c.call(|_| 0).known_wrong())
        .cost("length", |v, _| v.len() as f64)
        .picture("random", 3, |v, _| format!("<svg>{}</svg>", v.len()))
}

pub fn memory() -> Problem<Vec<u8>, Vec<u8>> {
    let buffer = || drop(black_box(vec![0_u8; MIB]));
    Problem::new("memory")
        .input("zeros", 2 * MIB, || vec![0; 2 * MIB])
        .reference_with("in-place", |c| c.in_place(|v| v.swap(0, 1)))
        .contender_with("buffer", |c| c.in_place(move |_| (buffer(), buffer()).0))
        .contender_with("thread", |c| {
            c.in_place(move |_| thread::spawn(buffer).join().unwrap())
        })
        .contender_with("owned", |c| {
            c.staged(move |run| {
                let run = run.prepare(Vec::clone);
                run.time(move |v| (drop(v), buffer()).0)
                    .finish(|()| vec![0; 2 * MIB])
            })
        })
        .contender_with("stack", |c| {
            c.in_place(|_| black_box(&mut [0_u8; 50_000]).swap(0, 1))
        })
}

/// Mistakes that show only at a size that is measured and not checked.
pub fn late() -> Problem<Vec<u8>, usize> {
    lists("late")
        .sizes([20, 40])
        .reference("right", Vec::len)
        .contender("wrong", |v| v.len().min(30))
        .contender("panics", |v| {
            if v.len() > 30 {
                panic!("too long")
            } else {
                v.len()
            }
        })
        .contender("wears-out", |v| {
            // Only in the rounds, so that the check cannot reproduce it.
            assert!(!is_worn_out(), "worn out");
            v.len()
        })
}

pub fn limited() -> Problem<usize, usize> {
    fn descend(depth: usize) -> usize {
        let frame = black_box([depth; 128]);
        if depth == 0 {
            0
        } else {
            descend(depth - 1) + black_box(frame)[0].min(1)
        }
    }
    Problem::new("limited")
        .shape("depth", |_, n| n)
        .sizes([10, 100_000, 200_000])
        .check_up_to(4)
        .reference_with("small", |c| c.call(|&n| n).max_size(10))
        .contender_with("recursive", |c| {
            c.call(|&n| descend(n)).may_run_out_above(100)
        })
        .contender_with("picky", |c| c.call(|&n| n).accepts(|&n| n < 150_000))
        .contender("flat", |&n| n)
}

pub fn awkward() -> Problem<u8, u8> {
    Problem::new("Vec<u8>")
        .input("..", 1, || 7)
        .reference("a/b", |&n| n)
        .contender("a|b", |&n| n)
}

pub fn scalar<T: Drawable + Copy + Debug + PartialEq + 'static>() -> Problem<T, T> {
    Problem::new("scalar")
        .shape("any", |d, _| d.any::<T>())
        .reference("copy", |&n| n)
        .contender("twin", |&n| n)
}

pub fn faulty() -> Problem<usize, usize> {
    Problem::new("faulty")
        .shape(
            "short",
            |_, n| if n > 50 { panic!("no such input") } else { n },
        )
        .sizes([10, 100])
        .check_up_to(4)
        .reference("copy", |&n| n)
        .contender("twin", |&n| n)
}

/// Only the reference is timed, so that the gate has nothing but exact figures to compare.
pub fn gated() -> Problem<u8, u8> {
    let bytes = if env::var_os(EXTRA).is_some() {
        1_300
    } else {
        1_000
    };
    let error = u8::from(env::var_os(BROKEN).is_some());
    let cost = env::var(COST).map_or(1.0, |text| text.parse().unwrap());
    Problem::new("gated")
        .cost("error", move |_, _| cost)
        .input("one", 1, || 1)
        .reference("buffer", move |&n| black_box(vec![n + error; bytes])[0])
        .checker(|a, b| {
            if a == b {
                Ok(())
            } else {
                Err("it differs".into())
            }
        })
}

/// Its second size never ends.
pub fn endless() -> Problem<usize, usize> {
    Problem::new("endless")
        .shape("size", |_, n| n)
        .sizes([10, 100])
        .check_up_to(4)
        .time_limit(Duration::from_secs(600))
        .reference("copy", |&n| n)
        .contender("stuck", |&n| {
            if n == 100 {
                get_stuck();
            }
            n
        })
}

/// `flawed` fails in the stage that the shape is named after, and from then on `stuck` is stuck.
pub fn fails_then_hangs() -> Problem<(&'static str, usize), usize> {
    let wear_out = || {
        fs::write("worn", "").unwrap();
        panic!("worn out");
    };
    let stages = ["check", "profile", "verify", "shrink", "rounds"].into_iter();
    let add_shape = |problem: Problem<_, _>, stage| problem.shape(stage, move |_, n| (stage, n));
    (stages.fold(Problem::new("fails-then-hangs"), add_shape))
        .sizes([10, 100])
        .check_up_to(4)
        .time_limit(Duration::from_secs(600))
        .reference("copy", |&(_, n)| n)
        .contender("flawed", move |&(stage, n)| {
            match (stage, n) {
                ("check", 2) | ("verify" | "shrink", 100) => return 0,
                ("shrink", 11..100) => get_stuck(),
                ("profile", 100) => wear_out(),
                ("rounds", 100) if is_worn_out() => wear_out(),
                _ => {}
            }
            n
        })
        .contender("stuck", |&(_, n)| {
            if Path::new("regressions").exists() || Path::new("worn").exists() {
                get_stuck();
            }
            n
        })
}

/// Mistakes that show only on the input of its picture.
pub fn pictured() -> Problem<usize, usize> {
    Problem::new("pictured")
        .shape("size", |_, n| n)
        .sizes([10])
        .check_up_to(4)
        .reference("copy", |&n| n)
        .contender("twin", |&n| n)
        .contender("wrong", |&n| n.min(20))
        .contender("panics", |&n| if n > 20 { panic!("too big") } else { n })
        .picture("size", 30, |_, n| format!("<svg>{n}</svg>"))
}

/// The lead changes hands at size 300.
pub fn crossing() -> Problem<usize, ()> {
    let work_if =
        |is_slow: bool| (0..10_000 * u64::from(is_slow)).for_each(|step| _ = black_box(step));
    Problem::new("crossing")
        .shape("size", |_, n| n)
        .sizes([100, 1_000])
        .check_up_to(1)
        .reference("early", move |&n| work_if(n >= 300))
        .contender("late", move |&n| work_if(n < 300))
}

/// Its check never ends.
pub fn unchecked() -> Problem<u8, u8> {
    Problem::new("unchecked")
        .input("one", 1, || 1)
        .time_limit(Duration::from_secs(600))
        .reference("copy", |&n| n)
        .contender("stuck", |&n| {
            get_stuck();
            n
        })
}
