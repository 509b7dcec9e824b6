//! How deep a call's stack goes: paint a stack, run the call on it, and see what paint is left.

use std::hint::black_box;

use corosensei::stack::{DefaultStack, Stack};

use crate::problem::Observer;

const PAINT: u8 = 0xa5;

/// Paint is searched this many bytes at a time, which is fast even in a debug build.
const STRIDE: usize = 4_096;

/// Gives `work` a way to run code on a stack of `bytes`, and says how deep that code went. Where
/// no stack can be painted, the code runs on the present one.
pub(super) fn depth(bytes: usize, work: impl FnOnce(Observer)) -> Option<u64> {
    // A multiple of any page size, so that all of it is mapped.
    let bytes = bytes.next_multiple_of(64 << 10);
    let Some(mut stack) = DefaultStack::new(bytes)
        .ok()
        .filter(|_| sys::CAN_PAINT_STACKS)
    else {
        work(&mut |code| code());
        return None;
    };
    let floor = painted(&mut stack, bytes, |on_stack| on_stack(&mut || {}));
    let depth = sys::with_overflow_named(stack.limit().get(), || painted(&mut stack, bytes, work));
    Some(depth.saturating_sub(floor) as u64)
}

fn painted(stack: &mut DefaultStack, bytes: usize, work: impl FnOnce(Observer)) -> usize {
    memory(stack, bytes).fill(PAINT);
    work(&mut |code| run(stack, code));
    let memory = memory(stack, bytes);
    let chunks = memory.as_chunks::<STRIDE>().0.iter();
    let whole = STRIDE * chunks.take_while(|&c| *c == [PAINT; STRIDE]).count();
    let rest = memory[whole..].iter().take_while(|&&byte| byte == PAINT);
    // In whole words, because an address that was pushed may begin with the paint's byte.
    (bytes - whole - rest.count()).next_multiple_of(size_of::<usize>())
}

#[inline(never)]
fn run(stack: &mut DefaultStack, code: &mut dyn FnMut()) {
    corosensei::on_stack(stack, || black_box(code)());
}

/// The stack, which was made with room for `bytes`.
fn memory(stack: &mut DefaultStack, bytes: usize) -> &mut [u8] {
    let lowest = std::ptr::with_exposed_provenance_mut(stack.base().get() - bytes);
    // SAFETY: the stack maps this many writable bytes below its base, for as long as it lives.
    // Nothing runs on it while it is borrowed here.
    unsafe { std::slice::from_raw_parts_mut(lowest, bytes) }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn depth_of(code: &mut dyn FnMut()) -> u64 {
        depth(1 << 20, |on_stack| on_stack(code)).unwrap()
    }

    #[test]
    fn a_buffer_on_the_stack_reads_as_its_size() {
        let depth = depth_of(&mut || {
            let mut buffer = [0_u8; 100_000];
            black_box(&mut buffer);
        });
        assert!((100_000..101_000).contains(&depth), "{depth}");
    }

    #[test]
    fn doing_nothing_takes_no_stack() {
        assert_eq!(depth_of(&mut || {}), 0);
    }
}
