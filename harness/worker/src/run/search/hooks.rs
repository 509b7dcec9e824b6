//! What instrumented code reports as it runs: the edges that it takes, what it compares, and its counts of lines.
//!
//! The linker sends its calls here. A contender may have threads, so all state is atomic. A count that
//! two of them race for may come out too low, which only makes the search less sharp.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::{ptr, slice};

use protocol::derive_seed;
use protocol::search::Feature;

use crate::edits::Comparison;

/// So many of a case's comparisons are noted, and so many bytes of each.
const MOST_NOTED: usize = 1 << 14;
const LONGEST_NOTED: usize = 128;

static EDGES: AtomicPtr<u8> = AtomicPtr::new(ptr::dangling_mut());
static EDGE_COUNT: AtomicUsize = AtomicUsize::new(0);
static WORK: AtomicU64 = AtomicU64::new(0);
static IS_WATCHING: AtomicBool = AtomicBool::new(false);
static IS_NOTING: AtomicBool = AtomicBool::new(false);
static NOTED: Mutex<Vec<Comparison>> = Mutex::new(Vec::new());
static MATCHES: Mutex<Vec<Feature>> = Mutex::new(Vec::new());
/// A bit for each constant that a value has been equal to, by its hash.
static MET: [AtomicU64; 16] = [const { AtomicU64::new(0) }; 16];

/// With it the section exists, and has bounds, even where nothing is instrumented.
#[unsafe(link_section = "__llvm_prf_cnts")]
static SPARE_COUNT: AtomicU64 = AtomicU64::new(0);

unsafe extern "C" {
    static __start___llvm_prf_cnts: AtomicU64;
    static __stop___llvm_prf_cnts: AtomicU64;
    /// The constants of the executable lie between these two.
    static __executable_start: u8;
    static _edata: u8;
}

/// What some code did.
#[derive(Default)]
pub(super) struct Watched {
    pub features: Vec<Feature>,
    pub work: u64,
    /// In the order in which they were made, if they were asked for.
    pub comparisons: Vec<Comparison>,
}

/// Runs `code`, and puts what it did in `watched`.
pub(super) fn watch<T>(watched: &mut Watched, notes: bool, code: impl FnOnce() -> T) -> T {
    let (edges, count) = (EDGES.load(Relaxed), EDGE_COUNT.load(Relaxed));
    // SAFETY: instrumented code has given these bounds of its counters, which are plain bytes.
    unsafe { edges.write_bytes(0, count) };
    MET.iter().for_each(|it| it.store(0, Relaxed));
    WORK.store(0, Relaxed);
    IS_NOTING.store(notes, Relaxed);
    IS_WATCHING.store(true, Relaxed);
    let outcome = code();
    IS_WATCHING.store(false, Relaxed);
    IS_NOTING.store(false, Relaxed);

    watched.features.clear();
    // SAFETY: as above.
    let (blocks, rest) = unsafe { slice::from_raw_parts(edges, count) }.as_chunks::<16>();
    let taken = (blocks.iter().enumerate()).filter(|it| u128::from_ne_bytes(*it.1) != 0);
    for (block, counts) in taken
        .map(|it| (it.0, &it.1[..]))
        .chain([(blocks.len(), rest)])
    {
        let taken = (16 * block..).zip(counts).filter(|it| *it.1 != 0);
        (watched.features).extend(taken.map(|(edge, &count)| Feature::of_edge(edge, count)));
    }
    watched.work = WORK.load(Relaxed) + (count / 64 + 2 * watched.features.len()) as u64;
    with(&MATCHES, |it| watched.features.append(it));
    for (first, word) in (0..).step_by(64).zip(&MET) {
        let mut bits = word.load(Relaxed);
        while bits != 0 {
            (watched.features).push(Feature::of_match(first + u64::from(bits.trailing_zeros())));
            bits &= bits - 1;
        }
    }
    if notes {
        with(&NOTED, |it| watched.comparisons = std::mem::take(it));
    }
    outcome
}

/// The counters of `-C instrument-coverage`.
pub(super) fn line_counters() -> &'static [AtomicU64] {
    std::hint::black_box(&SPARE_COUNT);
    let (start, stop) = (
        &raw const __start___llvm_prf_cnts,
        &raw const __stop___llvm_prf_cnts,
    );
    // SAFETY: the linker sets those to the bounds of a section that holds only such counters.
    unsafe { slice::from_raw_parts(start, (stop.addr() - start.addr()) / size_of::<u64>()) }
}

/// It never waits. The allocator may be instrumented too, and then calls a hook from within one.
fn with<T>(list: &Mutex<Vec<T>>, change: impl FnOnce(&mut Vec<T>)) {
    if let Ok(mut list) = list.try_lock() {
        change(&mut list);
    }
}

fn add_work(work: u64) {
    WORK.store(WORK.load(Relaxed) + work, Relaxed);
}

#[cold]
fn note(comparison: impl FnOnce() -> Comparison) {
    with(&NOTED, |all| {
        // The first and the last tell most.
        if all.len() == MOST_NOTED {
            all.drain(MOST_NOTED / 4..MOST_NOTED / 4 * 3);
        }
        all.push(comparison());
    });
}

#[inline(always)]
fn compare(bytes: u8, sides: [u64; 2], has_constant: bool) {
    add_work(1);
    if sides[0] == sides[1] {
        // No edge need tell of it, since the compiler merges conditions.
        if has_constant {
            let place = (sides[1].wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize;
            let word = &MET[place / 64];
            word.store(word.load(Relaxed) | 1 << (place % 64), Relaxed);
        }
    } else if IS_NOTING.load(Relaxed) {
        note(move || Comparison::Integers {
            bytes,
            sides,
            has_constant,
        });
    }
}

#[unsafe(export_name = "__wrap___sanitizer_cov_8bit_counters_init")]
extern "C" fn counters(start: *mut u8, stop: *mut u8) {
    EDGES.store(start, Relaxed);
    EDGE_COUNT.store(stop.addr() - start.addr(), Relaxed);
}

macro_rules! comparisons {
    ($($bytes:literal $int:ty)*) => {$(const _: () = {
        #[unsafe(export_name = concat!("__wrap___sanitizer_cov_trace_cmp", $bytes))]
        extern "C" fn of_variables(a: $int, b: $int) {
            compare($bytes, [a, b].map(u64::from), false);
        }

        #[unsafe(export_name = concat!("__wrap___sanitizer_cov_trace_const_cmp", $bytes))]
        extern "C" fn with_constant(constant: $int, value: $int) {
            compare($bytes, [value, constant].map(u64::from), true);
        }
    };)*};
}

comparisons!(1 u8 2 u16 4 u32 8 u64);

/// `table` has the number of cases, the bits of the value, and then the cases.
#[unsafe(export_name = "__wrap___sanitizer_cov_trace_switch")]
unsafe extern "C" fn switch(value: u64, table: *const u64) {
    add_work(1);
    if IS_NOTING.load(Relaxed) {
        // SAFETY: that is the table which the compiler passes.
        let (bits, cases) = unsafe {
            (
                *table.add(1),
                slice::from_raw_parts(table.add(2), *table as usize),
            )
        };
        for &case in cases.iter().filter(|&&it| it != value) {
            let (bytes, sides) = (bits.div_ceil(8).clamp(1, 8) as u8, [value, case]);
            note(|| Comparison::Integers {
                bytes,
                sides,
                has_constant: true,
            });
        }
    }
}

#[unsafe(export_name = "__wrap_bcmp")]
unsafe extern "C" fn bcmp(a: *const u8, b: *const u8, len: usize) -> i32 {
    // SAFETY: the two have one contract.
    unsafe { memcmp(a, b, len) }
}

/// Every comparison of strings or slices in the executable ends up here, so it must make none itself.
#[unsafe(export_name = "__wrap_memcmp")]
unsafe extern "C" fn memcmp(a: *const u8, b: *const u8, len: usize) -> i32 {
    if len == 0 {
        return 0;
    }
    // SAFETY: the caller promises that both have so many bytes.
    let [a, b] = [a, b].map(|it| unsafe { slice::from_raw_parts(it, len) });
    let words = a.as_chunks().0.iter().zip(b.as_chunks().0);
    let same_words = words.take_while(|(a, b)| u64::from_ne_bytes(**a) == u64::from_ne_bytes(**b));
    let mut same = 8 * same_words.count();
    while same < len && a[same] == b[same] {
        same += 1;
    }
    if IS_WATCHING.load(Relaxed) {
        add_work(2 + same as u64 / 32);
        if same < len {
            tell_of_difference([a, b], same);
        }
    }
    if same < len {
        i32::from(a[same]) - i32::from(b[same])
    } else {
        0
    }
}

/// Where a text's choices cannot be told, it gets to a constant one letter by letter, each a feature.
fn tell_of_difference(sides: [&[u8]; 2], same: usize) {
    let image = (&raw const __executable_start).addr()..(&raw const _edata).addr();
    let mut addresses = sides.into_iter().map(|it| it.as_ptr().addr());
    if let Some(constant) =
        addresses.find(|it| (1..LONGEST_NOTED).contains(&same) && image.contains(it))
    {
        let feature = Feature::of_match(derive_seed((constant - image.start) as u64, same as u64));
        with(&MATCHES, |all| {
            all.extend((all.len() < MOST_NOTED).then_some(feature))
        });
    }
    if IS_NOTING.load(Relaxed) {
        let start = same.saturating_sub(LONGEST_NOTED / 2);
        note(|| {
            Comparison::Bytes(
                sides.map(|it| it[start..it.len().min(start + LONGEST_NOTED)].to_vec()),
            )
        });
    }
}
