//! Linking one build several times, with its functions in other orders.
//!
//! Where a function lies can change its time by tens of percent, and any edit moves some. Over many
//! orders that is noise, and no longer a bias. Only the linker has the objects, so rustc is given
//! this executable as its linker, which calls the real one once for each order.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, thread};

use serde::{Deserialize, Serialize};

use super::write;
use crate::sys;

/// Each round of a point has the next.
const COUNT: usize = 24;

/// It holds the [`Layouts`] that a process is to link.
const VARIABLE: &str = "BAKEOFF_LAYOUTS";

/// The file that names the executable whose layouts a folder holds.
const STAMP: &str = "of";

#[derive(Serialize, Deserialize)]
pub(super) struct Layouts {
    folder: PathBuf,
    seed: usize,
}

impl Layouts {
    /// There are none if `rustflags` name a linker, since that would replace ours.
    pub fn new(folder: &Path, seed: usize, rustflags: &[String]) -> Option<Self> {
        let folder = folder.to_owned();
        (sys::LINKS_ELF && !rustflags.iter().any(|it| it.contains("linker=")))
            .then_some(Self { folder, seed })
    }

    /// Has a `cargo rustc`, whose arguments for rustc have begun, make them.
    pub fn ask(&self, cargo: &mut Command, executable: &Path) {
        let mut linker = OsString::from("-Clinker=");
        linker.push(executable);
        cargo
            .arg(linker)
            .env(VARIABLE, serde_json::to_string(self).unwrap_or_default());
    }

    /// Those of an executable that Cargo has linked or, if it `is_fresh`, has kept. It gives nothing
    /// if the folder has since been used for another.
    pub fn of(&self, executable: &Path, is_fresh: bool) -> Result<Option<Vec<PathBuf>>, String> {
        let (stamp, name) = (
            self.folder.join(STAMP),
            executable.as_os_str().as_encoded_bytes(),
        );
        if !is_fresh {
            write(&stamp, name)?;
        } else if !fs::read(&stamp).is_ok_and(|it| it == name) {
            return Ok(None);
        }
        let all = Vec::from_iter((0..COUNT).map(|number| self.path(number)));
        Ok(Some(if all.iter().all(|it| it.is_file()) {
            all
        } else {
            Vec::new()
        }))
    }

    fn path(&self, number: usize) -> PathBuf {
        self.folder.join(number.to_string())
    }

    /// Only lld can shuffle. With another linker the first try fails, and the folder stays empty.
    fn link(&self, linker: impl Fn() -> Command + Sync) {
        let link = |number: usize| {
            let mut linker = linker();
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

/// If rustc has started this process as its linker, links, and gives the exit code.
pub(crate) fn link_if_asked() -> Option<ExitCode> {
    let layouts: Layouts = serde_json::from_str(&env::var(VARIABLE).ok()?).ok()?;
    let linker = || {
        let mut linker = Command::new(env!("BAKEOFF_LINKER"));
        linker.args(env::args_os().skip(1));
        linker
    };
    // There may be none yet.
    let _ = fs::remove_dir_all(&layouts.folder);
    let status = match layouts.folder.exists() {
        true => Err(std::io::Error::other("the old layouts cannot be removed")),
        false => fs::create_dir_all(&layouts.folder).and_then(|()| linker().status()),
    };
    let is_linked = status
        .inspect_err(|error| eprintln!("{error}"))
        .is_ok_and(|it| it.success());
    if is_linked {
        layouts.link(linker);
    }
    Some(ExitCode::from(u8::from(!is_linked)))
}
