//! Linking one build several times, with its functions in other orders.
//!
//! Where a function lies can change its time by tens of percent, and any edit moves some. Over many
//! orders that is noise, and no longer a bias. Only the linker has the objects, so rustc is given
//! this executable as its linker, which calls the real one once for each order.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io, thread};

use serde::{Deserialize, Serialize};

use super::errors::cannot;

/// Each round of a point has the next.
const COUNT: usize = 24;

/// The file that names the executable whose layouts a folder holds.
const STAMP: &str = "of";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Layouts {
    folder: PathBuf,
    seed: usize,
}

impl Layouts {
    /// Their seeds come after this one.
    pub fn new(folder: PathBuf, seed: usize) -> Option<Self> {
        sys::LINKS_ELF.then_some(Self { folder, seed })
    }

    /// Those of an executable, unless the folder has been used for another, or for an earlier link of this one.
    pub fn of(&self, executable: &Path) -> Option<Vec<PathBuf>> {
        (fs::read_to_string(self.folder.join(STAMP)).ok()? == identity(executable).ok()?).then(
            || {
                let all = Vec::from_iter((0..COUNT).map(|number| self.path(number)));
                let is_whole = all.iter().all(|it| it.is_file());
                if is_whole { all } else { Vec::new() }
            },
        )
    }

    pub fn stamp(&self, executable: &Path) -> Result<(), String> {
        let stamp = self.folder.join(STAMP);
        (identity(executable).and_then(|it| sys::files::replace(&stamp, it)))
            .map_err(cannot("write", &stamp))
    }

    /// Empties the folder, ahead of a link.
    pub fn clear(&self) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        fs::remove_dir_all(&self.folder)?;
        fs::create_dir(&self.folder)
    }

    fn path(&self, number: usize) -> PathBuf {
        self.folder.join(number.to_string())
    }

    /// Only lld can shuffle. With another linker the first try fails, and the folder stays empty.
    pub fn link(&self, linker: &str) {
        let link = |number: usize| {
            let mut linker = Command::new(linker);
            linker.args(env::args_os().skip(1));
            for sections in [".text*", ".rodata*"] {
                linker.arg(format!(
                    "-Wl,--shuffle-sections={sections}={}",
                    self.seed + number + 1
                ));
            }
            // Of two `-o`, the last counts.
            let output = linker.args(["-s", "-o"]).arg(self.path(number)).output();
            output.is_ok_and(|it| it.status.success())
        };
        let threads = thread::available_parallelism()
            .map_or(1, usize::from)
            .min(4);
        thread::scope(|scope| {
            for first in 0..threads {
                scope.spawn(move || (first..COUNT).step_by(threads).all(link));
            }
        });
    }
}

fn identity(executable: &Path) -> io::Result<String> {
    Ok(format!(
        "{executable:?} {:?}",
        fs::metadata(executable)?.modified()?
    ))
}
