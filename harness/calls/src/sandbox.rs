//! Keeping generated calls from harming the machine. They pass arbitrary paths and names to a library.
//!
//! seccomp ends the process at any system call that is not known to be harmless: so nothing is
//! written, deleted or started, and no socket is opened. Where the kernel has Landlock, only the
//! system's own files can be read, so that none of the user's ends up in a report.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{env, process, thread};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    path_beneath_rules,
};
use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

/// Memory, threads, clocks, signals, and the files that are open already.
#[rustfmt::skip]
const HARMLESS: [c_long; 48] = [
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_membarrier,
    SYS_futex, SYS_set_robust_list, SYS_rseq, SYS_clone3, SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu, SYS_exit, SYS_exit_group,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep, SYS_getrusage, SYS_getrandom,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_recvfrom, SYS_sendto, SYS_lseek, SYS_close,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_getdents64, SYS_getcwd,
    SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_uname, SYS_sysinfo,
];

/// What libraries read for the number of cores, the time zone, or random bytes.
const READABLE: [&str; 6] = [
    "/proc/self",
    "/sys",
    "/usr",
    "/etc/localtime",
    "/dev/urandom",
    "/dev/null",
];

/// Says why there is no sandbox here, if there is none. It enters one on a thread of its own.
pub fn probe() -> Result<(), String> {
    let outcome = thread::spawn(|| enter().map_err(|it| it.to_string())).join();
    outcome.unwrap_or_else(|_| Err("trying one panicked".to_owned()))
}

/// It holds this thread, and those that it starts.
pub fn enter_if(is_wanted: bool) {
    if is_wanted {
        enter().unwrap_or_else(|error| panic!("the sandbox cannot be entered: {error}"));
    }
}

/// Holds this thread and the programs that it starts to less: they read only the system's files and `executable`,
/// write only in `folder`, and open no socket. Valgrind cannot run a program that enters the sandbox itself.
pub fn enter_for_valgrind(executable: &Path, folder: &Path) -> Result<(), Box<dyn Error>> {
    let readable = READABLE
        .iter()
        .chain(&["/proc", "/lib", "/lib64", "/bin", "/etc/ld.so.cache"])
        .map(Path::new)
        .chain([executable]);
    let files = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?;
    let files = files
        .set_compatibility(CompatLevel::BestEffort)
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(ABI::V1)))?;
    files
        .add_rules(path_beneath_rules(
            [folder, "/dev/null".as_ref()],
            AccessFs::from_all(ABI::V1),
        ))?
        .restrict_self()?;
    let calls = BTreeMap::from([(SYS_socket, Vec::new())]);
    let filter = SeccompFilter::new(
        calls,
        SeccompAction::Allow,
        SeccompAction::KillProcess,
        env::consts::ARCH.try_into()?,
    )?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

fn enter() -> Result<(), Box<dyn Error>> {
    let readable = path_beneath_rules(READABLE, AccessFs::from_read(ABI::V1));
    let files = Ruleset::default().handle_access(AccessFs::from_all(ABI::V1))?;
    files.create()?.add_rules(readable)?.restrict_self()?;

    let mut allowed = BTreeMap::from(HARMLESS.map(|it| (it, Vec::new())));
    let writing = (O_ACCMODE | O_CREAT | O_TRUNC) as u64;
    for (call, argument, test, value) in [
        (SYS_openat, 2, MaskedEq(writing), 0),
        (
            SYS_clone,
            0,
            MaskedEq(CLONE_THREAD as u64),
            CLONE_THREAD as u64,
        ),
        (SYS_tgkill, 0, Eq, process::id().into()),
        (SYS_prlimit64, 0, Eq, 0),
        (SYS_sched_setaffinity, 0, Eq, 0),
        (SYS_prctl, 0, Eq, PR_SET_NAME as u64),
        (SYS_fcntl, 1, Eq, F_GETFD as u64),
        (SYS_ioctl, 1, Eq, TCGETS as _),
        (SYS_ioctl, 1, Eq, TIOCGWINSZ as _),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, 1, MaskedEq(writing), 0),
    ] {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?;
        allowed
            .entry(call)
            .or_default()
            .push(SeccompRule::new(vec![condition])?);
    }
    // The flags of `clone3` lie in memory, where no filter can see them. Without it, libc uses `clone`.
    let missing = BTreeMap::from([(SYS_clone3, Vec::new())]);
    for (calls, otherwise, action) in [
        (
            missing,
            SeccompAction::Allow,
            SeccompAction::Errno(ENOSYS as u32),
        ),
        (allowed, SeccompAction::KillProcess, SeccompAction::Allow),
    ] {
        let filter = SeccompFilter::new(calls, otherwise, action, env::consts::ARCH.try_into()?)?;
        seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?;
    }
    Ok(())
}
