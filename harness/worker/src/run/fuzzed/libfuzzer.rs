//! What libFuzzer has seen some code compare.
//!
//! It keeps the latest comparisons in two small tables, for four bytes and for eight. The build script
//! sends the narrower ones to the first. Ours keep overwriting both, so its own edits seldom meet a
//! contender's. It has no interface to those tables, but they have been at the start of its `TracePC`
//! since 2017. They are only read, and only if they hold what has just been passed to its hooks.

use std::arch::global_asm;
use std::array;
use std::mem::MaybeUninit;

use crate::edits::Comparison;

const SLOTS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
struct Tables([[u32; 2]; SLOTS], [[u64; 2]; SLOTS]);

// Rust has no weak symbols of its own, and under another fuzzer these are missing.
global_asm!(
    ".pushsection .data.bakeoff_libfuzzer, \"aw\"",
    ".balign 8",
    ".weak _ZN6fuzzer3TPCE, __sanitizer_cov_trace_cmp4, __sanitizer_cov_trace_cmp8",
    ".globl BAKEOFF_LIBFUZZER",
    ".hidden BAKEOFF_LIBFUZZER",
    "BAKEOFF_LIBFUZZER: .quad _ZN6fuzzer3TPCE, __sanitizer_cov_trace_cmp4, __sanitizer_cov_trace_cmp8",
    ".popsection",
);

#[repr(C)]
struct Symbols(
    *const Tables,
    Option<extern "C" fn(u32, u32)>,
    Option<extern "C" fn(u64, u64)>,
);

unsafe extern "C" {
    static BAKEOFF_LIBFUZZER: Symbols;
}

/// Its name keeps it from being instrumented itself.
#[unsafe(export_name = "__sanitizer_bakeoff_fill_tables")]
#[inline(never)]
fn fill(Symbols(tables, narrow, wide): &Symbols) -> Option<Tables> {
    let (narrow, wide) = (narrow.as_ref()?, wide.as_ref()?);
    for slot in 0..SLOTS as u32 {
        narrow(slot, 0);
        wide(slot.into(), 0);
    }
    // SAFETY: a `TracePC` is far larger, and is all plain numbers.
    (!tables.is_null()).then(|| unsafe { tables.read_volatile() })
}

/// Reading them from instrumented code would overwrite the first slot, which has every comparison of masked values.
#[unsafe(export_name = "__sanitizer_bakeoff_read_tables")]
#[inline(never)]
fn read_after(symbols: &Symbols, code: &mut dyn FnMut()) -> Tables {
    code();
    // SAFETY: `fill` has found them there.
    unsafe { *symbols.0 }
}

pub(super) fn comparisons_in<T>(code: impl Fn() -> T) -> Vec<Comparison> {
    // SAFETY: the linker has filled it in, and nothing changes it.
    let symbols = unsafe { &BAKEOFF_LIBFUZZER };
    let filled = Tables(
        array::from_fn(|it| [it as u32, 0]),
        array::from_fn(|it| [it as u64, 0]),
    );
    if fill(symbols) != Some(filled) {
        return Vec::new();
    }
    // Comparing those has overwritten some.
    let mut output = MaybeUninit::uninit();
    fill(symbols);
    let Tables(narrow, wide) = read_after(symbols, &mut || _ = output.write(code()));
    // SAFETY: it has just been written.
    drop(unsafe { output.assume_init() });
    let narrow = narrow.into_iter().map(|it| (4, it.map(u64::from)));
    let all = (0..).zip(narrow).chain((0..).zip(wide.map(|it| (8, it))));
    let new = all.filter(|&(slot, (_, sides))| sides != [slot, 0] && sides[0] != sides[1]);
    Vec::from_iter(new.map(|(_, (bytes, sides))| Comparison::Integers {
        bytes,
        sides,
        has_constant: false,
    }))
}
