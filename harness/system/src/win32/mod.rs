//! What Windows has in place of Unix's processes, limits, shared memory and signals.

mod channel;
mod ending;
pub mod job;
mod pages;
mod threads;

pub use channel::{Channel, spawn, take_channel};
pub use ending::*;
pub use job::spawn_group;
pub use job::{Group, kill_group, limit_own_data};
pub use pages::*;
pub use threads::is_runnable;

use std::ffi::CStr;
use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{io, ptr, thread};

use windows_sys::Win32::Foundation::{ERROR_SHARING_VIOLATION, HANDLE};
use windows_sys::Win32::System::Environment::GetEnvironmentVariableA;
use windows_sys::core::BOOL;

/// A new stack has guard pages, which have to be touched in order.
pub const CAN_PAINT_STACKS: bool = false;

pub fn become_program(_: Command) -> io::Error {
    io::ErrorKind::Unsupported.into()
}

pub fn forbid_valgrind_core_files(_: &mut Command) {}

/// Whether the environment has a variable. It allocates nothing through Rust.
pub fn has_variable(name: &CStr) -> bool {
    // SAFETY: the name ends with a zero. With no room for the value, it only gives the length.
    !cfg!(miri) && unsafe { GetEnvironmentVariableA(name.as_ptr().cast(), ptr::null_mut(), 0) } != 0
}

/// Waits until nobody else holds `path`, which it creates. It is held until the file is closed.
pub fn lock(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).create(true).append(true).share_mode(0);
    loop {
        match options.open(path) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32) => {
                thread::sleep(Duration::from_millis(10));
            }
            opened => return opened,
        }
    }
}

/// Whether [`lock`] would have to wait.
pub fn is_locked(path: &Path) -> bool {
    path.exists() && File::open(path).is_err()
}

/// The outcome of a call that gives zero when it fails.
fn succeeded(outcome: BOOL) -> io::Result<()> {
    match outcome {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// The outcome of a call that gives a new handle, or null when it fails.
///
/// # Safety
///
/// Nothing else may close the handle.
pub unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    succeeded((!handle.is_null()).into())?;
    // SAFETY: it is open, and our caller says that it is ours alone.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// A name as the system takes it.
fn wide(name: &str) -> Vec<u16> {
    name.encode_utf16().chain([0]).collect()
}
