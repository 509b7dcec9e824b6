//! Catching a panic quietly, with its message and place.

use std::any::Any;
use std::cell::Cell;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::text;

/// What a worker prints when it has caught a panic. Nothing before it explains a later crash.
pub(super) const SURVIVED: &str = "\0survived\0";

static PRINTS_ALL: AtomicBool = AtomicBool::new(false);

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

pub(super) fn catch<T>(code: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);

    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    CATCHING.set(outer);
    result.map_err(|payload| {
        print_if_asked(|| SURVIVED.to_owned());
        describe(&*payload, PLACE.take())
    })
}

/// Has every panic print a line from now on. One that aborts is never caught, and a hook cannot
/// tell which those are.
pub(super) fn print_all() {
    PRINTS_ALL.store(true, Relaxed);
}

fn print_if_asked(line: impl FnOnce() -> String) -> bool {
    let is_asked = PRINTS_ALL.load(Relaxed);
    if is_asked {
        // There is nowhere to report that stderr is closed.
        let _ = io::stderr().write_all(format!("\n{}\n", line()).as_bytes());
    }
    is_asked
}

fn describe(payload: &(dyn Any + Send), place: Option<String>) -> String {
    let message = (payload.downcast_ref::<String>().map(String::as_str))
        .or(payload.downcast_ref::<&str>().copied())
        .unwrap_or("no message");
    match place {
        Some(place) => format!("panicked at {place}: {message}"),
        None => format!("panicked: {message}"),
    }
}

/// The hook before ours would print every panic of a shrink, and libFuzzer's would abort.
fn install_hook() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let place = || info.location().map(ToString::to_string);
        let is_printed = print_if_asked(|| text::brief(&describe(info.payload(), place())));
        if CATCHING.get() {
            PLACE.set(place());
        } else if !is_printed {
            earlier(info);
        }
    }));
}
