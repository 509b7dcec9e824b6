//! What a program needs to know of the runner that calls it. The closures between them pass nothing on.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use protocol::activity::{self, Activity};
use protocol::{Description, Limits, Party};

use super::remembered::{Entry, Remembered};

/// So many equal lines in a row are shown of a program's stderr.
const MOST_REPEATS: usize = 8;

/// A program's way to the runner that is calling it. A problem has each of these, and its runner sets them.
#[derive(Clone, Default)]
pub struct Link(Rc<RefCell<Option<Rc<Context>>>>);

impl Link {
    pub(super) fn context(&self) -> Rc<Context> {
        let outside_any_runner =
            || Context::with_limits(Limits::DEFAULT, Activity::private()).into();
        Rc::clone(self.0.borrow_mut().get_or_insert_with(outside_any_runner))
    }
}

/// What the calls are for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::run) enum Purpose {
    Checking,
    /// The same, and what a program writes to stderr is passed on.
    Showing,
    Timing,
    /// The program is started anew, and is stopped as soon as it has started up.
    StartUp,
    PeakMemory,
}

pub(in crate::run) struct Context {
    pub(super) activity: Activity,
    pub(super) declared: Limits,
    pub limits: Cell<Limits>,
    pub purpose: Cell<Purpose>,
    has_reference: bool,
    remembered: Option<Remembered>,
    /// Whether the reference is asked again where a failure is looked into, to see if it is flaky.
    doubts_reference: bool,
    /// Whether it has been asked for the input that is loaded.
    pub has_asked: Cell<bool>,
    /// What the calls that were answered from memory took when they were made.
    pub remembered_time: Cell<Duration>,
    /// What the last call found, if that was its purpose.
    pub startup: Cell<Option<Duration>>,
    pub peak_bytes: Cell<Option<usize>>,
}

impl Context {
    /// Answers are remembered in `folder`, if there is one.
    pub fn new(problem: &Description, activity: Activity, folder: Option<PathBuf>) -> Self {
        Self {
            has_reference: !problem.contenders.is_empty() && problem.is_reference(0),
            doubts_reference: problem.doubts_reference,
            remembered: folder.map(Remembered::new),
            ..Self::with_limits(problem.limits, activity)
        }
    }

    pub(super) fn with_limits(limits: Limits, activity: Activity) -> Self {
        Self {
            activity,
            declared: limits,
            limits: limits.into(),
            purpose: Purpose::Checking.into(),
            has_reference: false,
            remembered: None,
            doubts_reference: false,
            has_asked: Cell::new(false),
            remembered_time: Cell::default(),
            startup: Cell::default(),
            peak_bytes: Cell::default(),
        }
    }

    /// Makes this the context of the programs with these `links`.
    pub fn enter(self: &Rc<Self>, links: &[Link], purpose: Purpose) {
        self.purpose.set(purpose);
        self.has_asked.set(false);
        links
            .iter()
            .for_each(|it| *it.0.borrow_mut() = Some(Rc::clone(self)));
    }

    /// Whose program is being called.
    pub(super) fn party(&self) -> Party {
        activity::party(self.activity.stamp())
    }

    /// The time that the program has now, and the time that the problem gives it.
    pub(super) fn time_limits(&self) -> [Duration; 2] {
        [self.limits.get(), self.declared].map(|it| match self.party() {
            Party::Contender(_) => it.time,
            _ => it.setup_time,
        })
    }

    /// The place of a program's answer to `input`, if that is to be remembered.
    pub(super) fn entry_for(&self, words: &[OsString], input: &[u8]) -> Option<Entry<'_>> {
        let is_checking = matches!(self.purpose.get(), Purpose::Checking | Purpose::Showing);
        let is_wanted = match self.party() {
            // It may take its randomness from the clock, and a case has to stay what it was.
            Party::Generator => true,
            Party::Contender(0) => self.has_reference && is_checking,
            _ => false,
        };
        Some(
            self.remembered
                .as_ref()
                .filter(|_| is_wanted)?
                .entry(words, input),
        )
    }

    /// Whether the reference is called for the second time in a row, and has to answer anew.
    pub(super) fn is_doubting(&self) -> bool {
        self.doubts_reference && self.party() == Party::Contender(0) && self.has_asked.replace(true)
    }

    /// A folder that goes when the run ends, however that happens to this process.
    pub(super) fn folder(&self) -> Option<&Path> {
        self.remembered.as_ref().map(|it| &*it.folder)
    }

    pub(super) fn add_remembered(&self, took: Duration, stderr: &str) {
        self.remembered_time.set(self.remembered_time.get() + took);
        self.pass_on(stderr.as_bytes());
    }

    pub(super) fn pass_on(&self, stderr: &[u8]) {
        if self.purpose.get() != Purpose::Showing {
            return;
        }
        let text = String::from_utf8_lossy(stderr).replace('\t', "    ");
        for run in Vec::from_iter(text.lines()).chunk_by(|a, b| a == b) {
            // The trace of a runaway recursion would leave room for nothing else.
            let lines = match run.len() {
                ..=MOST_REPEATS => run,
                _ => &[run[0], "… (that line again and again)"],
            };
            // There is nowhere to report that stderr is closed.
            let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
        }
    }
}
