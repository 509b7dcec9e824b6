//! The report of a run that is under way, which is all that is left if the run is killed.

use std::path::Path;
use std::time::Instant;
use std::{fs, io};

use analysis::analyse;
use results::Results;
use sys::files;

/// Holds the last complete results until this run has written its own report.
const PREVIOUS: &str = "previous-results.json";

/// The pages are drawn again only after this many times as long as it took to draw them.
const DRAWING_PAUSE: u32 = 20;

pub struct Interim<'a> {
    folder: &'a Path,
    /// What each of [`report::FILES`] held before the run.
    replaced: [Option<Vec<u8>>; 4],
    /// Those of a run that has found nothing yet.
    empty: Results,
    next_drawing: Instant,
}

impl<'a> Interim<'a> {
    /// Replaces the last report with a partial one, so that it cannot be taken for this run's.
    pub fn begin(folder: &'a Path, empty: Results) -> io::Result<Self> {
        let replaced = report::FILES.map(|name| fs::read(folder.join(name)).ok());
        let last = report::load(&folder.join(report::RESULTS));
        if let Some(last) = last.ok().filter(|last| last.complete) {
            report::save(&folder.join(PREVIOUS), &last)?;
        }
        report::write(folder, &analyse(&empty, None))?;
        Ok(Self {
            folder,
            replaced,
            empty,
            next_drawing: Instant::now(),
        })
    }

    /// Writes down what is finished. If it cannot, the run's own report will say why.
    pub fn update(&mut self, results: &Results) {
        let start = Instant::now();
        if start < self.next_drawing {
            let _ = report::save(&self.folder.join(report::RESULTS), results);
        } else {
            let _ = report::write(self.folder, &analyse(results, None));
            self.next_drawing = start + DRAWING_PAUSE * start.elapsed();
        }
    }

    /// Puts the last report back, unless another run has written one since.
    pub fn undo(self) -> io::Result<()> {
        let results = self.folder.join(report::RESULTS);
        if report::load(&results).as_ref() != Ok(&self.empty) {
            return Ok(());
        }
        for (name, bytes) in report::FILES.iter().zip(&self.replaced) {
            match bytes {
                Some(bytes) => files::replace(&self.folder.join(name), bytes)?,
                None => fs::remove_file(self.folder.join(name))?,
            }
        }
        if report::load(&results).is_ok_and(|last| last.complete) {
            self.end();
        }
        Ok(())
    }

    /// For when the folder holds a report that is meant to stay.
    pub fn end(self) {
        // There may be none.
        let _ = fs::remove_file(self.folder.join(PREVIOUS));
    }
}
