//! Catching a panic quietly, with its message and place.

use std::any::Any;
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Stop, text};

/// What a worker prints when it has caught a panic. Nothing before it explains a later crash.
pub const SURVIVED: &str = "\0survived\0";

static PRINTS_ALL: AtomicBool = AtomicBool::new(false);

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
    static TRACING: Cell<bool> = const { Cell::new(false) };
    static BACKTRACE: Cell<Option<Backtrace>> = const { Cell::new(None) };
}

/// Why code has given no value.
pub enum Unwound {
    /// With its message and place.
    Panic(String),
    /// A program that it called has no answer.
    Stop(Stop),
}

pub fn catch<T>(code: impl FnOnce() -> T) -> Result<T, Unwound> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);

    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    CATCHING.set(outer);
    result.map_err(unwound)
}

fn unwound(payload: Box<dyn Any + Send>) -> Unwound {
    match payload.downcast() {
        Ok(stop) => Unwound::Stop(*stop),
        Err(payload) => {
            print_if_asked(|| SURVIVED.to_owned());
            Unwound::Panic(describe(&*payload, PLACE.take()))
        }
    }
}

/// Has every panic print a line from now on. One that aborts is never caught, and a hook cannot
/// tell which those are.
pub fn print_all() {
    PRINTS_ALL.store(true, Relaxed);
}

/// Runs `code` with no line printed of its panics. If it `traces`, it gives the last one's backtrace.
pub fn traced<T>(traces: bool, code: impl FnOnce() -> T) -> (T, Option<String>) {
    let prints = PRINTS_ALL.swap(false, Relaxed);
    TRACING.set(traces);
    let result = code();
    TRACING.set(false);
    PRINTS_ALL.store(prints, Relaxed);
    (
        result,
        BACKTRACE.take().map(|it| users_frames(&it.to_string())),
    )
}

/// The frames of a backtrace between those that start a panic and ours.
fn users_frames(backtrace: &str) -> String {
    const MOST_FRAMES: usize = 64;
    const CALLERS: [&str; 2] = ["src/problem/contender.rs:", "src/problem/staged.rs:"];
    let mut frames: Vec<(&str, &str)> = Vec::new();
    for line in backtrace.lines().map(str::trim) {
        match (line.strip_prefix("at "), frames.last_mut()) {
            (Some(place), Some(frame)) => frame.1 = place,
            _ => frames.push((line.split_once(": ").map_or(line, |it| it.1), "")),
        }
    }
    // With line tables alone, an inlined frame has no path in its name.
    let is_ours = |(name, place): &(&str, &str)| {
        is_of_the_harness(name.trim_start_matches('<'))
            || CALLERS
                .iter()
                .any(|file| place.replace('\\', "/").contains(file))
    };
    let start = frames.iter().position(|it| {
        it.0.contains("rust_begin_unwind") || it.0.contains("__rust_end_short_backtrace")
    });
    let frames = &frames[start.map_or(0, |it| it + 1)..];
    let is_runtime = |name: &str| {
        ["rust_begin_unwind", "core::panicking::", "std::panicking::"]
            .iter()
            .any(|it| name.contains(it))
    };
    let frames = &frames[frames.iter().take_while(|it| is_runtime(it.0)).count()..];
    // A contender that was inlined has only our frame to show for itself.
    let end = frames
        .iter()
        .position(is_ours)
        .unwrap_or(frames.len())
        .max(1);
    let line = |(name, place): &(&str, &str)| match *place {
        "" => (*name).to_owned(),
        place => format!("{name}\n    at {place}"),
    };
    Vec::from_iter(frames.iter().take(end.min(MOST_FRAMES)).map(line)).join("\n")
}

/// Whether a function's path starts in one of the crates that call contenders.
pub fn is_of_the_harness(path: &str) -> bool {
    ["bakeoff::", "bakeoff_worker::", "bakeoff_protocol::"]
        .iter()
        .any(|it| path.starts_with(it))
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
            BACKTRACE.set(TRACING.get().then(Backtrace::force_capture));
        } else if !is_printed {
            earlier(info);
        }
    }));
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_inlined_frame_of_ours_ends_a_backtrace() {
        let backtrace =
            "0: step\n at ./a.rs:1:1\n1: {closure#1}\n at ./src/problem/contender.rs:5:7\n2: main";
        assert_eq!(super::users_frames(backtrace), "step\n    at ./a.rs:1:1");
    }
}
