//! Seeing what is asked of C's allocator, which Rust's global allocator never hears of.
//!
//! Code reaches `malloc` through a table of addresses that the loader fills in. For as long as one
//! call is watched, each such address is that of a function here. No timed call pays for it.

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::{mem, ptr, slice};

use rustix::mm::{MprotectFlags, mprotect};

const NAMES: [&CStr; 5] = [
    c"malloc",
    c"calloc",
    c"realloc",
    c"aligned_alloc",
    c"posix_memalign",
];

/// Their addresses. It starts as zeros, and so lies in no part of a file that is searched.
static REAL: [AtomicUsize; 5] = [const { AtomicUsize::new(0) }; 5];
static ASKED: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// The block that this thread was given last, and its size.
    static LAST: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Runs `work`, and gives the bytes that it asked of C's allocator other than through Rust's.
pub fn malloc_bytes(work: impl FnOnce()) -> u64 {
    /// Puts the addresses back, even after a panic.
    struct Undo([[usize; 5]; 2]);
    impl Drop for Undo {
        fn drop(&mut self) {
            replace(self.0);
        }
    }

    // SAFETY: each name is a C string.
    let real = NAMES.map(|name| unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }.addr());
    REAL.iter()
        .zip(real)
        .for_each(|(it, real)| it.store(real, Relaxed));
    let ours = [
        malloc as *const (),
        calloc as _,
        realloc as _,
        aligned_alloc as _,
        posix_memalign as _,
    ]
    .map(|it| it.addr());
    if real.contains(&0) {
        work();
        return 0;
    }
    replace([real, ours]);
    let _undo = Undo([ours, real]);
    ASKED.store(0, Relaxed);
    work();
    ASKED.load(Relaxed)
}

/// Says that Rust's allocator has just given out `block`, which it may have had from C's.
pub fn disown(block: *mut u8) {
    let (last, bytes) = LAST.take();
    if block.addr().wrapping_sub(last) < bytes {
        ASKED.fetch_sub(bytes as u64, Relaxed);
    }
}

fn note(block: *mut c_void, bytes: usize) -> *mut c_void {
    LAST.set((block.addr(), bytes));
    ASKED.fetch_add(bytes as u64, Relaxed);
    block
}

/// Defines a function that calls the real one with this index, and notes its block and its size.
macro_rules! watching {
    ($($index:literal $name:ident($($argument:ident: $Type:ty),*) => $bytes:expr;)*) => {$(
        unsafe extern "C" fn $name($($argument: $Type),*) -> *mut c_void {
            type Real = unsafe extern "C" fn($($Type),*) -> *mut c_void;
            // SAFETY: it is the address of the function of this name, whose contract our caller keeps.
            note(unsafe { mem::transmute::<usize, Real>(REAL[$index].load(Relaxed))($($argument),*) }, $bytes)
        }
    )*};
}

watching! {
    0 malloc(bytes: usize) => bytes;
    1 calloc(count: usize, bytes: usize) => count.wrapping_mul(bytes);
    2 realloc(block: *mut c_void, bytes: usize) => bytes;
    3 aligned_alloc(alignment: usize, bytes: usize) => bytes;
}

unsafe extern "C" fn posix_memalign(
    block: *mut *mut c_void,
    alignment: usize,
    bytes: usize,
) -> c_int {
    type Real = unsafe extern "C" fn(*mut *mut c_void, usize, usize) -> c_int;
    // SAFETY: as above. After a success, `block` has been written.
    unsafe {
        let error = mem::transmute::<usize, Real>(REAL[4].load(Relaxed))(block, alignment, bytes);
        if error == 0 {
            note(*block, bytes);
        }
        error
    }
}

/// In the data of every loaded object, replaces each of the first addresses by the second's.
/// The C library and the loader are left alone: what they allocate, as for a thread, is their own.
fn replace(mut addresses: [[usize; 5]; 2]) {
    unsafe extern "C" fn in_object(
        object: *mut libc::dl_phdr_info,
        _: usize,
        addresses: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes a live description with that many headers, and our own pointer.
        let (object, [old, new], name, headers) = unsafe {
            let object = &*object;
            let headers = slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
            (
                object,
                *addresses.cast::<[[usize; 5]; 2]>(),
                CStr::from_ptr(object.dlpi_name),
                headers,
            )
        };
        let name = name
            .to_bytes()
            .rsplit(|&byte| byte == b'/')
            .next()
            .unwrap_or_default();
        if [&b"libc.so"[..], b"ld-", b"libpthread"]
            .iter()
            .any(|it| name.starts_with(it))
        {
            return 0;
        }
        let page = rustix::param::page_size();
        let span = |start, length| {
            object.dlpi_addr as usize + start as usize
                ..object.dlpi_addr as usize + start as usize + length as usize
        };
        // The loader makes the whole pages of this part read-only once it has filled them in.
        let locked = headers
            .iter()
            .find(|it| it.p_type == libc::PT_GNU_RELRO)
            .map_or(0..0, |it| span(it.p_vaddr, it.p_memsz));
        let locked = locked.start / page * page..locked.end / page * page;
        for data in headers
            .iter()
            .filter(|it| it.p_type == libc::PT_LOAD && it.p_flags & libc::PF_W != 0)
        {
            let data = span(data.p_vaddr, data.p_filesz);
            let words = (data.start.next_multiple_of(size_of::<usize>())
                ..data.end - size_of::<usize>() + 1)
                .step_by(size_of::<usize>());
            for address in words {
                // SAFETY: it is an aligned word of a mapped segment, which is written only while it may
                // be. Its old and its new value are the addresses of functions that do the same.
                unsafe {
                    let word = AtomicUsize::from_ptr(ptr::with_exposed_provenance_mut(address));
                    let Some(index) = old.iter().position(|&it| it == word.load(Relaxed)) else {
                        continue;
                    };
                    let protect = |flags| match locked.contains(&address) {
                        true => mprotect(
                            ptr::with_exposed_provenance_mut(address / page * page),
                            page,
                            flags,
                        ),
                        false => Ok(()),
                    };
                    if protect(MprotectFlags::READ | MprotectFlags::WRITE).is_ok() {
                        word.store(new[index], Relaxed);
                        let _ = protect(MprotectFlags::READ);
                    }
                }
            }
        }
        0
    }
    // SAFETY: the function above takes the pointer for what it is.
    unsafe { libc::dl_iterate_phdr(Some(in_object), (&raw mut addresses).cast()) };
}
