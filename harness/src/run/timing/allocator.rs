//! The global allocator that `main!` installs, and the heap figures that it gives.

use std::alloc::{GlobalAlloc, Layout};
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::results::Heap;
use crate::sys;

// Global, so that the threads a contender spawns are counted too.
static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicU64 = AtomicU64::new(0);
static PEAK: AtomicU64 = AtomicU64::new(0);
static ALLOCATED: AtomicU64 = AtomicU64::new(0);
static FREED: AtomicU64 = AtomicU64::new(0);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);

/// Counts what `work` allocates. There are no figures unless [`Counting`] is the global allocator.
pub(super) fn count(work: impl FnOnce()) -> Option<Heap> {
    let is_installed = tally(|| drop(black_box(Box::new(0_u8)))).allocations > 0;
    Some(tally(work)).filter(|_| is_installed)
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
    IS_COUNTING.store(true, Relaxed);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    // Even after a panic, or every later call would be timed with its counting.
    IS_COUNTING.store(false, Relaxed);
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

/// Wraps an allocator. It counts only in a pass of its own, never while a call is timed.
#[derive(Debug)]
pub struct Counting<A>(pub A);

impl<A> Counting<A> {
    #[inline]
    fn note(block: *mut u8, freed: usize, allocated: usize) -> *mut u8 {
        if IS_COUNTING.load(Relaxed) && !block.is_null() {
            record(block, freed, allocated);
        }
        block
    }
}

// SAFETY: every call goes to the wrapped allocator unchanged, and counting neither allocates nor
// unwinds.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Counting<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller keeps the same contract.
        Self::note(unsafe { self.0.alloc(layout) }, 0, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        Self::note(unsafe { self.0.alloc_zeroed(layout) }, 0, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        let block = unsafe { self.0.realloc(block, layout, size) };
        Self::note(block, layout.size(), size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { self.0.dealloc(Self::note(block, layout.size(), 0), layout) }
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
        let give_way = |_| (std::thread::yield_now(), IS_COUNTING.load(Relaxed)).1;
        assert!(!(0..1_000_000).all(give_way));
    }
}
