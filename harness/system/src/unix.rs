//! What every Unix does alike: processes, limits, shared memory and signals.

use std::ffi::CStr;
use std::fs::File;
use std::ops::Deref;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{io, mem, ptr};

use rustix::mm::{self, MapFlags, ProtFlags};
use rustix::process::{self, Pid, Resource, Rlimit, Signal};

use super::Words;

/// What a parent and its worker talk over.
pub use std::os::unix::net::UnixStream as Channel;

/// A child that leads a process group.
pub use std::process::Child as Group;

/// Whether all of a new stack can be written to.
pub const CAN_PAINT_STACKS: bool = true;

/// Starts a process with a channel as its stdin. Reading from our end gives up after `tick`.
pub fn spawn(mut command: Command, tick: Duration) -> io::Result<(Group, Channel)> {
    let (ours, theirs) = Channel::pair()?;
    ours.set_read_timeout(Some(tick))?;
    // In a group of its own, Ctrl-C reaches only us, and we can end it with all that it started.
    command.stdin(OwnedFd::from(theirs)).process_group(0);
    Ok((command.spawn()?, ours))
}

/// Replaces this process with another program. It returns only if that fails.
pub fn become_program(mut command: Command) -> io::Error {
    command.exec()
}

/// Moves the channel away from stdin, so that a contender that reads stdin finds nothing.
pub fn take_channel() -> io::Result<Channel> {
    let channel = io::stdin().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    Ok(channel.into())
}

/// Kills a process from [`spawn`], and all that it started. Nobody may have waited for it yet.
pub fn kill_group(child: &Group) {
    // It fails only if all of them have ended.
    let _ = process::kill_process_group(Pid::from_child(child), Signal::KILL);
}

/// The same, from inside that process.
pub fn kill_own_group() -> ! {
    let _ = process::kill_process_group(process::getpid(), Signal::KILL);
    std::process::abort()
}

/// What ended a process that did not exit by itself.
pub fn ended_by(status: ExitStatus) -> Option<String> {
    status.code().is_none().then(|| status.to_string())
}

pub fn has_aborted(status: ExitStatus) -> bool {
    status.signal() == Some(libc::SIGABRT)
}

const REQUESTS_TO_END: [i32; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

pub fn was_asked_to_end(status: ExitStatus) -> bool {
    (status.signal()).is_some_and(|signal| REQUESTS_TO_END.contains(&signal))
}

/// Has Ctrl-C and its like call `handler`, which may do only what is safe in a signal handler.
/// A handler of the program's own stays, and so does `nohup`'s deafness to hangups.
pub fn on_request_to_end(handler: extern "C" fn(i32)) {
    for signal in REQUESTS_TO_END {
        change_action(signal, |action| {
            let is_free = action.sa_sigaction == libc::SIG_DFL
                || (action.sa_sigaction == libc::SIG_IGN && signal != libc::SIGHUP);
            if is_free {
                (action.sa_sigaction, action.sa_flags) = (handler as usize, libc::SA_RESTART);
            }
        });
    }
}

/// Ends the process without running any more of its code. It is safe in a signal handler.
pub fn exit_at_once(code: u8) -> ! {
    // SAFETY: it touches no memory.
    unsafe { libc::_exit(code.into()) }
}

/// Gives this thread's handlers of memory faults a stack of their own, unless they have one.
pub fn handle_faults_on_another_stack() {
    const BYTES: usize = 256 << 10;

    // SAFETY: the struct is plain data, each pointer is to a live value or null where that is
    // allowed, and the new stack is leaked, so it outlives any handler.
    unsafe {
        let mut stack: libc::stack_t = mem::zeroed();
        if libc::sigaltstack(ptr::null(), &mut stack) != 0 || stack.ss_flags & libc::SS_DISABLE == 0
        {
            return;
        }
        stack.ss_sp = vec![0u8; BYTES].leak().as_mut_ptr().cast();
        (stack.ss_size, stack.ss_flags) = (BYTES, 0);
        libc::sigaltstack(&stack, ptr::null_mut());
    }
    for signal in [libc::SIGSEGV, libc::SIGBUS] {
        change_action(signal, |action| action.sa_flags |= libc::SA_ONSTACK);
    }
}

/// Runs `code`, which uses a stack of our own making whose guard page starts at `guard`. If that
/// overflows, the process ends as Rust ends it for a thread's stack, rather than by a bare segfault.
pub fn with_overflow_named<T>(guard: usize, code: impl FnOnce() -> T) -> T {
    use std::cell::Cell;
    use std::sync::OnceLock;

    const SIGNALS: [i32; 2] = [libc::SIGSEGV, libc::SIGBUS];
    static EARLIER: OnceLock<[libc::sigaction; 2]> = OnceLock::new();
    thread_local!(static GUARD: Cell<[usize; 2]> = const { Cell::new([0; 2]) });

    extern "C" fn handle(signal: i32, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        const MESSAGE: &str = "\nthread 'contender' has overflowed its stack\n";
        let [start, end] = GUARD.get();
        // SAFETY: the kernel passes a live `info`, and both calls are safe in a handler.
        unsafe {
            if (start..end).contains(&(*info).si_addr().addr()) {
                libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
                libc::abort();
            }
        }
        // Any other fault comes again at once, and then meets the handler that was there before.
        let earlier = EARLIER
            .get()
            .map(|it| it[usize::from(signal == SIGNALS[1])]);
        change_action(signal, |action| match earlier {
            Some(earlier) => *action = earlier,
            None => action.sa_sigaction = libc::SIG_DFL,
        });
    }

    let install = |signal| {
        let mut earlier = None;
        change_action(signal, |action| {
            earlier = Some(*action);
            action.sa_sigaction = handle as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        });
        earlier.expect("both signals exist")
    };
    EARLIER.get_or_init(|| SIGNALS.map(install));
    GUARD.set([guard, guard + rustix::param::page_size()]);
    let result = code();
    GUARD.set([0; 2]);
    result
}

fn change_action(signal: i32, change: impl FnOnce(&mut libc::sigaction)) {
    // SAFETY: the struct is plain data, and each pointer is to it or null. Our callers leave the
    // handler as it is, or install one that is safe in a signal.
    unsafe {
        let mut action = mem::zeroed();
        if libc::sigaction(signal, ptr::null(), &mut action) == 0 {
            change(&mut action);
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}

/// Shrinking a crash would otherwise write hundreds of core files.
pub fn forbid_core_files() {
    // Linux pipes a core to its handler under any limit but 1, which is too small for a file too.
    lower_limit(Resource::Core, 1);
}

/// Valgrind writes a core of its own into the working folder under any limit but 0. The hard limit
/// keeps [`forbid_core_files`] from raising it to 1.
pub fn forbid_valgrind_core_files(valgrind: &mut Command) {
    let (current, maximum) = (Some(0), Some(0));
    let forbid = move || {
        Ok(process::setrlimit(
            Resource::Core,
            Rlimit { current, maximum },
        )?)
    };
    // SAFETY: it makes one system call, and allocates nothing.
    unsafe { valgrind.pre_exec(forbid) };
}

/// Makes allocation fail past `bytes`, which stops a runaway sooner than the watchdog can.
pub fn limit_own_data(bytes: usize) {
    lower_limit(Resource::Data, bytes as u64);
}

fn lower_limit(resource: Resource, limit: u64) {
    let maximum = process::getrlimit(resource).maximum;
    let current = Some(limit.min(maximum.unwrap_or(i64::MAX as u64)));
    // Either limit only saves time.
    let _ = process::setrlimit(resource, Rlimit { current, maximum });
}

/// Waits until nobody else holds `path`, which it creates. It is held until the file is closed.
pub fn lock(path: &Path) -> io::Result<File> {
    use rustix::fs::{FlockOperation, flock};
    let file = File::options()
        .read(true)
        .create(true)
        .append(true)
        .open(path)?;
    rustix::io::retry_on_intr(|| flock(&file, FlockOperation::LockExclusive))?;
    Ok(file)
}

/// Whether [`lock`] would have to wait.
pub fn is_locked(path: &Path) -> bool {
    use rustix::fs::{FlockOperation, flock};
    File::open(path).is_ok_and(|file| flock(&file, FlockOperation::NonBlockingLockShared).is_err())
}

/// Whether the environment has a variable. It allocates nothing.
pub fn has_variable(name: &CStr) -> bool {
    // SAFETY: the name ends with a zero. Changing the environment beside another thread is the unsafe act.
    !unsafe { libc::getenv(name.as_ptr()) }.is_null()
}

pub use rustix::param::page_size;

/// The address of so many bytes of new pages, which are never unmapped.
pub fn map_pages(bytes: usize) -> Option<usize> {
    let access = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: a new mapping at an address of the system's choice disturbs no other memory.
    let start = unsafe { mm::mmap_anonymous(ptr::null_mut(), bytes, access, MapFlags::PRIVATE) };
    Some(start.ok()?.expose_provenance())
}

/// Makes any access to the page at this address a fault.
///
/// # Safety
///
/// It has to be from [`map_pages`], and unused.
pub unsafe fn forbid_page(address: usize) {
    let page = ptr::with_exposed_provenance_mut(address);
    // SAFETY: our caller says so. If it fails, there is one guard less.
    let _ = unsafe { mm::mprotect(page, page_size(), mm::MprotectFlags::empty()) };
}

/// Words that start as zeros, and that another process can open by `path`, until that is removed.
pub fn create_shared_words(path: &Path) -> io::Result<SharedWords> {
    let folder = path.parent().unwrap_or(path).display();
    let cause = |error: io::Error| {
        io::Error::new(
            error.kind(),
            format!("no file can be made in {folder}: {error}"),
        )
    };
    let file = File::create_new(path).map_err(cause)?;
    file.set_len(SHARED_BYTES as u64)?;
    map_shared_words(&file)
}

pub fn open_shared_words(path: &Path) -> io::Result<SharedWords> {
    map_shared_words(&File::options().read(true).write(true).open(path)?)
}

fn map_shared_words(file: &File) -> io::Result<SharedWords> {
    let (access, flags) = (ProtFlags::READ | ProtFlags::WRITE, MapFlags::SHARED);
    // SAFETY: a new mapping at an address of the system's choice disturbs no other memory.
    let start = unsafe { mm::mmap(ptr::null_mut(), SHARED_BYTES, access, flags, file, 0)? };
    Ok(SharedWords(start.cast()))
}

pub struct SharedWords(*mut Words);

const SHARED_BYTES: usize = size_of::<Words>();

impl Deref for SharedWords {
    type Target = Words;

    fn deref(&self) -> &Self::Target {
        // SAFETY: the mapping is page-aligned, long enough, and lives as long as `self`. It holds
        // only atomics, so any bits are valid and another process may write to it.
        unsafe { &*self.0 }
    }
}

impl Drop for SharedWords {
    fn drop(&mut self) {
        // SAFETY: it is our own mapping, and nothing borrows it any more.
        let _ = unsafe { mm::munmap(self.0.cast(), SHARED_BYTES) };
    }
}
