//! Ending a run early: at Ctrl-C, or when its budget is spent.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{process, thread};

use crate::worker;

/// The exit code of a run that Ctrl-C ended, as a shell would give it.
pub(super) const INTERRUPTED: u8 = 130;

/// The part of a budget that is kept for writing the report.
const MOST_RESERVE: Duration = Duration::from_secs(1);

static SIGNALLED: AtomicBool = AtomicBool::new(false);

/// From now on a signal, or the end of `budget`, interrupts the workers. Returns that deadline.
pub(super) fn arm(budget: Option<Duration>) -> Option<Instant> {
    // If the program has a handler of its own, Ctrl-C stays its business.
    let _ = ctrlc::set_handler(|| {
        if SIGNALLED.swap(true, Relaxed) {
            // Workers notice that their parent is gone, and files are replaced whole.
            process::exit(INTERRUPTED.into());
        }
        worker::interrupt();
    });
    let working = budget.map(|budget| budget - (budget / 10).min(MOST_RESERVE))?;
    thread::spawn(move || {
        thread::sleep(working);
        worker::interrupt();
    });
    Some(Instant::now() + working)
}

pub(super) fn was_signalled() -> bool {
    SIGNALLED.load(Relaxed)
}
