//! libFuzzer's custom mutator, which edits most inputs as the choices that made them.

use std::arch::global_asm;
use std::slice;

use super::PROBLEMS;

/// One short input in so many gets libFuzzer's own edits, which know its dictionaries. A long one gets fewer.
const LEFT_TO_LIBFUZZER: u32 = 16;

/// Those may add so many bytes.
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
    let room = most.min(size + MOST_ADDED);
    PROBLEMS.with_borrow_mut(|all| {
        let place = (seed >> 8) as usize % all.len().max(1);
        // SAFETY: only libFuzzer calls a mutator, and so it is linked. It gives the new size.
        let its_own = |data| unsafe { bakeoff_mutate_bytes(data, size, room) };
        let Some((_, problem)) = all.get_mut(place) else {
            return its_own(data);
        };
        // SAFETY: as the caller promises.
        let bytes = unsafe { slice::from_raw_parts(data, size) };
        let is_left = seed.is_multiple_of(LEFT_TO_LIBFUZZER * (1 + size / MOST_ADDED) as u32);
        for attempt in 0..8 {
            let seed = u64::from(seed) << 3 | attempt;
            // Some shapes have no choices to edit.
            let mutant = if (is_left && attempt == 0) || attempt > 4 {
                let mut edited = bytes.to_vec();
                edited.resize(room, 0);
                let len = its_own(edited.as_mut_ptr());
                problem.completed(&edited[..len], most, seed)
            } else {
                problem.mutant(bytes, most, seed)
            };
            if let Some(mutant) = mutant {
                // SAFETY: it has at most `most` bytes, of its own.
                unsafe { data.copy_from_nonoverlapping(mutant.as_ptr(), mutant.len()) };
                return mutant.len();
            }
        }
        its_own(data)
    })
}
