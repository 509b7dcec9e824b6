//! What a run works on, once its sources are built. Each worker makes the same problem of it.

use std::ffi::{OsStr, OsString};
use std::fmt::Debug;
use std::path::Path;
use std::time::Duration;

use bakeoff::Problem;
use serde::{Deserialize, Serialize};
use worker::program::{self, Program, ProgramError};

use super::command::{self, Command};
use super::flags::Flags;
use super::judge::Judge;
use crate::problems::BuiltIn;

const GENERATED_SIZE: usize = 1_000;

/// What a worker, a generator and a checker may use. An output may be a sixteenth of it.
const OWN_MEMORY: usize = 1 << 30;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub source: Source,
    /// The one input to try.
    pub replay: Option<OsString>,
    pub programs: Vec<Command>,
    pub judge: Judge,
    /// That of a generator.
    pub min_size: usize,
    pub max_size: usize,
    time_limit: Duration,
    memory_bytes: usize,
}

#[derive(Serialize, Deserialize)]
pub enum Source {
    Problem { problem: BuiltIn, is_wide: bool },
    Generator(Command),
    Cases(OsString),
}

impl Job {
    /// What can be said against the flags is said before anything is built.
    pub fn new(flags: &Flags) -> Result<Self, String> {
        let problem = flags.problem.as_deref().map(BuiltIn::named).transpose()?;
        let max_size = max_size(problem, flags)?;
        let min_size = flags.min_size.unwrap_or(1);
        if min_size > max_size {
            return Err(format!("--min-size is above the largest size, {max_size}"));
        } else if problem == Some(BuiltIn::Robot)
            && (flags.checker.is_some() || flags.tolerance.is_some())
        {
            return Err(
                "robot judges a program's commands, so it takes no --checker or --tolerance".into(),
            );
        } else if flags.generator.is_some() && flags.checker.is_none() && flags.programs.len() < 2 {
            return Err(
                "--generator needs two programs, the reference first, or a --checker".into(),
            );
        }
        let helper = |typed: &OsStr| Command::new(typed, flags, OWN_MEMORY);
        let programs = flags
            .programs
            .iter()
            .map(|it| Command::new(it, flags, flags.memory_limit));
        let mut programs = programs.collect::<Result<Vec<_>, _>>()?;
        tell_apart(&mut programs, &flags.programs);
        Ok(Self {
            source: match (problem, &flags.generator, &flags.cases) {
                (Some(problem), ..) => Source::Problem {
                    problem,
                    is_wide: flags.wide,
                },
                (_, Some(generator), _) => Source::Generator(helper(generator)?),
                (_, _, folder) => Source::Cases(
                    folder
                        .clone()
                        .expect("clap requires one of the three")
                        .into(),
                ),
            },
            replay: flags.replay.clone().map(Into::into),
            programs,
            judge: match &flags.checker {
                Some(checker) => Judge::Checker(helper(checker)?),
                None => Judge::Words(flags.tolerance),
            },
            min_size,
            max_size,
            time_limit: flags.time_limit,
            memory_bytes: flags.memory_limit,
        })
    }

    pub fn replayed(&self) -> Option<&Path> {
        self.replay.as_deref().map(Path::new)
    }

    pub fn has_reference(&self) -> bool {
        matches!(self.source, Source::Generator(_)) && self.programs.len() > 1
    }

    /// Gives a problem its limits, and a contender for each program, which `call` has answer an input.
    pub fn with_programs<I: Debug + 'static, O: Debug + 'static>(
        &self,
        problem: Problem<I, O>,
        call: fn(&Program, &I) -> Result<O, ProgramError>,
    ) -> Problem<I, O> {
        // Past a judge's limits, or at a size that we chose, being slow is no mistake.
        let is_judged = matches!(
            self.source,
            Source::Problem { is_wide: false, .. } | Source::Cases(_)
        );
        let problem = problem.time_limit(self.time_limit).memory_limit(OWN_MEMORY);
        let mut commands = Vec::from_iter(&self.programs);
        if let Source::Generator(generator) = &self.source {
            commands.push(generator);
        }
        if let Judge::Checker(checker) = &self.judge {
            commands.push(checker);
        }
        let links = commands.iter().map(|it| it.link.clone()).collect();
        let mut problem = program::of_command(problem.check_up_to(self.max_size), is_judged, links);
        for (place, command) in self.programs.iter().enumerate() {
            let program = command.program().with_memory_limit(self.memory_bytes);
            let describe = |entry| program::starting(entry, move |input| call(&program, input));
            problem = match place == 0 && self.has_reference() {
                true => problem.reference_with(&command.name, describe),
                false => problem.contender_with(&command.name, describe),
            };
        }
        problem
    }

    /// Those of `sizes` that are well below the largest, and that one.
    pub fn sizes_from(&self, sizes: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let smaller = sizes
            .into_iter()
            .take_while(|&it| it <= self.max_size / 3 * 2);
        smaller.chain([self.max_size]).collect()
    }
}

/// Files of one name get their folders back, and a program that is given twice gets a number.
fn tell_apart(programs: &mut [Command], typed: &[OsString]) {
    let names = Vec::from_iter(programs.iter().map(|it| it.name.clone()));
    for (place, program) in programs.iter_mut().enumerate() {
        let mut all = names.iter().zip(typed);
        if all.any(|(name, other)| *name == program.name && *other != typed[place]) {
            program.name = command::on_one_line(&typed[place]);
        }
        let before = typed[..place]
            .iter()
            .filter(|it| **it == typed[place])
            .count();
        program
            .name
            .extend((before > 0).then(|| format!(" ({})", before + 1)));
    }
}

fn max_size(problem: Option<BuiltIn>, flags: &Flags) -> Result<usize, String> {
    let asked = flags.max_size.map(usize::from);
    let Some(problem) = problem else {
        let size = asked.unwrap_or(GENERATED_SIZE);
        // A generator may read it as a 32-bit number.
        return i32::try_from(size)
            .map(|_| size)
            .map_err(|_| format!("--max-size is at most {}", i32::MAX));
    };
    let (judged, wide, most) = match problem {
        BuiltIn::Hilbert => (15, 32, 32),
        BuiltIn::Queue => (50, 10_000, 1_000_000),
        BuiltIn::Robot => (100 * 200, 256 * 256, 1_024 * 1_024),
    };
    match (asked, flags.wide) {
        (Some(size), true) if size > most => {
            Err(format!("--max-size is at most {most} for this problem"))
        }
        (Some(size), false) if size > judged => Err(format!(
            "the judge's sizes end at {judged}; --wide goes past them"
        )),
        (size, is_wide) => Ok(size.unwrap_or(if is_wide { wide } else { judged })),
    }
}
