//! Ending a run early: at Ctrl-C, or when its budget is spent.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

/// The exit code of a run that Ctrl-C ended, as a shell would give it.
pub const INTERRUPTED: u8 = 130;

/// A tenth of a budget is kept for writing the report, but no more than this.
const MOST_RESERVE: Duration = Duration::from_secs(1);

static SIGNALLED: AtomicBool = AtomicBool::new(false);

/// From now on a signal, or the end of `budget`, interrupts the runners. Returns that deadline.
pub fn arm(budget: Option<Duration>) -> Option<Instant> {
    sys::on_request_to_end(on_signal);
    let working = budget.map(|budget| budget - (budget / 10).min(MOST_RESERVE))?;
    thread::spawn(move || {
        thread::sleep(working);
        protocol::interrupt();
    });
    Some(Instant::now() + working)
}

extern "C" fn on_signal(_: i32) {
    if SIGNALLED.swap(true, Relaxed) {
        // Workers notice that their parent is gone, and files are replaced whole.
        sys::exit_at_once(INTERRUPTED);
    }
    protocol::interrupt();
}

pub(super) fn was_signalled() -> bool {
    SIGNALLED.load(Relaxed)
}
