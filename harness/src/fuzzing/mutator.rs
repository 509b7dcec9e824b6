//! libFuzzer's custom mutator, which edits most inputs as the choices that made them.

use std::arch::global_asm;
use std::slice;

use super::PROBLEMS;

/// One input in so many gets libFuzzer's own edits, which know its dictionaries, and may add so many bytes.
const LEFT_TO_LIBFUZZER: u32 = 16;

const MOST_ADDED: usize = 64;

#[cfg(target_arch = "x86_64")]
macro_rules! jump {
    () => {
        "jmp "
    };
}
#[cfg(target_arch = "aarch64")]
macro_rules! jump {
    () => {
        "b "
    };
}

// Rust has no weak symbols of its own. With them a target may have another mutator, or another fuzzer.
global_asm!(
    ".pushsection .text.bakeoff_mutator, \"ax\"",
    ".balign 4",
    ".weak LLVMFuzzerCustomMutator, LLVMFuzzerMutate",
    "LLVMFuzzerCustomMutator:",
    concat!(jump!(), "{mutate}"),
    ".globl bakeoff_mutate_bytes",
    ".hidden bakeoff_mutate_bytes",
    "bakeoff_mutate_bytes:",
    concat!(jump!(), "LLVMFuzzerMutate"),
    ".popsection",
    mutate = sym mutate,
);

unsafe extern "C" {
    fn bakeoff_mutate_bytes(data: *mut u8, size: usize, most: usize) -> usize;
}

/// libFuzzer's weak reference alone would not have the linker take the mutator from our library.
pub(super) fn link() {
    std::hint::black_box(bakeoff_mutate_bytes as unsafe extern "C" fn(_, _, _) -> _);
}

/// # Safety
///
/// `data` has to have `size` bytes, and room for `most`.
unsafe extern "C" fn mutate(data: *mut u8, size: usize, most: usize, seed: u32) -> usize {
    PROBLEMS.with_borrow_mut(|all| {
        let place = (seed >> 8) as usize % all.len().max(1);
        let mut problem = all.get_mut(place).map(|it| &mut it.1);
        let give = |mutant: &[u8]| {
            // SAFETY: it has at most `most` bytes, of its own.
            unsafe { data.copy_from_nonoverlapping(mutant.as_ptr(), mutant.len()) };
            mutant.len()
        };
        if let Some(problem) = problem
            .as_mut()
            .filter(|_| !seed.is_multiple_of(LEFT_TO_LIBFUZZER))
        {
            // SAFETY: as the caller promises.
            let bytes = unsafe { slice::from_raw_parts(data, size) };
            for attempt in 0..4 {
                if let Some(mutant) = problem.mutant(bytes, most, u64::from(seed) << 2 | attempt) {
                    return give(mutant);
                }
            }
        }
        // SAFETY: only libFuzzer calls a mutator, and so it is linked. It gives the new size of `data`.
        let bytes = unsafe {
            slice::from_raw_parts(
                data,
                bakeoff_mutate_bytes(data, size, most.min(size + MOST_ADDED)),
            )
        };
        problem.map_or(bytes.len(), |it| give(it.completed(bytes, most)))
    })
}
