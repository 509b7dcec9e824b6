//! Ending a run early: at Ctrl-C, or when its budget is spent.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{process, thread};

use crate::worker;

/// The exit code of a run that Ctrl-C ended, as a shell would give it.
pub(super) const INTERRUPTED: u8 = 130;

/// A tenth of a budget is kept for writing the report, but no more than this.
const MOST_RESERVE: Duration = Duration::from_secs(1);

static SIGNALLED: AtomicBool = AtomicBool::new(false);

/// From now on a signal, or the end of `budget`, interrupts the workers. Returns that deadline.
pub(super) fn arm(budget: Option<Duration>) -> Option<Instant> {
    // This fails only if the program has called `ctrlc` itself. Ctrl-C then stays its business.
    let _ = heeding_nohup(|| ctrlc::set_handler(on_signal));
    let working = budget.map(|budget| budget - (budget / 10).min(MOST_RESERVE))?;
    thread::spawn(move || {
        thread::sleep(working);
        worker::interrupt();
    });
    Some(Instant::now() + working)
}

fn on_signal() {
    if SIGNALLED.swap(true, Relaxed) {
        // Workers notice that their parent is gone, and files are replaced whole.
        process::exit(INTERRUPTED.into());
    }
    worker::interrupt();
}

/// Installs handlers, but leaves hangups ignored if they were.
#[cfg(unix)]
fn heeding_nohup<T>(install: impl FnOnce() -> T) -> T {
    // SAFETY: a sigaction is plain data, and without a new action the call only reads the old one.
    let was_ignored = unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut old);
        old.sa_sigaction == libc::SIG_IGN
    };
    let installed = install();
    if was_ignored {
        // SAFETY: ignoring a signal installs no code.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    }
    installed
}

#[cfg(not(unix))]
fn heeding_nohup<T>(install: impl FnOnce() -> T) -> T {
    install()
}

pub(super) fn was_signalled() -> bool {
    SIGNALLED.load(Relaxed)
}
