//! `cargo bakeoff check`: the check of `cargo test`, with a search by coverage, and the lines that never ran.

mod guided;
mod kept;
mod kinds;

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use builds::Tests;
use builds::instrumented::OwnPackages;
use check::{Check, Turn};
use clap::Parser;
use driver::{Flags, Guide, News};
use protocol::search::Vocabulary;
use protocol::{Build, Runner, Stop};
use remote::Worker;
use results::Coverage;

use crate::Outcome;
use crate::coverage::{self, Counts, Mapping, Processor};
use crate::search::Literals;
use crate::test_target::TestArgs;
use guided::Guided;

#[derive(clap::Args)]
pub struct Args {
    /// Check only what has one of these in its `problem/shape/contender`. The reference always runs
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// The seed of the search [default: $BAKEOFF_SEED, else a fixed one]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Search for this long in all [default: a few seconds for each problem]
    #[arg(long, value_name = "SECONDS", value_parser = driver::seconds, allow_negative_numbers = true)]
    budget: Option<Duration>,
    /// Where to write the report [default: $BAKEOFF_OUT, else target/bakeoff]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Fail if a line never ran, of the functions that the contenders entered
    #[arg(long)]
    fail_unreached: bool,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
    #[command(flatten, next_help_heading = "For Cargo")]
    test: TestArgs,
}

/// What the searches of all problems share.
struct Searches {
    build: Build,
    packages: OwnPackages,
    mapping: Mapping,
    vocabulary: Vocabulary,
    /// The folder of the kept cases.
    folder: PathBuf,
    /// By problem, the command that runs its test.
    tests: Vec<String>,
    is_gate: bool,
    /// That of the problem which is being checked.
    current: RefCell<Option<Guided>>,
    counts: RefCell<Counts>,
}

pub fn run(args: &Args) -> Outcome {
    let tests = args.test.build(true)?;
    let searches = Searches::new(args, &tests)?;
    let mut flags = Flags::parse_from(["", "--check-only"]);
    (flags.filters, flags.seed, flags.budget) = (args.filters.clone(), args.seed, args.budget);
    (flags.out, flags.open) = (args.out.clone(), args.open);
    let words = ["check", "--fail-unreached"];
    Ok(args.test.drive(
        tests,
        &words[..=args.fail_unreached.into()],
        &flags,
        Some(&searches),
    ))
}

impl Searches {
    fn new(args: &Args, tests: &Tests) -> Result<Self, String> {
        let (packages, target) = (tests.instrumented.clone(), tests.target.target_folder());
        // What a build script has written is nobody's to read.
        let is_own = |file: &std::path::Path| {
            coverage::place_of(file, &packages).is_some() && !file.starts_with(&target)
        };
        let (mapping, mut literals) = (
            Mapping::read(&tests.build.executable, is_own)?,
            Literals::default(),
        );
        (mapping.files()).for_each(|it| literals.add(&coverage::source(it)));
        let test = |label: &String| {
            let words = ["cargo", "test", "--test", &args.test.name]
                .map(String::from)
                .into_iter();
            let name = label.split_once("::").map(|it| it.1.to_owned());
            let words = words.chain(args.test.cargo.words("profile")).chain(name);
            Vec::from_iter(words.map(|it| driver::quoted(&it))).join(" ")
        };
        Ok(Self {
            build: tests.build.clone(),
            vocabulary: literals.vocabulary(),
            folder: target.join("bakeoff").join("kept").join(&tests.package),
            tests: tests.told.labels.iter().map(test).collect(),
            is_gate: args.fail_unreached,
            current: RefCell::default(),
            counts: RefCell::default(),
            packages,
            mapping,
        })
    }
}

impl Guide for Searches {
    fn search(
        &self,
        index: usize,
        check: &mut Check,
        turn: Turn,
        until: Option<Instant>,
        tell: &mut dyn FnMut(News),
    ) -> Result<(), Stop> {
        let (mut current, problem) = (self.current.borrow_mut(), check.runner.problem().clone());
        let worker = || {
            let mut worker = Worker::new(problem.clone(), Vec::new(), index);
            worker.run(&self.build);
            // Only the check can tell whether what a contender reserves is held against it.
            worker.count_reserved_memory(false);
            worker
        };
        if turn == Turn::First {
            let kept = kept::File::open(&self.folder, &problem);
            return current
                .insert(Guided::new(
                    worker,
                    &self.vocabulary,
                    check.settings.seed,
                    kept,
                    until,
                ))
                .begin(check, tell);
        }
        let guided = current.take().expect("it has had its first turn");
        guided.end(check, tell, &mut self.counts.borrow_mut())
    }

    fn coverage(&self) -> Coverage {
        let lines = self.mapping.lines(&self.counts.borrow(), true);
        Coverage {
            files: coverage::files(&lines, &self.packages, &Processor::this()),
            is_gate: self.is_gate,
        }
    }

    fn replay_command(&self, index: usize) -> String {
        self.tests[index].clone()
    }
}
