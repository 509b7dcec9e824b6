//! Blocks that touch a guard page. The pages are mapped once and used again, so that a block costs
//! no system call.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};

/// For each row of slots: the pages of one, and how many there are, which is at most 64.
const ROWS: [(usize, usize); 6] = [(1, 64), (1, 64), (4, 32), (16, 32), (64, 16), (512, 4)];

static PAGES: OnceLock<Pages> = OnceLock::new();

struct Pages {
    page: usize,
    /// The addresses of all the rows.
    start: usize,
    end: usize,
    rows: [Row; ROWS.len()],
}

/// Slots of one size, with a guard page before the first and after each.
struct Row {
    start: usize,
    slot_bytes: usize,
    slots: usize,
    /// A bit for each slot.
    taken: AtomicU64,
    guarded: AtomicU64,
    /// For each block, one of the inner allocator's, so that a user's own still sees every allocation.
    stand_ins: [AtomicPtr<u8>; 64],
}

/// Without this, or if the system refuses, no block has a guard page.
pub(in crate::run) fn reserve_pages() {
    let page = sys::page_size();
    let bytes_of = |(pages, slots): (usize, usize)| ((pages + 1) * slots + 1) * page;
    let Some(start) = sys::map_pages(ROWS.into_iter().map(bytes_of).sum()) else {
        return;
    };
    let mut end = start;
    let rows = ROWS.map(|(pages, slots)| {
        end += bytes_of((pages, slots));
        Row {
            start: end - bytes_of((pages, slots)),
            slot_bytes: pages * page,
            slots,
            taken: AtomicU64::new(0),
            guarded: AtomicU64::new(0),
            stand_ins: std::array::from_fn(|_| AtomicPtr::default()),
        }
    });
    PAGES.get_or_init(|| Pages {
        page,
        start,
        end,
        rows,
    });
}

pub(super) fn holds(block: *mut u8) -> bool {
    PAGES
        .get()
        .is_some_and(|it| it.start <= block.addr() && block.addr() < it.end)
}

/// A block that ends at a guard page, or else starts at one, if a slot of its size is free.
///
/// # Safety
///
/// As for [`GlobalAlloc::alloc`].
pub(super) unsafe fn alloc(
    inner: &dyn GlobalAlloc,
    layout: Layout,
    ends_there: bool,
) -> Option<*mut u8> {
    let Pages { page, rows, .. } = PAGES.get().filter(|it| layout.align() <= it.page)?;
    let fitting = rows.iter().position(|it| it.slot_bytes >= layout.size())?;
    let (row, slot) = (rows[fitting..].iter().take(2)).find_map(|row| Some((row, row.take()?)))?;
    let start = row.start + page + slot * (row.slot_bytes + page);
    // SAFETY: our caller keeps the same contract.
    let stand_in = unsafe { inner.alloc(layout) };
    if stand_in.is_null() {
        row.taken.fetch_and(!(1 << slot), Release);
        return None;
    }
    row.stand_ins[slot].store(stand_in, Relaxed);
    if row.guarded.fetch_or(1 << slot, Relaxed) & 1 << slot == 0 {
        for guard in [start - page, start + row.slot_bytes] {
            // SAFETY: it is a page of our own mapping, and no slot's.
            unsafe { sys::forbid_page(guard) };
        }
    }
    let address = match ends_there {
        true => (start + row.slot_bytes - layout.size()) & !(layout.align() - 1),
        false => start,
    };
    Some(std::ptr::with_exposed_provenance_mut(address))
}

/// # Safety
///
/// As for [`GlobalAlloc::dealloc`], of a block that this module [`holds`].
pub(super) unsafe fn dealloc(inner: &dyn GlobalAlloc, block: *mut u8, layout: Layout) {
    if let Some(Pages { page, rows, .. }) = PAGES.get()
        && let Some(row) = rows.iter().rfind(|it| it.start <= block.addr())
    {
        let slot = (block.addr() - row.start) / (row.slot_bytes + page);
        // SAFETY: `alloc` had it from the inner allocator, with this layout.
        unsafe { inner.dealloc(row.stand_ins[slot].load(Relaxed), layout) };
        row.taken.fetch_and(!(1 << slot), Release);
    }
}

impl Row {
    fn take(&self) -> Option<usize> {
        let first_free = |taken: u64| taken.trailing_ones() as usize;
        let with_it =
            |taken| (first_free(taken) < self.slots).then(|| taken | 1 << first_free(taken));
        self.taken
            .fetch_update(Acquire, Relaxed, with_it)
            .ok()
            .map(first_free)
    }
}
