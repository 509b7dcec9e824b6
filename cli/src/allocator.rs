//! The system's allocator, but large blocks get huge pages, and running out of memory is an error
//! like any other.
//!
//! Rust aborts when an allocation fails, and its hook for that is not stable. Ending the command
//! here covers every reader and contender, which `try_reserve` at each large block would not.

use std::alloc::{GlobalAlloc, Layout, System};
use std::process;

use crate::{ERROR_CODE, tell};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

struct Allocator;

// SAFETY: every request goes to `System` unchanged, and its block comes back unchanged.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`.
        checked(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

fn checked(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        out_of_memory(size);
    }
    #[cfg(target_os = "linux")]
    crate::huge_pages::advise(block, size);
    block
}

/// Nothing here allocates: stderr has no buffer, and numbers are formatted on the stack.
#[cold]
fn out_of_memory(size: usize) -> ! {
    let (count, unit) = match size {
        ..0x10_0000 => (size.div_ceil(1 << 10), "KiB"),
        _ => (size.div_ceil(1 << 20), "MiB"),
    };
    tell(format_args!(
        "error: out of memory: the system refused a block of {count} {unit}; \
         free some memory, or raise the limit (ulimit -v, ulimit -d)"
    ));
    process::exit(ERROR_CODE.into())
}
