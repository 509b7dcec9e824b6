//! Having rustdoc write a library's API while rustc compiles it.

use std::path::Path;
use std::process::{Command, Stdio};

/// What has rustdoc write the API of the library that these `words` have rustc compile, if it is one.
/// `cargo rustdoc` would compile every dependency once more.
pub(super) fn like(words: &[String]) -> Option<Command> {
    const SHARED: [&str; 7] = [
        "--crate-name",
        "--cfg",
        "--extern",
        "-L",
        "--target",
        "--out-dir",
        "-C",
    ];
    words
        .windows(2)
        .find(|it| it[0] == "--crate-type" && ["lib", "rlib"].contains(&&*it[1]))?;
    let mut rustdoc = Command::new(Path::new(&words[0]).with_file_name("rustdoc"));
    let mut rest = words[1..].iter();
    while let Some(word) = rest.next() {
        if SHARED.contains(&&**word) {
            rustdoc.arg(word).arg(rest.next()?);
        } else if word.starts_with("--edition=")
            || word.starts_with("--cfg=")
            || word.ends_with(".rs")
        {
            rustdoc.arg(word);
        }
    }
    rustdoc.args([
        "--cap-lints=allow",
        "-Zunstable-options",
        "--output-format=json",
    ]);
    // Its JSON is not stable yet.
    rustdoc
        .env("RUSTC_BOOTSTRAP", "1")
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    Some(rustdoc)
}
