//! A build of a target that is not today's: the twin, or one that takes the place of today's.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use cargo_metadata::Artifact;
use protocol::{Build, Introduction};

use super::layouts::Layouts;
use super::slot::Slot;
use super::source::Wanted;
use super::target::Target;
use super::today::Today;
use super::twin::Twin;

/// Which of the two builds of a comparison it is.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Later,
    Earlier,
}

impl Part {
    fn folder(self, target: &Target) -> PathBuf {
        let folder = target.target_folder().join("bakeoff-builds");
        match self {
            Self::Later => folder.join("later"),
            Self::Earlier => folder,
        }
    }

    /// The two have no layout in common.
    fn layouts(self, slot: &Slot) -> Option<Layouts> {
        match self {
            Self::Later => Layouts::new(slot.folder.join("layouts-of-today"), 0),
            Self::Earlier => Layouts::new(slot.folder.join("layouts"), 1_000),
        }
    }
}

pub struct Other {
    pub(super) build: Build,
    /// What it calls each of its problems.
    pub labels: Vec<String>,
    /// That of its source, if that is a revision.
    pub commit: Option<String>,
    /// A name for it that will still mean the same when a branch has moved.
    pub pinned: String,
    /// Whether it has arguments of its own.
    pub has_arguments: bool,
    /// What cannot be compared, a sentence each.
    pub notes: Vec<String>,
    today: Today,
    /// The parts of today's build that Cargo has not noticed a change in.
    stale: Vec<Artifact>,
    /// Until it is dropped, no other run replaces any of the executables.
    slot: Slot,
}

impl Other {
    /// Builds the one with this `name`. Unless it `will_time`, it gets no other layouts.
    pub(super) fn new(
        target: &Target,
        name: &str,
        part: Part,
        will_time: bool,
        say: fn(&str),
    ) -> Result<Self, String> {
        let invocation = target.invocation();
        let wanted = Wanted::named(name, &target.folder, &invocation.folder)?;
        let slot = Slot::take(part.folder(target), say)?;
        let today = Today::new(invocation, target)?;
        say(&match part {
            Part::Later => format!("Building {name}, in place of today's code"),
            Part::Earlier => format!("Building {name}, as the twin"),
        });
        let mut twin = Twin::new(&today, &wanted, &slot, name);
        let (build, stale) = twin.build(part.layouts(&slot).filter(|_| will_time))?;
        Ok(Self {
            labels: twin.labels,
            notes: twin.notes,
            commit: wanted.commit(),
            pinned: wanted.pinned(),
            has_arguments: !wanted.arguments.is_empty(),
            build,
            today,
            stale,
            slot,
        })
    }

    /// Today's build, ready to be compared with this one.
    pub(super) fn todays(&self, will_time: bool) -> Result<Build, String> {
        let layouts = Part::Later.layouts(&self.slot).filter(|_| will_time);
        self.today.build(layouts, &self.stale)
    }

    /// Has it describe its problems, in the surroundings that its workers will have.
    pub(super) fn introduction(&self) -> Option<Introduction> {
        let answers = sys::files::temporary().tempdir().ok()?;
        let surroundings = self.build.surroundings.as_ref()?;
        let mut command = Command::new(&self.build.executable);
        surroundings.give_to(&mut command);
        Introduction::ask_for(&mut command, answers.path(), true);
        command.stdout(Stdio::null()).status().ok()?;
        let package = surroundings.environment.get(OsStr::new("CARGO_PKG_NAME"))?;
        Introduction::read(answers.path(), package.to_str()?)?.ok()
    }
}
