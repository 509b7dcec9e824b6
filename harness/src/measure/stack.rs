//! How deep a call's stack goes: paint a stack, run the call on it, and see what paint is left.

use std::hint::black_box;
use std::io;

use corosensei::on_stack;
use corosensei::stack::{DefaultStack, Stack};

const PAINT: u8 = 0xa5;

/// Paint is searched this many bytes at a time, which is fast even in a debug build.
const STRIDE: usize = 4_096;

pub(super) struct PaintedStack {
    stack: DefaultStack,
    bytes: usize,
    /// The depth of a call that does nothing.
    floor: usize,
}

impl PaintedStack {
    /// A stack with room for `bytes`, or nothing where a new stack cannot be written all over.
    pub fn new(bytes: usize) -> io::Result<Self> {
        if !cfg!(unix) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        // A multiple of any page size, so that all of it is mapped.
        let bytes = bytes.next_multiple_of(64 << 10);
        let mut painted = Self {
            stack: DefaultStack::new(bytes)?,
            bytes,
            floor: 0,
        };
        painted.memory().fill(PAINT);
        painted.run(&mut || {});
        painted.floor = painted.depth();
        painted.memory().fill(PAINT);
        Ok(painted)
    }

    #[inline(never)]
    pub fn run(&mut self, work: &mut dyn FnMut()) {
        on_stack(&mut self.stack, || black_box(work)());
    }

    /// The deepest that any work has gone.
    pub fn depth(&mut self) -> usize {
        let memory = self.memory();
        let chunks = memory.as_chunks::<STRIDE>().0.iter();
        let whole = STRIDE * chunks.take_while(|&c| *c == [PAINT; STRIDE]).count();
        let rest = memory[whole..].iter().take_while(|&&byte| byte == PAINT);
        let untouched = whole + rest.count();
        // In whole words, because an address that was pushed may begin with the paint's byte.
        let depth = (self.bytes - untouched).next_multiple_of(size_of::<usize>());
        depth.saturating_sub(self.floor)
    }

    fn memory(&mut self) -> &mut [u8] {
        let lowest = std::ptr::with_exposed_provenance_mut(self.stack.base().get() - self.bytes);
        // SAFETY: the stack maps this many writable bytes below its base, for as long as it lives.
        // Nothing runs on it while `self` is borrowed here.
        unsafe { std::slice::from_raw_parts_mut(lowest, self.bytes) }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn depth_of(work: &mut dyn FnMut()) -> usize {
        let mut stack = PaintedStack::new(1 << 20).unwrap();
        stack.run(work);
        stack.depth()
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
