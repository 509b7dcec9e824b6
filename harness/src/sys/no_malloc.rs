//! Without glibc's loader, what is asked of C's allocator cannot be seen.

pub(crate) fn malloc_bytes(work: impl FnOnce()) -> u64 {
    work();
    0
}

pub(crate) fn disown(_: *mut u8) {}
