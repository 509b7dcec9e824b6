//! `bakeoff stress`: check programs in any language against each other, and time them.
//!
//! It only describes a problem, whose contenders are the programs. The harness does the rest.

mod build;
mod built_in;
mod command;
mod failure;
mod files;
mod flags;
mod java;
mod job;
mod judge;
mod language;
mod reading;
mod robot;
mod run;
mod shell;
mod streams;
mod texts;

pub use flags::Flags;

use std::collections::BTreeSet;
use std::time::Duration;
use std::{fs, thread};

use bakeoff::Problem;
use bakeoff::internal::{erase, serve_if_worker};
use check::Until;

use self::run::{Evidence, Stress};
use crate::Outcome;
use crate::problems::BuiltIn;
use failure::Texts;
use job::{Job, Source};

/// The subcommand that makes this executable a worker.
pub const WORKER: &str = "stress-worker";

const USUAL_COUNT: u64 = 2_000;
const USUAL_BUDGET: Duration = Duration::from_secs(10);

pub fn run(flags: &Flags) -> Outcome {
    let job = Job::new(flags)?;
    match job.source {
        Source::Problem {
            problem: BuiltIn::Robot,
            is_wide,
        } => run_on(robot::problem(&job, is_wide)?, &job, flags, &robot::texts),
        _ => run_on(texts::problem(&job)?, &job, flags, &|it| {
            texts::texts(&job, it)
        }),
    }
}

/// Serves the run that started this process with its job.
pub fn serve(job: &str) -> Outcome {
    serve_if_worker(|_| {
        let job: Job = serde_json::from_str(job).expect("the command has written it");
        let problem = match job.source {
            Source::Problem {
                problem: BuiltIn::Robot,
                is_wide,
            } => robot::problem(&job, is_wide).map(erase),
            _ => texts::problem(&job).map(erase),
        };
        problem.unwrap_or_else(|error| panic!("{error}"))
    });
    Err(format!("only `bakeoff stress` starts `{WORKER}`").into())
}

fn run_on<I: 'static, O: 'static>(
    problem: Problem<I, O>,
    job: &Job,
    flags: &Flags,
    texts_of: &dyn Fn(&Evidence<I, O>) -> Texts,
) -> Outcome {
    if let Some(folder) = &flags.out {
        // Now, and not after the run.
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot write to {}: {error}", folder.display()))?;
    }
    let tools = BTreeSet::from_iter(job.programs.iter().filter_map(|it| it.tool.as_deref()));
    let asked = Stress {
        worker_arguments: vec![WORKER.to_owned(), serde_json::to_string(job)?],
        seed: flags.seed,
        until: until(flags),
        jobs: flags.jobs.map_or_else(
            || thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        ),
        measures: !flags.check_only && flags.replay.is_none(),
        out: flags.out.clone(),
        command: shell::own_command(),
        compiler: match tools.is_empty() {
            true => "no compiler".to_owned(),
            false => Vec::from_iter(tools).join("; "),
        },
    };
    Ok(run::stress(problem, &asked, &|evidence, report| {
        failure::present(&texts_of(&evidence), evidence.contender, job, flags, report);
    })?)
}

/// With neither flag, every size or every file is tried, however long that takes.
fn until(flags: &Flags) -> Until {
    let is_usual = flags.count.is_none() && flags.budget.is_none();
    Until {
        count: flags
            .count
            .map_or(if is_usual { USUAL_COUNT } else { u64::MAX }, u64::from),
        budget: flags.budget.unwrap_or(if is_usual {
            USUAL_BUDGET
        } else {
            Duration::MAX
        }),
        finishes_a_pass: is_usual,
    }
}
