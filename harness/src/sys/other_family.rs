//! Systems that are neither Unix nor Windows. No worker starts here, so few of these are called.

use std::fs::File;
use std::io::{self, ErrorKind::Unsupported};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

pub(crate) use std::net::TcpStream as Channel;
pub(crate) use std::process::Child as Group;

#[cfg(feature = "measure")]
pub(crate) const CAN_PAINT_STACKS: bool = false;

pub(crate) fn spawn(_: Command, _: Duration) -> io::Result<(Group, Channel)> {
    Err(Unsupported.into())
}

#[cfg(feature = "measure")]
pub(crate) fn become_program(_: Command) -> io::Error {
    Unsupported.into()
}

pub(crate) fn take_channel() -> io::Result<Channel> {
    Err(Unsupported.into())
}

/// Only a worker has the variables that are asked for.
pub(crate) fn has_variable(_: &std::ffi::CStr) -> bool {
    false
}

pub(crate) fn page_size() -> usize {
    4 << 10
}

pub(crate) fn map_pages(_: usize) -> Option<usize> {
    None
}

pub(crate) unsafe fn forbid_page(_: usize) {}

pub(crate) fn create_shared_words(_: &Path) -> io::Result<Box<super::Words>> {
    Err(Unsupported.into())
}

pub(crate) fn open_shared_words(_: &Path) -> io::Result<Box<super::Words>> {
    Err(Unsupported.into())
}

/// It only opens the file: these systems get no lock.
pub(crate) fn lock(path: &Path) -> io::Result<File> {
    (File::options().read(true).create(true).append(true)).open(path)
}

#[cfg(feature = "measure")]
pub(crate) fn is_locked(_: &Path) -> bool {
    false
}

pub(super) fn spawn_group(mut command: Command) -> io::Result<Group> {
    command.spawn()
}

pub(crate) fn kill_group(_: &Group) {}

pub(crate) fn kill_own_group() -> ! {
    std::process::abort()
}

pub(crate) fn ended_by(status: ExitStatus) -> Option<String> {
    status.code().is_none().then(|| status.to_string())
}

pub(crate) fn has_aborted(_: ExitStatus) -> bool {
    false
}

pub(crate) fn was_asked_to_end(_: ExitStatus) -> bool {
    false
}

pub(crate) fn handle_faults_on_another_stack() {}

pub(crate) fn forbid_core_files() {}

#[cfg(feature = "measure")]
pub(crate) fn forbid_valgrind_core_files(_: &mut Command) {}

#[cfg(feature = "measure")]
pub(crate) fn with_overflow_named<T>(_: usize, code: impl FnOnce() -> T) -> T {
    code()
}

pub(crate) fn limit_own_data(_: usize) {}
