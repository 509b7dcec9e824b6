//! The strict allocator: blocks at every alignment that their layouts allow, junk in fresh and
//! freed memory, and guard pages.
//!
//! A process is strict from its first allocation to its last, or not at all. So a block needs no mark,
//! and a process that times calls pays nothing.

mod guarded;

pub(super) use guarded::reserve_pages;

use std::alloc::{GlobalAlloc, Layout};
use std::hint::black_box;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use protocol::{Guard, LINE, Placement};

/// Only so much of a block is filled, since the rest may never be touched. A larger one also grows
/// where it is, if it can.
const FILLED_BYTES: usize = 64 << 10;

/// What follows a block is junk too, for so many bytes.
const TAIL: usize = 8;

/// The placement's offset, step, fresh byte and freed byte.
static BYTES: AtomicU32 = AtomicU32::new(0);
static GUARD: AtomicU8 = AtomicU8::new(Guard::None as u8);

/// How many blocks of each alignment have been placed. With one count for all, the bookkeeping of a
/// draw would move the input whenever it is shrunk.
static PLACED: [AtomicU8; LINE.ilog2() as usize] =
    [const { AtomicU8::new(0) }; LINE.ilog2() as usize];

/// Places all blocks from now on in this way.
pub(super) fn place(it: Placement) {
    BYTES.store(
        u32::from_le_bytes([it.offset, it.step, it.fresh, it.freed]),
        Relaxed,
    );
    GUARD.store(it.guard as u8, Relaxed);
    count_from(0);
}

/// Gives the blocks of a call the same places, whatever came before it.
pub(super) fn begin_call() {
    count_from(7);
}

fn count_from(count: u8) {
    if BYTES.load(Relaxed).to_le_bytes()[1] != 0 {
        PLACED.iter().for_each(|it| it.store(count, Relaxed));
    }
}

/// How far a block may be moved. The nodes of a list or a tree stay as they are, and as small.
fn reach(layout: Layout) -> usize {
    match (layout.align(), layout.size()) {
        (LINE.., _) | (8.., ..LINE) => 0,
        (_, ..32) => 16,
        _ => LINE,
    }
}

/// The layout of the inner allocator's block that has room for this one at any place.
fn padded(layout: Layout) -> Option<Layout> {
    match reach(layout) {
        0 => Some(layout),
        reach => Layout::from_size_align(layout.size() + reach + TAIL, layout.align()).ok(),
    }
}

/// # Safety
///
/// `bytes` from `block` on have to be the caller's to write.
unsafe fn fill(block: *mut u8, byte: u8, bytes: usize) {
    // SAFETY: our caller says so.
    unsafe { ptr::write_bytes(block, byte, bytes.min(FILLED_BYTES)) };
    // Or the compiler drops a write to memory that is about to be freed.
    black_box(block);
}

/// # Safety
///
/// As for [`GlobalAlloc::alloc`].
pub(super) unsafe fn alloc(inner: &dyn GlobalAlloc, layout: Layout, is_zeroed: bool) -> *mut u8 {
    let [offset, step, fresh, _] = BYTES.load(Relaxed).to_le_bytes();
    let (guard, reach) = (GUARD.load(Relaxed), reach(layout));
    // SAFETY: a guarded block is ours for the whole of its size. Any other lies within the inner
    // allocator's, at a multiple of its alignment, with at least one byte before it.
    unsafe {
        if guard != Guard::None as u8
            && let Some(block) = guarded::alloc(inner, layout, guard == Guard::After as u8)
        {
            match is_zeroed {
                true => ptr::write_bytes(block, 0, layout.size()),
                false => fill(block, fresh, layout.size()),
            }
            return block;
        }
        let (base, room) = match padded(layout) {
            Some(padded) if is_zeroed => (inner.alloc_zeroed(padded), 0),
            Some(padded) => (inner.alloc(padded), padded.size()),
            None => return ptr::null_mut(),
        };
        if base.is_null() {
            return base;
        }
        fill(base, fresh, room);
        if reach == 0 {
            return base;
        }
        let placed = match step {
            0 => 0,
            _ => PLACED[layout.align().ilog2() as usize].fetch_add(step, Relaxed),
        };
        let wanted = usize::from(offset.wrapping_add(placed)) * layout.align();
        let shift = (wanted.wrapping_sub(base.addr() + 1) & (reach - 1)) + 1;
        base.add(shift - 1).write(shift as u8);
        base.add(shift)
    }
}

/// # Safety
///
/// As for [`GlobalAlloc::dealloc`], of a block from this module.
pub(super) unsafe fn dealloc(inner: &dyn GlobalAlloc, block: *mut u8, layout: Layout) {
    let [.., freed] = BYTES.load(Relaxed).to_le_bytes();
    // SAFETY: the block is still ours, and `alloc` has padded its layout and noted its shift.
    unsafe {
        if freed != 0 {
            fill(block, freed, layout.size());
        }
        if guarded::holds(block) {
            guarded::dealloc(inner, block, layout);
        } else {
            inner.dealloc(
                block.sub(shift_of(block, layout)),
                padded(layout).unwrap_unchecked(),
            );
        }
    }
}

/// # Safety
///
/// The block has to be one from [`alloc`] that has no guard page.
unsafe fn shift_of(block: *mut u8, layout: Layout) -> usize {
    match reach(layout) {
        0 => 0,
        // SAFETY: `alloc` has written it.
        _ => unsafe { block.sub(1).read() }.into(),
    }
}

/// # Safety
///
/// As for [`GlobalAlloc::realloc`], of a block from this module.
pub(super) unsafe fn realloc(
    inner: &dyn GlobalAlloc,
    block: *mut u8,
    old: Layout,
    size: usize,
) -> *mut u8 {
    // SAFETY: our caller vouches for the new size. Large blocks of one alignment have one reach, so
    // the shift holds for the new one. Otherwise both blocks have room for what is copied.
    unsafe {
        let new = Layout::from_size_align_unchecked(size, old.align());
        if size.min(old.size()) > FILLED_BYTES
            && !guarded::holds(block)
            && let (Some(from), Some(to)) = (padded(old), padded(new))
        {
            let shift = shift_of(block, old);
            let base = inner.realloc(block.sub(shift), from, to.size());
            if base.is_null() {
                return base;
            }
            let [_, _, fresh, _] = BYTES.load(Relaxed).to_le_bytes();
            let kept = size.min(old.size());
            fill(base.add(shift + kept), fresh, size - kept);
            return base.add(shift);
        }
        let moved = alloc(inner, new, false);
        if !moved.is_null() {
            ptr::copy_nonoverlapping(block, moved, size.min(old.size()));
            dealloc(inner, block, old);
        }
        moved
    }
}
