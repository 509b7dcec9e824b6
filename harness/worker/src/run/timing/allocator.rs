//! The global allocator that `main!` installs, and the heap figures that it gives.

use std::alloc::{GlobalAlloc, Layout};
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use protocol::{Heap, wire};

use crate::run::strict;

/// What the allocator does besides. While calls are timed it is 0, which takes one test to see.
static MODE: AtomicU8 = AtomicU8::new(UNDECIDED);
const UNDECIDED: u8 = 1;
const STRICT: u8 = 2;
const COUNTING: u8 = 4;

// Global, so that the threads a contender spawns are counted too.
static HELD: AtomicU64 = AtomicU64::new(0);
static PEAK: AtomicU64 = AtomicU64::new(0);
static ALLOCATED: AtomicU64 = AtomicU64::new(0);
static FREED: AtomicU64 = AtomicU64::new(0);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);

/// Counts what `work` allocates. There are no figures unless [`Counting`] is the global allocator.
pub(super) fn count(work: impl FnOnce()) -> Option<Heap> {
    Some(tally(work)).filter(|_| is_installed())
}

/// Whether [`Counting`] is the global allocator.
pub(crate) fn is_installed() -> bool {
    drop(black_box(Box::new(0_u8)));
    MODE.load(Relaxed) & UNDECIDED == 0
}

/// Whether this process allocates strictly. It is settled at its first allocation.
fn is_strict() -> bool {
    if MODE.load(Relaxed) & UNDECIDED != 0 {
        MODE.fetch_or(
            if sys::has_variable(wire::STRICT_VARIABLE) {
                STRICT
            } else {
                0
            },
            Relaxed,
        );
        MODE.fetch_and(!UNDECIDED, Relaxed);
    }
    MODE.load(Relaxed) & STRICT != 0
}

/// The bytes that `work` asks of C's allocator, past [`Counting`], which has to be the global one.
pub(super) fn malloc_bytes(work: impl FnOnce()) -> u64 {
    let mut bytes = 0;
    tally(|| bytes = sys::malloc_bytes(work));
    bytes
}

/// The bytes that the work under [`count`] has allocated and not yet freed.
pub(super) fn held() -> usize {
    HELD.load(Relaxed) as usize
}

/// A value, and the heap that it holds if that is counted.
pub(crate) fn weigh<T>(make: impl FnOnce() -> T) -> (T, usize) {
    let mut made = None;
    tally(|| made = Some((make(), held())));
    made.expect("`tally` does its work")
}

/// The bytes that `work` allocates, less those that it frees, whoever allocated them.
pub(super) fn growth(work: impl FnOnce()) -> i64 {
    tally(work).allocated_bytes as i64 - FREED.load(Relaxed) as i64
}

fn tally(work: impl FnOnce()) -> Heap {
    for counter in [&HELD, &PEAK, &ALLOCATED, &FREED, &ALLOCATIONS] {
        counter.store(0, Relaxed);
    }
    MODE.fetch_or(COUNTING, Relaxed);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    // Even after a panic, or every later call would be timed with its counting.
    MODE.fetch_and(!COUNTING, Relaxed);
    outcome.unwrap_or_else(|panic| panic::resume_unwind(panic));
    Heap {
        peak_bytes: PEAK.load(Relaxed),
        allocated_bytes: ALLOCATED.load(Relaxed),
        allocations: ALLOCATIONS.load(Relaxed),
    }
}

#[cold]
fn record(block: *mut u8, freed: usize, allocated: usize) {
    if allocated > 0 {
        sys::disown(block);
    }
    let (freed, allocated) = (freed as u64, allocated as u64);
    // Never below 0, or freeing an owned input would hide a later peak.
    let after = |held: u64| (held + allocated).saturating_sub(freed);
    let (Ok(before) | Err(before)) = HELD.fetch_update(Relaxed, Relaxed, |held| Some(after(held)));
    PEAK.fetch_max(after(before), Relaxed);
    ALLOCATED.fetch_add(allocated, Relaxed);
    FREED.fetch_add(freed, Relaxed);
    ALLOCATIONS.fetch_add(u64::from(allocated > 0), Relaxed);
}

/// Wraps an allocator. It counts only in a pass of its own, and is strict only in a worker that checks.
#[derive(Debug)]
pub struct Counting<A>(pub A);

fn noted(block: *mut u8, freed: usize, allocated: usize) -> *mut u8 {
    if MODE.load(Relaxed) & COUNTING != 0 && !block.is_null() {
        record(block, freed, allocated);
    }
    block
}

// SAFETY: every call goes to the wrapped allocator unchanged, or in a strict process every call goes
// to the strict one. Counting neither allocates nor unwinds.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Counting<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller keeps the same contract.
        unsafe {
            match MODE.load(Relaxed) {
                0 => self.0.alloc(layout),
                _ => watched_alloc(&self.0, layout, false),
            }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            match MODE.load(Relaxed) {
                0 => self.0.alloc_zeroed(layout),
                _ => watched_alloc(&self.0, layout, true),
            }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            match MODE.load(Relaxed) {
                0 => self.0.realloc(block, layout, size),
                _ => watched_realloc(&self.0, block, layout, size),
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe {
            match MODE.load(Relaxed) {
                0 => self.0.dealloc(block, layout),
                _ => watched_dealloc(&self.0, block, layout),
            }
        }
    }
}

// Each of these has the contract of the method that calls it.

#[cold]
unsafe fn watched_alloc(inner: &dyn GlobalAlloc, layout: Layout, is_zeroed: bool) -> *mut u8 {
    // SAFETY: see above.
    let block = unsafe {
        match is_strict() {
            true => strict::alloc(inner, layout, is_zeroed),
            false if is_zeroed => inner.alloc_zeroed(layout),
            false => inner.alloc(layout),
        }
    };
    noted(block, 0, layout.size())
}

#[cold]
unsafe fn watched_realloc(
    inner: &dyn GlobalAlloc,
    block: *mut u8,
    layout: Layout,
    size: usize,
) -> *mut u8 {
    // SAFETY: see above.
    let block = unsafe {
        match is_strict() {
            true => strict::realloc(inner, block, layout, size),
            false => inner.realloc(block, layout, size),
        }
    };
    noted(block, layout.size(), size)
}

#[cold]
unsafe fn watched_dealloc(inner: &dyn GlobalAlloc, block: *mut u8, layout: Layout) {
    noted(block, layout.size(), 0);
    // SAFETY: see above.
    unsafe {
        match is_strict() {
            true => strict::dealloc(inner, block, layout),
            false => inner.dealloc(block, layout),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_switches_counting_off() {
        let outcome = panic::catch_unwind(|| tally(|| panic::resume_unwind(Box::new(()))));
        assert!(outcome.is_err());
        // Another test may be counting at this moment, and would switch it off when it ends.
        let give_way = |_| (std::thread::yield_now(), MODE.load(Relaxed) & COUNTING != 0).1;
        assert!(!(0..1_000_000).all(give_way));
    }
}
