//! The global allocator that `main!` installs, and the heap figures that it gives.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::results::Heap;

// Global, so that the threads a contender spawns are counted too.
static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicU64 = AtomicU64::new(0);
static PEAK: AtomicU64 = AtomicU64::new(0);
static ALLOCATED: AtomicU64 = AtomicU64::new(0);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);

/// Counts what `work` allocates. There are no figures unless [`Counting`] is the global allocator.
pub(super) fn count(work: impl FnOnce()) -> Option<Heap> {
    let is_installed = tally(|| drop(black_box(Box::new(0_u8)))).allocations > 0;
    Some(tally(work)).filter(|_| is_installed)
}

/// The bytes that the work under [`count`] has allocated and not yet freed.
pub(super) fn held() -> usize {
    HELD.load(Relaxed) as usize
}

fn tally(work: impl FnOnce()) -> Heap {
    for counter in [&HELD, &PEAK, &ALLOCATED, &ALLOCATIONS] {
        counter.store(0, Relaxed);
    }
    IS_COUNTING.store(true, Relaxed);
    work();
    IS_COUNTING.store(false, Relaxed);
    Heap {
        peak_bytes: PEAK.load(Relaxed),
        allocated_bytes: ALLOCATED.load(Relaxed),
        allocations: ALLOCATIONS.load(Relaxed),
    }
}

#[cold]
fn record(freed: usize, allocated: usize) {
    let (freed, allocated) = (freed as u64, allocated as u64);
    // Never below 0, or freeing an owned input would hide a later peak.
    let after = |held: u64| (held + allocated).saturating_sub(freed);
    let (Ok(before) | Err(before)) = HELD.fetch_update(Relaxed, Relaxed, |held| Some(after(held)));
    PEAK.fetch_max(after(before), Relaxed);
    ALLOCATED.fetch_add(allocated, Relaxed);
    ALLOCATIONS.fetch_add(u64::from(allocated > 0), Relaxed);
}

/// Wraps an allocator. It counts only in a pass of its own, never while a call is timed.
#[derive(Debug)]
pub struct Counting<A>(pub A);

impl<A> Counting<A> {
    #[inline]
    fn note(block: *mut u8, freed: usize, allocated: usize) -> *mut u8 {
        if IS_COUNTING.load(Relaxed) && !block.is_null() {
            record(freed, allocated);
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

/// A user's allocator, whose type a macro cannot name.
pub type AnyAllocator = &'static (dyn GlobalAlloc + Sync);

/// Stands in for the allocator that its function returns.
#[derive(Debug)]
pub struct Indirect(fn() -> AnyAllocator);

impl Indirect {
    /// # Safety
    ///
    /// `find` returns the same allocator every time.
    pub const unsafe fn new(find: fn() -> AnyAllocator) -> Self {
        Self(find)
    }
}

// SAFETY: every call goes to one allocator unchanged.
unsafe impl GlobalAlloc for Indirect {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller keeps the same contract.
        unsafe { self.0().alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { self.0().alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe { self.0().realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { self.0().dealloc(block, layout) }
    }
}

/// Gives an allocator a lasting home without calling the global one, which it is about to become.
pub fn settle<A: GlobalAlloc + Sync + 'static>(allocator: A) -> AnyAllocator {
    // The byte keeps the layout from being empty.
    let layout = Layout::new::<(A, u8)>();
    // SAFETY: the layout has a size, and is large and aligned enough for an `A`. The block is
    // checked before it is written to, and is never freed.
    unsafe {
        let home = System.alloc(layout).cast::<A>();
        if home.is_null() {
            std::alloc::handle_alloc_error(layout);
        }
        home.write(allocator);
        &*home
    }
}

/// Has glibc keep the memory that it is given back, as it comes to do in any long-lived program.
/// Otherwise dropping a block's outputs would make the next block fault all its pages in again.
pub(super) fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set thresholds, to the values at which glibc's own tuning ends.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}
