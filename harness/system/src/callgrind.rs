//! Asking callgrind, from the program that it runs, to watch or not. The requests are those of
//! valgrind's `callgrind.h`, whose crates all need a C compiler.

/// Whether callgrind can be asked on this processor. If not, it has to watch throughout.
pub const CAN_ASK_CALLGRIND: bool = cfg!(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
));

const START_INSTRUMENTATION: usize = 0x4354_0004;
const STOP_INSTRUMENTATION: usize = 0x4354_0005;

/// Code that is not instrumented runs many times as fast. After each change, valgrind translates all
/// code anew. Outside valgrind this does nothing.
pub fn set_instrumented(is_on: bool) {
    let code = match is_on {
        true => START_INSTRUMENTATION,
        false => STOP_INSTRUMENTATION,
    };
    request(&[code, 0, 0, 0, 0, 0]);
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn request(words: &[usize; 6]) {
    // SAFETY: The rotations add up to two whole turns, and the exchange changes nothing. Valgrind
    // knows the sequence, reads the words, and writes its answer to rdx.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") words, inout("rdx") 0_usize => _, options(nostack),
        );
    }
}

#[cfg(all(target_os = "linux", target_arch = "aarch64"))]
fn request(words: &[usize; 6]) {
    // SAFETY: The rotations add up to two whole turns, and the `orr` changes nothing. Valgrind knows
    // the sequence, reads the words, and writes its answer to x3.
    unsafe {
        std::arch::asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10",
            in("x4") words, inout("x3") 0_usize => _, options(nostack),
        );
    }
}

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
fn request(_: &[usize; 6]) {}
