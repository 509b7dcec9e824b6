//! Compiling criterion so that its benchmarks take turns with another build's.
//!
//! Before 0.5 its flags take only whole seconds, and in any version a group's own settings outrank
//! them. So in our own target folder it is compiled from a copy, in which a few lines come before its
//! sampling. They run the benchmark's own loop for as many iterations as they are asked for.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::tree;

/// From 0.3.0 to 0.8, each benchmark begins with this line of this file.
const FILE: &str = "src/analysis/mod.rs";
const LINE: &str = "criterion.report.benchmark_start(id, report_context);";

/// It speaks over its stdin, which is a socket, as `bakeoff_calls::time` does.
pub(super) const TURNS: &str = r#"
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
            match asked.trim().parse::<u64>().unwrap() {
                0 => break,
                count => said = bakeoff_counted(&mut || routine.bench(&criterion.measurement, &[count], parameter)[0]).to_string(),
            }
        }
        if crate::black_box(true) {
            return;
        }
    }
"#;

/// If rustc is about to compile criterion from this `root` file in this package's `folder`: the root of the copy, which is made in `out`.
pub(super) fn copy(folder: &Path, root: &Path, out: &Path) -> io::Result<Option<PathBuf>> {
    let (text, root) = (
        fs::read_to_string(folder.join(FILE)).unwrap_or_default(),
        std::path::absolute(root)?,
    );
    let Some(root) = root
        .strip_prefix(folder)
        .ok()
        .filter(|_| text.contains(LINE))
    else {
        return Ok(None);
    };
    let copy = out
        .join("bakeoff-criterion")
        .join(folder.file_name().unwrap_or_default());
    tree::make_room(&copy)
        .and_then(|()| tree::copy(folder, &copy))
        .map_err(io::Error::other)?;
    sys::files::replace(
        &copy.join(FILE),
        text.replacen(LINE, &(TURNS.to_owned() + LINE), 1),
    )?;
    Ok(Some(copy.join(root)))
}
