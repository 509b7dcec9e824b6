//! The worker's side: answer requests until the parent is gone.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::parent_id;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use super::roster::Roster;
use super::{usage, wire};
use crate::problem::AnyProblem;
use crate::worker::{Allowance, Assignment, Service};

/// Turns this process into a worker.
pub(crate) fn serve<S: Service>(
    assignment: Assignment,
    build: impl FnOnce() -> AnyProblem + Send,
) -> ! {
    thread::scope(|scope| {
        let answering = thread::Builder::new()
            .name("contender".into())
            .stack_size(assignment.stack_bytes)
            .spawn_scoped(scope, || {
                if let Err(error) = answer::<S>(&assignment, build) {
                    eprintln!("{error}");
                }
                end_group();
            });
        // This thread stays free, so that even a contender in an endless loop ends with its parent.
        while answering.as_ref().is_ok_and(|thread| !thread.is_finished())
            && parent_id() == assignment.parent
        {
            thread::sleep(Duration::from_millis(50));
        }
        end_group()
    })
}

fn answer<S: Service>(
    assignment: &Assignment,
    build: impl FnOnce() -> AnyProblem,
) -> io::Result<()> {
    let mut socket = take_stdin()?;
    let beacon = wire::map_beacon(
        &File::options()
            .read(true)
            .write(true)
            .open(&assignment.beacon)?,
    )?;
    // Shrinking a crash would otherwise write hundreds of core files.
    usage::forbid_core_files();
    let roster: Roster = wire::receive(|bytes| socket.read_exact(bytes))?;
    let mut problem = build();
    let is_the_same = roster.arrange(&mut problem);
    let mut service = S::new(Rc::new(problem));
    let resting = usage::own_data_bytes();
    wire::send(&mut socket, &is_the_same)?;

    let mut memory_bytes = 0;
    loop {
        let (allowance, request): (Allowance, _) = wire::receive(|bytes| socket.read_exact(bytes))?;
        if memory_bytes != allowance.memory_bytes {
            memory_bytes = allowance.memory_bytes;
            usage::limit_own_data(resting.map(|resting| resting.saturating_add(memory_bytes)));
        }
        wire::send(&mut socket, &service.handle(request, &beacon))?;
    }
}

/// The socket arrives as stdin. Moves it away, so that a contender that reads stdin finds nothing.
fn take_stdin() -> io::Result<File> {
    let socket = io::stdin().as_fd().try_clone_to_owned()?;
    let null = File::open("/dev/null")?;
    // SAFETY: both descriptors are open, and std does not mind what stdin refers to.
    match unsafe { libc::dup2(null.as_raw_fd(), libc::STDIN_FILENO) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(socket.into()),
    }
}

/// Ends this process and any that a contender started.
fn end_group() -> ! {
    // SAFETY: neither call touches memory. The group that has our id is the one made for this worker.
    unsafe {
        libc::killpg(libc::getpid(), libc::SIGKILL);
        libc::_exit(1)
    }
}
