//! Without glibc's loader, what is asked of C's allocator cannot be seen.

pub fn malloc_bytes(work: impl FnOnce()) -> u64 {
    work();
    0
}

pub fn disown(_: *mut u8) {}
