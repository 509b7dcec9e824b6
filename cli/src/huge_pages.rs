//! Asking for huge pages under large blocks. Many distributions give them only on request.
//!
//! Without them, a robot in the largest room is on another page with every step up or down, and
//! takes over a quarter longer: 2.30 s against 1.79. The largest queues gain less than the spread
//! between runs. Those are medians of user plus system time over 9 interleaved runs, on two shared
//! cores of an Intel Xeon (Emerald Rapids), with and without `prctl(PR_SET_THP_DISABLE)`.

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Asks for huge pages under a large block. A refusal changes only the speed.
pub fn advise(block: *mut u8, size: usize) {
    if size >= HUGE_PAGE {
        // All of its pages: advice on some would split the mapping, and growing it would copy.
        let before = block.addr() % PAGE;
        let start = block.wrapping_sub(before).cast();
        // SAFETY: this advice changes the contents of no page.
        unsafe { libc::madvise(start, before + size, libc::MADV_HUGEPAGE) };
    }
}
