//! Commands as a user would type them.

use std::env;
use std::ffi::OsStr;

pub fn own_command() -> String {
    format!(
        "bakeoff {}",
        quoted(&Vec::from_iter(env::args_os().skip(1)))
    )
}

pub fn quoted(words: &[impl AsRef<OsStr>]) -> String {
    let word = |it: &OsStr| driver::quoted(&it.to_string_lossy());
    Vec::from_iter(words.iter().map(|it| word(it.as_ref()))).join(" ")
}
