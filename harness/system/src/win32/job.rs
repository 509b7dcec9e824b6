//! Job objects, which hold a process and all that it starts, to be limited, counted and killed.

use std::ops::{Deref, DerefMut};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::SystemServices::JOB_OBJECT_QUERY;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetCurrentProcess,
};

use super::{owned, succeeded, wide};

// Microsoft does not document it. The documented way needs the id of the first thread, which
// stable Rust does not give, and finding that takes a snapshot of every thread of the system.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// A child in a job of its own. All in the job are killed when this is dropped, or when we end.
pub struct Group {
    /// It is closed first, so that its name is free before the child's id is.
    job: Job,
    child: Child,
}

impl Deref for Group {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.child
    }
}

impl DerefMut for Group {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.child
    }
}

pub fn spawn_group(mut command: Command) -> io::Result<Group> {
    // It must start nothing before it is in the job. In a group of its own, Ctrl-C reaches only us.
    command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
    let mut child = command.spawn()?;
    match enclose(&child) {
        Ok(job) => Ok(Group { job, child }),
        Err(error) => child.kill().and(Err(error)),
    }
}

/// Puts a suspended child into a new job, and lets it run.
fn enclose(child: &Child) -> io::Result<Job> {
    let job = Job::around(child.as_raw_handle(), Some(&name_for(child.id())))?;
    // Without the second, a crash may wait for somebody to close its dialog.
    let flags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    job.set_limits(flags, 0)?;
    // SAFETY: the handle is open for as long as the child is borrowed.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(job),
        status => Err(io::Error::other(format!(
            "it could not be resumed: status {status:#x}"
        ))),
    }
}

/// Kills the child and all that it started. One that has ended keeps its own status.
pub fn kill_group(group: &Group) {
    // SAFETY: the handle is open. If the call fails, closing the job still kills them.
    unsafe { TerminateJobObject(group.job.0.as_raw_handle(), 1) };
}

/// Makes allocation fail past `bytes`, which stops a runaway sooner than the watchdog can.
pub fn limit_own_data(bytes: usize) {
    // A process cannot reach the job that its parent gave it, so this is another, inside that one.
    // SAFETY: it takes nothing, and gives a handle that is always valid.
    static OWN: LazyLock<io::Result<Job>> =
        LazyLock::new(|| Job::around(unsafe { GetCurrentProcess() }, None));
    if let Ok(job) = &*OWN {
        // The limit only saves time.
        let _ = match bytes {
            usize::MAX => job.set_limits(0, 0),
            _ => job.set_limits(JOB_OBJECT_LIMIT_PROCESS_MEMORY, bytes),
        };
    }
}

/// A job is named after its first process, so that an id finds it, as it finds a Unix's group.
fn name_for(id: u32) -> Vec<u16> {
    wide(&format!("bakeoff-job-{id}"))
}

pub struct Job(OwnedHandle);

impl Job {
    fn around(process: HANDLE, name: Option<&[u16]>) -> io::Result<Self> {
        let name = name.map_or(ptr::null(), <[u16]>::as_ptr);
        // SAFETY: the name is null or ends with a zero, and the job's handle is new. The system
        // checks that of the process.
        unsafe {
            let job = owned(CreateJobObjectW(ptr::null(), name))?;
            succeeded(AssignProcessToJobObject(job.as_raw_handle(), process))?;
            Ok(Self(job))
        }
    }

    /// That of the [`Group`] whose child has this id.
    pub fn of(id: u32) -> Option<Self> {
        // SAFETY: the name ends with a zero, and the handle is new.
        let job = unsafe { owned(OpenJobObjectW(JOB_OBJECT_QUERY, 0, name_for(id).as_ptr())) };
        job.ok().map(Self)
    }

    fn set_limits(&self, flags: JOB_OBJECT_LIMIT, process_bytes: usize) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        limits.ProcessMemoryLimit = process_bytes;
        let (job, class) = (self.0.as_raw_handle(), JobObjectExtendedLimitInformation);
        let (pointer, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: the handle is open, and the pointer is to a live value of that class and size.
        succeeded(unsafe { SetInformationJobObject(job, class, pointer, size) })
    }

    /// The ids of its living processes, or of the first few hundred.
    pub fn processes(&self) -> Vec<u32> {
        /// A `JOBOBJECT_BASIC_PROCESS_ID_LIST` with more room.
        #[repr(C)]
        struct List {
            assigned: u32,
            listed: u32,
            ids: [usize; 512],
        }
        let mut list = List {
            assigned: 0,
            listed: 0,
            ids: [0; 512],
        };
        // SAFETY: it is plain integers.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        let ids = list.ids.iter().take(list.listed as usize);
        ids.map(|&id| id as u32).collect()
    }

    /// The CPU time of all that have been in it.
    pub fn cpu(&self) -> Duration {
        let mut sums = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: it is plain integers.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut sums) };
        Duration::from_nanos((sums.TotalUserTime + sums.TotalKernelTime) as u64) * 100
    }

    /// Fills in as much of `answer` as the system can tell.
    ///
    /// # Safety
    ///
    /// Any bits have to be a valid `T`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        let answer = ptr::from_mut(answer).cast();
        // SAFETY: the handle is open, and the call writes at most `size` bytes.
        unsafe { QueryInformationJobObject(job, class, answer, size, ptr::null_mut()) };
    }
}
