//! Every system call, and all else that differs between operating systems.

mod callgrind;
#[cfg(not(unix))]
mod ctrl_c;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "win32/mod.rs")]
#[cfg_attr(not(any(unix, windows)), path = "other_family.rs")]
mod family;
pub mod files;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(
    not(any(target_os = "linux", target_os = "macos", windows)),
    path = "other.rs"
)]
mod os;
#[cfg_attr(unix, path = "unix_program.rs")]
#[cfg_attr(not(unix), path = "other_program.rs")]
mod program;

#[cfg_attr(
    all(
        target_os = "linux",
        target_env = "gnu",
        not(target_feature = "crt-static"),
        not(miri)
    ),
    path = "malloc.rs"
)]
#[cfg_attr(
    not(all(
        target_os = "linux",
        target_env = "gnu",
        not(target_feature = "crt-static"),
        not(miri)
    )),
    path = "no_malloc.rs"
)]
mod malloc;
#[cfg_attr(all(target_os = "linux", not(miri)), path = "timed.rs")]
#[cfg_attr(not(all(target_os = "linux", not(miri))), path = "other_timed.rs")]
mod timed;
pub mod workspace;

pub use callgrind::*;
#[cfg(not(unix))]
pub use ctrl_c::*;
pub use family::*;
pub use malloc::{disown, malloc_bytes};
pub use os::*;
pub use program::*;
pub use timed::*;

use std::sync::atomic::AtomicU64;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// What a worker and its parent both see.
pub type Words = [AtomicU64; 32];

/// It is to be held from making a child's pipes until it has started. On macOS a pipe can be
/// inherited for a moment, and another thread's child that got one would keep it from ever ending.
pub fn hold_other_spawns() -> Option<MutexGuard<'static, ()>> {
    static SPAWNING: Mutex<()> = Mutex::new(());
    cfg!(target_vendor = "apple").then(|| SPAWNING.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Has the desktop show a page, and does not wait for it.
pub fn open_in_browser(page: &std::path::Path) -> Result<(), String> {
    use std::process::{Command, Stdio};
    let mut opener = Command::new(OPENER);
    opener.arg(page).stdout(Stdio::null()).stderr(Stdio::null());
    (opener.stdin(Stdio::null()).spawn().map(drop)).map_err(|error| format!("{OPENER}: {error}"))
}

/// What the scheduler knows of the calling thread.
#[derive(Clone, Copy)]
pub struct ThreadUsage {
    pub thread_cpu: Duration,
    pub process_cpu: Duration,
    pub waits: u64,
}

/// The time since some moment.
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Another such clock, which may move only every few milliseconds, and is then far quicker to read.
pub fn coarse_now() -> Duration {
    #[cfg(all(target_os = "linux", not(miri)))]
    if let Ok(time) = rustix::time::clock_gettime(rustix::time::ClockId::MonotonicCoarse).try_into()
    {
        return time;
    }
    now()
}

/// The bytes of this process that count toward its memory limit.
pub fn memory_in_use() -> usize {
    let resident = || Some(usage(std::process::id())?.1);
    own_data_bytes().or_else(resident).unwrap_or(0)
}

/// An empty file to write and to read, which is gone once it is closed.
pub fn nameless_file() -> std::io::Result<std::fs::File> {
    #[cfg(target_os = "linux")]
    if let Ok(memory) = rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(memory.into());
    }
    tempfile::tempfile()
}

/// The variable that says where shared libraries are looked for.
pub const LIBRARY_PATH: &str = match () {
    () if cfg!(windows) => "PATH",
    () if cfg!(target_os = "macos") => "DYLD_FALLBACK_LIBRARY_PATH",
    () => "LD_LIBRARY_PATH",
};

/// Makes a link at `path` that leads to `target`.
pub fn symlink(target: &std::path::Path, path: &std::path::Path) -> std::io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, path);
    #[cfg(windows)]
    return match path.with_file_name("").join(target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, path),
        false => std::os::windows::fs::symlink_file(target, path),
    };
    #[cfg(not(any(unix, windows)))]
    Err(std::io::Error::other(format!(
        "{path:?} cannot lead to {target:?}"
    )))
}

/// For the command, which builds this crate again for whatever compiler the user has.
#[cfg(feature = "source")]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
