//! Sentences on why a file or a tool has failed.

use std::io;
use std::path::Path;

pub(crate) fn cannot(verb: &str, path: &Path) -> impl Fn(io::Error) -> String + use<> {
    let what = format!("cannot {verb} {}", path.display());
    move |error| format!("{what}: {error}")
}

/// What git or Cargo prints, or why it has failed.
pub(crate) fn stdout(tool: &mut std::process::Command) -> Result<String, String> {
    let name = Path::new(tool.get_program())
        .file_stem()
        .unwrap_or_default()
        .display()
        .to_string();
    let output = (tool.output()).map_err(|error| format!("{name} cannot be run: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(format!(
            "{name} says: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )),
    }
}
