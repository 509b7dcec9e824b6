//! `--against`: giving the problems of a run their twins.

use analysis::DEFAULT_FAIL_ABOVE;
use builds::Builds;
use check::Settings;
use protocol::{Description, Stop};
use remote::Twins;
use results::{Against, Code};

use super::flags::Flags;
use super::{Host, say};

/// The other build that a run is compared with.
pub(super) struct Earlier {
    builds: Builds,
    /// Whether either build has arguments of its own.
    has_arguments: bool,
    pub against: Against,
}

impl Earlier {
    /// Builds the twin, if the flags ask for one.
    pub fn build(host: &Host, flags: &Flags, settings: &Settings) -> Result<Option<Self>, String> {
        let Some(revision) = flags.against.clone() else {
            return Ok(None);
        };
        if settings.in_process {
            return Err(
                "--against runs each build in a process of its own: unset BAKEOFF_IN_PROCESS"
                    .into(),
            );
        }
        let builds = builds::build(&host.target, &revision, !flags.check_only, say)?;
        let others = host.target.replacement.iter().chain([&builds.twin]);
        let has_arguments = others.clone().any(|it| it.has_arguments);
        let against = Against {
            revision,
            commit: builds.twin.commit.clone(),
            fail_above: flags.fail_above.unwrap_or(DEFAULT_FAIL_ABOVE),
            shuffled_layouts: builds.both.iter().all(|it| !it.layouts.is_empty()),
            notes: others.flat_map(|it| it.notes.clone()).collect(),
            allowed: Vec::new(),
        };
        Ok(Some(Self {
            builds,
            has_arguments,
            against,
        }))
    }

    /// A sentence for whoever has committed a change, and then names that very commit.
    pub fn note_on_same_code(&self, today: &Code) -> Option<String> {
        let Against {
            revision, commit, ..
        } = &self.against;
        let is_same = commit.is_some() && today.commit == *commit && today.dirty == Some(false);
        (is_same && !self.has_arguments).then(|| format!(
            "Nothing has changed since `{revision}`, so the code was compared with itself. To judge the last commit, use `--against HEAD^`."
        ))
    }

    /// The flags that name it for good, since a name such as `HEAD` moves.
    pub fn flags(&self) -> [String; 2] {
        ["--against".to_owned(), self.builds.twin.pinned.clone()]
    }

    /// The runner of a problem with this `index` and of its twins, and what its results say of them.
    pub fn runner(
        &self,
        host: &Host,
        problem: &Description,
        index: usize,
    ) -> Result<(Twins, Against), String> {
        let mut against = self.against.clone();
        let label = &host.labels[index];
        let theirs = (self.builds.twin.labels.iter().position(|it| it == label)).ok_or(format!(
            "the twin at `{}` lacks `{label}`",
            against.revision
        ))?;
        match Twins::new(
            problem.clone(),
            |it, is_earlier| host.worker(it, if is_earlier { theirs } else { index }),
            self.builds.both.each_ref(),
            &against.revision,
        ) {
            Ok((twins, gaps)) => {
                against.notes.extend(gaps);
                Ok((twins, against))
            }
            Err(Stop::Unavailable(cause)) => Err(cause),
            Err(_) => Err("the twin was stopped".to_owned()),
        }
    }
}
