//! The system's allocator, asking for huge pages under large blocks.
//!
//! Many distributions give them only on request. Without them, the first write to each 4 KiB of a
//! long list costs as much as parsing it does.

use std::alloc::{GlobalAlloc, Layout, System};

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

struct HugePages;

// SAFETY: every request goes to `System` unchanged, and its answer comes back unchanged.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        advise(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        advise(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`.
        advise(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Asks for huge pages under a large block. A refusal changes only the speed.
fn advise(block: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !block.is_null() {
        // All of its pages: advice on some would split the mapping, and growing it would copy.
        let before = block.addr() % PAGE;
        let start = block.wrapping_sub(before).cast();
        // SAFETY: this advice changes the contents of no page.
        unsafe { libc::madvise(start, before + size, libc::MADV_HUGEPAGE) };
    }
    block
}
