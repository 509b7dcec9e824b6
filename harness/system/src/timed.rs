//! Making a process fit to be timed: a core of our choice, its code mapped in, and no thread of ours.

use std::ffi::{c_int, c_void};
use std::mem;

/// The core that this thread is on.
pub fn core() -> Option<usize> {
    // SAFETY: it takes no arguments, and only asks.
    usize::try_from(unsafe { libc::sched_getcpu() }).ok()
}

/// Moves this thread to a core. It is not tied there, since the threads that it starts would be too.
pub fn move_to_core(wanted: usize) {
    const BYTES: usize = size_of::<libc::cpu_set_t>();
    if core() == Some(wanted) || wanted >= 8 * BYTES {
        return;
    }
    // SAFETY: a set of cores is plain bits, both are live and of that size, and `wanted` fits in one.
    unsafe {
        let (mut allowed, mut one) = (mem::zeroed(), mem::zeroed());
        libc::CPU_SET(wanted, &mut one);
        if libc::sched_getaffinity(0, BYTES, &mut allowed) == 0 {
            libc::sched_setaffinity(0, BYTES, &one);
            libc::sched_setaffinity(0, BYTES, &allowed);
        }
    }
}

/// Maps in the code and the constants of the executable and its libraries, so that no call waits for
/// them. Before Linux 5.14 it does nothing.
pub fn map_in_code() {
    unsafe extern "C" fn each(object: *mut libc::dl_phdr_info, _: usize, _: *mut c_void) -> c_int {
        // SAFETY: the loader describes a live object, which has this many headers.
        let (base, headers) = unsafe {
            let object = &*object;
            let headers = std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
            (object.dlpi_addr as usize, headers)
        };
        for header in headers.iter().filter(|it| it.p_type == libc::PT_LOAD) {
            let start = base + header.p_vaddr as usize;
            let lead = start % rustix::param::page_size();
            let (address, bytes) = (start - lead, header.p_filesz as usize + lead);
            // SAFETY: this advice changes no contents, and the kernel checks the range.
            unsafe { libc::madvise(address as *mut c_void, bytes, libc::MADV_POPULATE_READ) };
        }
        0
    }
    // SAFETY: `each` keeps the callback's contract, and ignores the pointer.
    unsafe { libc::dl_iterate_phdr(Some(each), std::ptr::null_mut()) };
}

/// Has the system kill this process when the thread that started it ends, and says whether it will.
pub fn end_with_parent() -> bool {
    use rustix::process::{Signal, set_parent_process_death_signal};
    set_parent_process_death_signal(Some(Signal::KILL)).is_ok()
}
