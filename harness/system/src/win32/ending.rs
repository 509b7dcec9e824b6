//! How a process ends. What a Unix tells by a signal, Windows tells by the exit code.

use std::process::ExitStatus;

use windows_sys::Win32::Foundation::*;
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS, GetErrorMode,
    SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

/// Rust's `abort` is a "fast fail". All of those have this code, which is named after the first.
const ABORT: NTSTATUS = STATUS_STACK_BUFFER_OVERRUN;

const EXCEPTIONS: [(NTSTATUS, &str); 9] = [
    (ABORT, "abort"),
    (STATUS_ACCESS_VIOLATION, "access violation"),
    (STATUS_BREAKPOINT, "breakpoint"),
    (STATUS_CONTROL_C_EXIT, "Ctrl-C"),
    (STATUS_DLL_NOT_FOUND, "a DLL is missing"),
    (STATUS_HEAP_CORRUPTION, "heap corruption"),
    (STATUS_ILLEGAL_INSTRUCTION, "illegal instruction"),
    (STATUS_INTEGER_DIVIDE_BY_ZERO, "division by zero"),
    (STATUS_STACK_OVERFLOW, "stack overflow"),
];

/// What ended a process that did not exit by itself.
pub fn ended_by(status: ExitStatus) -> Option<String> {
    let code = status.code()?;
    match EXCEPTIONS.iter().find(|it| it.0 == code) {
        Some((_, name)) => Some(format!("exception {code:#x} ({name})")),
        // The system's own errors start so, and a program's `exit(-1)` does not.
        None => (code as u32 >> 16 == 0xc000).then(|| format!("exception {code:#x}")),
    }
}

/// Whether it ended as Rust's runtime ends a process, after printing why.
pub fn has_aborted(status: ExitStatus) -> bool {
    matches!(status.code(), Some(ABORT | STATUS_STACK_OVERFLOW))
}

/// Ctrl-Break, and closing the console, reach every process of that console.
pub fn was_asked_to_end(status: ExitStatus) -> bool {
    status.code() == Some(STATUS_CONTROL_C_EXIT)
}

/// Shrinking a crash would otherwise file hundreds of error reports.
pub fn forbid_core_files() {
    /// It runs after Rust's own handler has named the thread. The search for another handler needs
    /// more stack than may be left, and Wine then ends only the thread.
    unsafe extern "system" fn end_at_overflow(exception: *mut EXCEPTION_POINTERS) -> i32 {
        // SAFETY: the system passes a live record, and a process may always end itself.
        unsafe {
            if (*(*exception).ExceptionRecord).ExceptionCode == STATUS_STACK_OVERFLOW {
                TerminateProcess(GetCurrentProcess(), STATUS_STACK_OVERFLOW as u32);
            }
        }
        EXCEPTION_CONTINUE_SEARCH
    }
    // SAFETY: the mode is only flags, and the handler is sound for any exception.
    unsafe {
        SetErrorMode(GetErrorMode() | SEM_NOGPFAULTERRORBOX);
        AddVectoredExceptionHandler(0, Some(end_at_overflow));
    }
}

/// Its parent then closes the job, which ends all that it started.
pub fn kill_own_group() -> ! {
    std::process::abort()
}

/// Windows has no other stack. Rust keeps the end of each thread's own for its handler.
pub fn handle_faults_on_another_stack() {}

/// The system knows a stack of our own making as the thread's, so Rust names its overflow.
pub fn with_overflow_named<T>(_: usize, code: impl FnOnce() -> T) -> T {
    code()
}

#[cfg(test)]
mod tests {
    use std::os::windows::process::ExitStatusExt;

    use super::*;

    #[test]
    fn an_exception_is_told_from_an_exit_code() {
        let cause = |code| ended_by(ExitStatus::from_raw(code));
        let named = "exception 0xc0000005 (access violation)";
        assert_eq!(cause(0xc000_0005).unwrap(), named);
        assert_eq!(cause(0xc000_0096).unwrap(), "exception 0xc0000096");
        assert_eq!([0, 3, u32::MAX].map(cause), [None, None, None]);
    }
}
