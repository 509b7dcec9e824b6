//! Other processes, as the tests of every system see them.

use std::process::Command;
use std::time::Duration;
use std::{env, thread};

/// What is told of a process that has aborted, and of one that has written to no memory.
pub const ABORTED: &str = if cfg!(windows) { "(abort)" } else { "SIGABRT" };
pub const FAULTED: &str = if cfg!(windows) {
    "(access violation)"
} else {
    "SIGSEGV"
};

/// The words that start this executable again, under an emulator too.
pub fn own_words() -> Vec<String> {
    let runner = env::var("BAKEOFF_RUNNER").unwrap_or_default();
    let own = env::current_exe().unwrap().display().to_string();
    let words = runner.split_whitespace().map(str::to_owned);
    words.chain([own]).collect()
}

pub fn own_command() -> Command {
    let words = own_words();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

#[cfg(unix)]
pub fn has_ended(id: u32) -> bool {
    // An orphan that has ended stays a zombie until somebody adopts it.
    let stat = std::fs::read_to_string(format!("/proc/{id}/stat"));
    // SAFETY: signal 0 only asks whether the process exists.
    stat.is_ok_and(|it| it.contains(") Z ")) || unsafe { libc::kill(id as i32, 0) } != 0
}

#[cfg(windows)]
pub fn has_ended(id: u32) -> bool {
    use windows_sys::Win32::Foundation::{CloseHandle, WAIT_TIMEOUT};
    use windows_sys::Win32::System::Threading::{
        OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
    };
    // SAFETY: no call takes a pointer, and the handle is used only while it is open.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, id);
        if process.is_null() {
            return true;
        }
        let outcome = WaitForSingleObject(process, 0);
        CloseHandle(process);
        outcome != WAIT_TIMEOUT
    }
}

#[track_caller]
pub fn eventually<T>(look: impl Fn() -> Option<T>) -> T {
    let looks = (0..3_000).map(|_| (thread::sleep(Duration::from_millis(10)), look()).1);
    looks.flatten().next().expect("it did not happen")
}
