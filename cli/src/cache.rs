//! The folder for what the command builds once, and uses in any project.

use std::env;
use std::path::PathBuf;

/// Its part with this name.
pub fn folder(name: &str) -> Option<PathBuf> {
    let named = |name| {
        env::var_os(name)
            .filter(|it| !it.is_empty())
            .map(PathBuf::from)
    };
    let system = named(if cfg!(windows) {
        "LOCALAPPDATA"
    } else {
        "XDG_CACHE_HOME"
    });
    let system = system.or_else(|| Some(env::home_dir()?.join(".cache")));
    let folder = named("BAKEOFF_CACHE").or_else(|| Some(system?.join("bakeoff")))?;
    std::path::absolute(folder.join(name)).ok()
}
