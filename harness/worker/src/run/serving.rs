//! The worker's side: answer requests until the parent is gone.

use std::hint::black_box;
use std::io::{self, Read};
use std::rc::Rc;
use std::{env, process, thread};

use protocol::wire::THREAD;

#[cfg(feature = "timing")]
use corosensei::stack::{DefaultStack, Stack};

use protocol::activity::Activity;
use protocol::panics::{self, Unwound};
use protocol::wire::{ASSIGNMENT, Assignment, receive, send};
use protocol::{Limits, Names, Runner};
use sys::Channel;

use crate::problem::AnyProblem;
use crate::run::{InProcess, program, strict};

/// Makes the problem with an index.
type Build<'a> = Box<dyn FnOnce(usize) -> AnyProblem + Send + 'a>;

/// If this process was started as a worker, becomes one for the problem that `build` makes of an index.
pub fn serve_if_worker(build: impl FnOnce(usize) -> AnyProblem + Send) {
    serve_if_asked(Box::new(build));
}

/// Were it generic, the user's crate would compile the whole protocol again after each edit.
fn serve_if_asked(build: Build) {
    program::launch_if_asked();
    let Ok(assignment) = env::var(ASSIGNMENT) else {
        return;
    };
    sys::forbid_core_files();
    panics::print_all();
    let assignment: Assignment = serde_json::from_str(&assignment).unwrap_or_else(|e| quit(e));
    let channel = sys::take_channel().unwrap_or_else(|error| quit(error));
    let activity = activity_in(&assignment).unwrap_or_else(|error| quit(error));
    let answer = || match panics::catch(|| answer(&channel, &assignment, build)) {
        Ok(Ok(())) => process::exit(0),
        Ok(Err(error)) => quit(error),
        Err(Unwound::Panic(message)) => quit(message),
        Err(Unwound::Stop(stop)) => quit(format!("{stop:?}")),
    };
    #[cfg(feature = "timing")]
    if assignment.is_lone && sys::end_with_parent() {
        let stack = DefaultStack::new(assignment.stack_bytes).unwrap_or_else(|error| quit(error));
        return sys::with_overflow_named(stack.limit().get(), || {
            corosensei::on_stack(stack, answer)
        });
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().name(THREAD.into());
        let spawned = (builder.stack_size(assignment.stack_bytes)).spawn_scoped(scope, answer);
        spawned.unwrap_or_else(|error| quit(error));
        // This thread stays free, so that even a contender in an endless loop ends with its parent.
        sys::wait_for_parent_to_end(&channel);
        activity.kill_programs();
        sys::kill_own_group()
    })
}

fn activity_in(assignment: &Assignment) -> io::Result<Activity> {
    Ok(Activity::new(sys::open_shared_words(&assignment.activity)?))
}

fn quit(error: impl std::fmt::Display) -> ! {
    eprintln!("{error}");
    process::exit(1)
}

/// Returns when the parent has no more requests.
fn answer(mut channel: &Channel, assignment: &Assignment, build: Build) -> io::Result<()> {
    sys::prefer_fast_cores();
    let activity = activity_in(assignment)?;
    let names: Names = receive(|bytes| channel.read_exact(bytes))?;
    let mut problem = build(assignment.problem);
    let lacking = problem.arrange(&names);
    (problem.contenders.iter_mut()).for_each(|it| it.name += &assignment.suffix);
    let _padding = black_box(Vec::<u8>::with_capacity(assignment.padding_bytes));
    if assignment.is_strict {
        strict::reserve_pages();
    }
    let mut runner = InProcess::showing(Rc::new(problem), activity, assignment.remembered.clone());
    let resting_bytes = sys::own_data_bytes();
    send(channel, &lacking)?;

    let mut memory_limit = 0;
    while let Ok((limits, counts_reserved, request)) =
        receive::<(Limits, bool, _)>(|bytes| channel.read_exact(bytes))
    {
        runner.set_limits(limits);
        let memory_bytes = if counts_reserved {
            limits.memory_bytes
        } else {
            usize::MAX
        };
        if let Some(resting) = resting_bytes.filter(|_| memory_limit != memory_bytes) {
            memory_limit = memory_bytes;
            sys::limit_own_data(resting.saturating_add(memory_bytes));
        }
        send(channel, &runner.ask(request))?;
    }
    Ok(())
}
