//! Compiling criterion and divan so that their benchmarks take turns with another build's, on one core.
//!
//! Before 0.5 criterion's flags take only whole seconds, and in any version a group's own settings outrank
//! them. So in our own target folder it is compiled from a copy, in which a few lines come before its
//! sampling. They run the benchmark's own loop for as many iterations as they are asked for.
//! Divan's flags do for a turn, so its copy only moves to the core as it starts.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::tree;

/// The variable that names the core of a divan benchmark.
pub const CORE_VARIABLE: &str = "BAKEOFF_CORE";

/// From 0.3.0 to 0.8, each benchmark of criterion's begins with this line of this file.
const FILE: &str = "src/analysis/mod.rs";
const LINE: &str = "criterion.report.benchmark_start(id, report_context);";

/// It speaks over its stdin, which is a socket, as `bakeoff_calls::time` does.
const TURNS: &str = r#"
    {
        use std::io::{BufRead, Write};
        #[no_mangle]
        #[inline(never)]
        fn bakeoff_counted(code: &mut dyn FnMut() -> f64) -> f64 {
            crate::black_box(code())
        }
        let mut channel = std::mem::ManuallyDrop::new(unsafe { <std::fs::File as std::os::unix::io::FromRawFd>::from_raw_fd(0) });
        let mut said = id.id().replace('\n', " ");
        loop {
            let mut asked = String::new();
            channel.write_all((said + "\n").as_bytes()).and_then(|()| std::io::stdin().lock().read_line(&mut asked)).unwrap();
            let mut words = asked.split_whitespace();
            let count = words.next().unwrap().parse::<u64>().unwrap();
            crate::bakeoff_move_to(words.next());
            match count {
                0 => break,
                count => said = bakeoff_counted(&mut || routine.bench(&criterion.measurement, &[count], parameter)[0]).to_string(),
            }
        }
        if crate::black_box(true) {
            return;
        }
    }
"#;

/// It does what `sys::move_to_core` does, in a crate that cannot depend on that.
const MOVE: &str = r#"
fn bakeoff_move_to(core: Option<&str>) {
    extern "C" {
        fn sched_getaffinity(thread: i32, bytes: usize, cores: *mut [u8; 128]) -> i32;
        fn sched_setaffinity(thread: i32, bytes: usize, cores: *const [u8; 128]) -> i32;
    }
    let (mut allowed, mut one) = ([0; 128], [0; 128]);
    if let Some(core) = core.and_then(|it| it.parse::<usize>().ok()).filter(|&it| it < 1024) {
        one[core / 8] = 1 << (core % 8);
        unsafe {
            if sched_getaffinity(0, 128, &mut allowed) == 0 {
                sched_setaffinity(0, 128, &one);
                sched_setaffinity(0, 128, &allowed);
            }
        }
    }
}
"#;

fn at_start() -> String {
    format!(
        r#"
#[used]
#[link_section = ".init_array"]
static BAKEOFF_START: extern "C" fn() = {{
    extern "C" fn start() {{
        bakeoff_move_to(std::env::var({CORE_VARIABLE:?}).ok().as_deref());
    }}
    start
}};
"#
    )
}

/// It changes with the lines that are added, which Cargo cannot see.
pub(super) fn hash() -> u64 {
    protocol::text::hash(&[TURNS, MOVE, &at_start()].concat())
}

/// If rustc is about to compile one of those crates from this `root` file in this package's `folder`: the root of the copy, which is made in `out`.
pub(super) fn copy(
    name: &str,
    folder: &Path,
    root: &Path,
    out: &Path,
) -> io::Result<Option<PathBuf>> {
    let analysis = (name
        .contains("criterion")
        .then(|| fs::read_to_string(folder.join(FILE)).ok()))
    .flatten()
    .filter(|it| it.contains(LINE));
    let root = std::path::absolute(root)?;
    let (Ok(root), true) = (
        root.strip_prefix(folder),
        analysis.is_some() || name == "divan",
    ) else {
        return Ok(None);
    };
    let copy = out
        .join("bakeoff-patched")
        .join(folder.file_name().unwrap_or_default());
    tree::make_room(&copy)
        .and_then(|()| tree::copy(folder, &copy))
        .map_err(io::Error::other)?;
    let mut library = fs::read_to_string(copy.join(root))? + MOVE;
    match analysis {
        Some(text) => sys::files::replace(
            &copy.join(FILE),
            text.replacen(LINE, &(TURNS.to_owned() + LINE), 1),
        )?,
        None => library += &at_start(),
    }
    sys::files::replace(&copy.join(root), library)?;
    // Cargo watches only the copy, and builds again if that is newer than the start of the last build.
    // That is needless for what Cargo has unpacked, which nobody edits.
    if folder.join(".cargo-ok").exists() {
        tree::date(&copy, SystemTime::UNIX_EPOCH).map_err(io::Error::other)?;
    }
    Ok(Some(copy.join(root)))
}
