//! Taking figures of a closure's calls: time, heap, stack and costs.

pub(crate) mod allocator;
pub(crate) mod chosen;
mod clock;

mod outputs;
mod pacer;
mod program;
mod setup;
#[cfg(feature = "timing")]
mod stack;
pub(super) mod steps;
mod subject;
#[cfg(test)]
mod tests;

pub(super) use outputs::Outputs;
pub(super) use pacer::Pacer;
pub(super) use program::profile as profile_program;
pub(super) use subject::Subject;

use std::time::{Duration, Instant};

use protocol::{Profile, STACK_SLACK, Stop};

use crate::problem::{Calls, Observer, Receiver};

/// A leak is looked for in so many calls, for so long, or until it has taken so many bytes.
const LEAK_CALLS: usize = 4_096;
const LEAK_TIME: Duration = Duration::from_millis(2);
const LEAK_BYTES: i64 = 16 << 20;

/// Calls that take longer are too few to leak much, and too slow to make seven more of.
const LONGEST_LEAKING_CALL: Duration = Duration::from_millis(20);

/// For a new thread, Rust's own library asks a little of C's allocator beside its usual allocations.
const STD_MALLOC_BYTES: u64 = 128;
const MOST_STD_MALLOC_BYTES: u64 = 32 << 10;

pub(super) fn time_call(subject: Subject) -> Result<Duration, Stop> {
    subject.set_up()?;
    let mut outcome = Ok(());
    let time = clock::steady(&mut || outcome = subject.run_unfinished(0, 1, &mut |work| work()));
    outcome.map(|()| time)
}

pub(super) fn profile(subject: Subject) -> Result<Profile, Stop> {
    let (mut profile, mut outcome, mut output) = (Profile::default(), Ok(()), None);
    let stack_bytes = subject.problem.limits.stack_bytes;
    profile.stack_bytes = stack::depth(stack_bytes.saturating_add(STACK_SLACK), |on_stack| {
        let observer: Observer = &mut |work| profile.heap = allocator::count(|| on_stack(work));
        let keep: Receiver = &mut |slot| output = slot.take();
        profile.time =
            clock::steady(&mut || outcome = subject.run(Calls::new(0, 1, 1), observer, keep));
    });
    outcome?;
    subject.add_output_figures(&mut profile, output)?;
    subject.add_setup_figures(&mut profile)?;
    subject.add_scratch_figures(&mut profile)?;
    if let Some(heap) = profile.heap {
        let mut asked = 0;
        // A call of its own, since watching takes stack.
        subject.run_unfinished(0, 1, &mut |work| asked = allocator::malloc_bytes(work))?;
        if asked > (STD_MALLOC_BYTES * heap.allocations).min(MOST_STD_MALLOC_BYTES) {
            (profile.heap, profile.malloc_bytes) = (None, Some(asked));
        }
    }
    if profile.time <= LONGEST_LEAKING_CALL {
        profile.leaked_bytes = leaked_bytes(subject)?;
    }
    Ok(profile)
}

/// What a call adds to the heap, if that grows in each of three runs of calls, each twice as long.
/// Then a list that doubles its room is seen to grow, and a buffer that is filled once is not.
fn leaked_bytes(subject: Subject) -> Result<u64, Stop> {
    let (start, mut calls, mut growths) = (Instant::now(), 1, Vec::new());
    loop {
        let mut outcome = Ok(());
        let call = |_| subject.run_unfinished(0, 1, &mut |work| work());
        let growth = allocator::growth(|| outcome = (0..calls).try_for_each(call));
        outcome?;
        growths.push(growth.max(0) as u64 / calls as u64);
        let is_enough = calls >= LEAK_CALLS || growth > LEAK_BYTES || start.elapsed() > LEAK_TIME;
        if let [.., a, b, c] = growths[..]
            && is_enough
        {
            return Ok(a.min(b).min(c));
        }
        calls *= 2;
    }
}

/// Makes a call on each input but the last of several, for callgrind to count.
pub(super) fn counted_calls(subject: Subject) -> Result<(), Stop> {
    // What a contender sets up once is not counted, and no counted call meets this input again.
    let last = subject.pool.len() - 1;
    subject.run_unfinished(last, 1, &mut |work| work())?;
    sys::set_instrumented(true);
    // A block of no calls counts our own share.
    subject.run_unfinished(0, 0, &mut bakeoff_counted)?;
    (0..last.max(1)).try_for_each(|it| subject.run_unfinished(it, 1, &mut bakeoff_counted))
}

/// Callgrind zeroes its counters where this begins, and writes them out where it ends.
#[unsafe(no_mangle)]
#[inline(never)]
fn bakeoff_counted(work: &mut dyn FnMut()) {
    work();
    // Keeps the call above from becoming a jump.
    std::hint::black_box(());
}

// Only `main!` asks for this figure, and the crate that takes it comes with that.
#[cfg(not(feature = "timing"))]
mod stack {
    pub fn depth(_: usize, work: impl FnOnce(crate::problem::Observer)) -> Option<u64> {
        work(&mut |work| work());
        None
    }
}
