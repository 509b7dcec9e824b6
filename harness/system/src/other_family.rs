//! Systems that are neither Unix nor Windows. No worker starts here, so few of these are called.

use std::fs::File;
use std::io;
use std::io::ErrorKind::Unsupported;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

pub use std::net::TcpStream as Channel;
pub use std::process::Child as Group;

pub const CAN_PAINT_STACKS: bool = false;

pub fn spawn(_: Command, _: Duration) -> io::Result<(Group, Channel)> {
    Err(Unsupported.into())
}

pub fn become_program(_: Command) -> io::Error {
    Unsupported.into()
}

pub fn take_channel() -> io::Result<Channel> {
    Err(Unsupported.into())
}

/// Only a worker has the variables that are asked for.
pub fn has_variable(_: &std::ffi::CStr) -> bool {
    false
}

pub fn page_size() -> usize {
    4 << 10
}

pub fn map_pages(_: usize) -> Option<usize> {
    None
}

pub unsafe fn forbid_page(_: usize) {}

pub fn create_shared_words(_: &Path) -> io::Result<Box<super::Words>> {
    Err(Unsupported.into())
}

pub fn open_shared_words(_: &Path) -> io::Result<Box<super::Words>> {
    Err(Unsupported.into())
}

/// It only opens the file: these systems get no lock.
pub fn lock(path: &Path) -> io::Result<File> {
    (File::options().read(true).create(true).append(true)).open(path)
}

pub fn is_locked(_: &Path) -> bool {
    false
}

pub fn spawn_group(mut command: Command) -> io::Result<Group> {
    command.spawn()
}

pub fn kill_group(_: &Group) {}

pub fn kill_own_group() -> ! {
    std::process::abort()
}

pub fn ended_by(status: ExitStatus) -> Option<String> {
    status.code().is_none().then(|| status.to_string())
}

pub fn has_aborted(_: ExitStatus) -> bool {
    false
}

pub fn was_asked_to_end(_: ExitStatus) -> bool {
    false
}

pub fn handle_faults_on_another_stack() {}

pub fn forbid_core_files() {}

pub fn forbid_valgrind_core_files(_: &mut Command) {}

pub fn with_overflow_named<T>(_: usize, code: impl FnOnce() -> T) -> T {
    code()
}

pub fn limit_own_data(_: usize) {}
