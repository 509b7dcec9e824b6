//! Without a sanitizer, libFuzzer's crash handler runs on the stack that has just overflowed. The
//! process then dies on the spot, and the input that did it is lost.

use std::{mem, ptr};

const HANDLER_STACK: usize = 256 << 10;

/// Gives this thread's handlers of memory faults a stack of their own, unless they have one.
pub(super) fn let_the_fuzzer_see_it() {
    // SAFETY: both structs are plain data, every pointer is to a live value or null where that is
    // allowed, and the new stack is leaked, so it outlives any handler. The handlers stay the same.
    unsafe {
        let mut stack: libc::stack_t = mem::zeroed();
        if libc::sigaltstack(ptr::null(), &mut stack) != 0 || stack.ss_flags & libc::SS_DISABLE == 0
        {
            return;
        }
        stack.ss_sp = vec![0u8; HANDLER_STACK].leak().as_mut_ptr().cast();
        (stack.ss_size, stack.ss_flags) = (HANDLER_STACK, 0);
        libc::sigaltstack(&stack, ptr::null_mut());
        for signal in [libc::SIGSEGV, libc::SIGBUS] {
            let mut action: libc::sigaction = mem::zeroed();
            if libc::sigaction(signal, ptr::null(), &mut action) == 0 {
                action.sa_flags |= libc::SA_ONSTACK;
                libc::sigaction(signal, &action, ptr::null_mut());
            }
        }
    }
}
