//! `main!(allocator = ..)`. The user's value is made at the start of `main`, where it may allocate
//! and panic as no allocator may. What is allocated before then comes from a static buffer.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

type AnyAllocator = &'static (dyn GlobalAlloc + Sync);

const EARLY_BYTES: usize = 16 << 20;

static CHOSEN: OnceLock<AnyAllocator> = OnceLock::new();
static mut EARLY: [u8; EARLY_BYTES] = [0; EARLY_BYTES];
static EARLY_USED: AtomicUsize = AtomicUsize::new(0);

/// Has [`Chosen`] use `allocator` from now on.
///
/// # Panics
///
/// If the static buffer was used up first.
pub fn choose_allocator(allocator: AnyAllocator) {
    let is_in_time = CHOSEN.set(allocator).is_ok();
    assert!(
        is_in_time,
        "over 16 MiB were allocated before `allocator` had its value"
    );
}

/// Stands in for the allocator that is given to [`choose_allocator`].
#[derive(Debug)]
pub struct Chosen;

/// A program that never reaches that `main` goes on with the system's.
fn chosen() -> AnyAllocator {
    *CHOSEN.get_or_init(|| &System)
}

/// A block of the static buffer, while no allocator is chosen. It is all zeros, and never reused.
fn early(layout: Layout) -> Option<*mut u8> {
    CHOSEN.get().is_none().then_some(())?;
    let padded = layout.size() + layout.align();
    let take = |used: usize| used.checked_add(padded).filter(|&end| end <= EARLY_BYTES);
    let offset = EARLY_USED.fetch_update(Relaxed, Relaxed, take).ok()?;
    let start = (&raw mut EARLY).cast::<u8>().wrapping_add(offset);
    Some(start.map_addr(|address| address.next_multiple_of(layout.align())))
}

fn is_early(block: *mut u8) -> bool {
    block.addr().wrapping_sub((&raw const EARLY).addr()) < EARLY_BYTES
}

// SAFETY: early blocks are aligned, apart from each other and never freed. Every other block comes
// from one allocator, which never changes, and goes back to it under our caller's contract.
unsafe impl GlobalAlloc for Chosen {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        early(layout).unwrap_or_else(|| unsafe { chosen().alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        early(layout).unwrap_or_else(|| unsafe { chosen().alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: see above. Our caller vouches for the new size, and both blocks hold what is copied.
        unsafe {
            if !is_early(block) {
                return chosen().realloc(block, layout, size);
            }
            let new = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !new.is_null() {
                ptr::copy_nonoverlapping(block, new, size.min(layout.size()));
            }
            new
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !is_early(block) {
            // SAFETY: see above.
            unsafe { chosen().dealloc(block, layout) }
        }
    }
}
