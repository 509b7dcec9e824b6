//! Where Cargo keeps the workspace that is being run.
//!
//! Without Cargo, the root is the nearest folder, from the package's upwards, that has
//! `bakeoff-regressions/` or a manifest with `[workspace]`, or else the package's own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

/// The name of the folder of saved failures, at the workspace's root.
pub const REGRESSIONS: &str = "bakeoff-regressions";

pub fn package_root() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR")
        .map(PathBuf::from)
        .or_else(|| env::current_dir().ok())
        .unwrap_or_default()
}

/// The workspace's root, or the package's if that cannot be found.
pub fn root() -> PathBuf {
    known_root().map_or_else(package_root, Path::to_owned)
}

/// A `fuzz/` that is a workspace by itself has its parent's root.
pub fn known_root() -> Option<&'static Path> {
    static ROOT: OnceLock<Option<PathBuf>> = OnceLock::new();
    let locate = |folder: &Path| ask_cargo_for_root(folder).or_else(|| search_for_root(folder));
    let root = ROOT.get_or_init(|| {
        let root = locate(&package_root())?;
        let parent = root
            .parent()
            .filter(|parent| root.ends_with("fuzz") && parent.join("Cargo.toml").exists());
        parent.and_then(locate).or(Some(root))
    });
    root.as_deref()
}

fn cargo(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    let output = cargo.args(arguments).current_dir(folder).output().ok()?;
    String::from_utf8(output.status.success().then_some(output.stdout)?).ok()
}

pub fn ask_cargo_for_root(folder: &Path) -> Option<PathBuf> {
    let arguments = ["locate-project", "--workspace", "--message-format", "plain"];
    let manifest = cargo(folder, &arguments)?;
    Path::new(manifest.trim_end()).parent().map(Path::to_owned)
}

/// For a machine that runs the tests and has no cargo. It reads no TOML, so it gives up on a
/// package that names its workspace's path.
fn search_for_root(folder: &Path) -> Option<PathBuf> {
    let mut package = None;
    for folder in folder.ancestors() {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).ok();
        let lines = manifest.iter().flat_map(|text| text.lines());
        let lines = Vec::from_iter(lines.map(|line| line.replace([' ', '\t', '\u{feff}'], "")));
        let has = |start| lines.iter().any(|line| line.starts_with(start));
        if has("[workspace") || folder.join(REGRESSIONS).is_dir() {
            return Some(folder.to_owned());
        } else if has("workspace=\"") || has("workspace='") {
            return None;
        }
        package = package.or(manifest.map(|_| folder));
    }
    package.map(Path::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_is_found_without_cargo_or_not_guessed_at() {
        let top = tempfile::tempdir().unwrap();
        let path = |name| top.path().join(name);
        for (folder, manifest) in [
            ("alone", "[package]"),
            ("all", "[ workspace.package ]"),
            ("all/member", "[package]\nversion.workspace = true"),
            ("all/excluded", "[package]"),
            ("all/foreign", "[package]\nworkspace = \"../../other\""),
        ] {
            fs::create_dir_all(path(folder).join("src")).unwrap();
            fs::write(path(folder).join("Cargo.toml"), manifest).unwrap();
        }
        fs::create_dir(path("all/excluded").join(REGRESSIONS)).unwrap();
        for (start, root) in [
            ("alone/src", Some("alone")),
            ("all/member", Some("all")),
            ("all/excluded", Some("all/excluded")),
            ("all/foreign", None),
        ] {
            assert_eq!(search_for_root(&path(start)), root.map(path), "{start}");
        }
    }
}
