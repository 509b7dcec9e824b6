//! Calling a contender that the user named.

use std::fmt::Debug;
use std::panic;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use bakeoff::Problem;
use bakeoff::internal::{self, Listing};

use crate::tell;

/// The stack on which contenders are checked, and for which `may_run_out_above` holds.
pub const USUAL_STACK: usize = 2 << 20;

/// How long a contender may run before the user is told that nothing has hung.
const PATIENCE: Duration = Duration::from_secs(10);

/// Runs `contender` on an `input` of `size`, on a thread with `stack` bytes.
pub fn call<I: Debug + Send + 'static, O: Send + 'static>(
    problem: fn() -> Problem<I, O>,
    contender: &Listing,
    input: I,
    size: usize,
    stack: usize,
) -> Result<O, String> {
    let Listing { name, max_size, .. } = contender;
    if size > *max_size {
        return Err(refusal(
            name,
            &format!("takes sizes up to {max_size}, and this one is {size}"),
        ));
    }

    let (running, ended) = mpsc::channel::<()>();
    let own_name = name.clone();
    let thread = thread::Builder::new().stack_size(stack).spawn(move || {
        let _running = running;
        internal::call(&problem(), &own_name, input)
    });
    let thread = thread.map_err(|error| {
        let why = format!(
            "could not get its stack of {} MiB: the system is out of memory or threads ({error})",
            stack >> 20
        );
        refusal(name, &why)
    })?;
    if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
        tell(format_args!(
            "note: {name} is still running; Ctrl-C stops it"
        ));
    }
    let output = thread
        .join()
        .unwrap_or_else(|panic| panic::resume_unwind(panic));
    output.ok_or_else(|| refusal(name, "does not take this input"))
}

/// Says why a contender is not run, and what to do about it.
pub fn refusal(name: &str, why: &str) -> String {
    format!("{name} {why}; leave out --with to use the best contender")
}
