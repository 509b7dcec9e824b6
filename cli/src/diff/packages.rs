//! Which packages of a workspace are compared.

use std::path::Path;

use builds::project::{Member, Side};

use super::changed::{NEW, OLD};

/// Each as the two sides have it: the one that is `named`, or else the libraries that the change can affect.
/// Each comes with whether it can.
pub fn choose(sides: &[Side; 2], named: Option<&str>) -> Result<Vec<([Member; 2], bool)>, String> {
    let [mut old, new] = sides.each_ref().map(Side::members);
    let is_single = old.len() == 1 && new.len() == 1;
    let mut all = Vec::new();
    for own in new {
        // Two crates that are not of one name may still be meant for each other, as a fork is.
        let place = old.iter().position(|it| it.name == own.name || is_single);
        all.extend(place.map(|it| [old.swap_remove(it), own]));
    }
    let is_wanted = |it: &[Member; 2]| {
        named.map_or(it.iter().all(|it| it.is_default), |name| {
            it[NEW].name == name
        })
    };
    let affected = affected(sides, &all);
    let mut chosen = Vec::from_iter(all.into_iter().zip(affected).filter(|it| is_wanted(&it.0)));
    let names = format!("`{}` and `{}`", sides[OLD].name, sides[NEW].name);
    let obstacle = |it: &[Member; 2]| {
        it.iter()
            .find_map(|it| Some(format!("`{}` {}", it.name, it.obstacle?)))
    };
    let obstacles = Vec::from_iter(chosen.iter().filter_map(|it| obstacle(&it.0)));
    chosen.retain(|it| obstacle(&it.0).is_none());
    match named {
        _ if !chosen.is_empty() => {}
        _ if !obstacles.is_empty() => {
            return Err(format!(
                "there is nothing to call: {}",
                obstacles.join("; ")
            ));
        }
        Some(name) => return Err(format!("{names} do not both have a package `{name}`")),
        None => return Err(format!("{names} have no package in common")),
    }
    // Where nothing has changed, whoever asks still wants to see that.
    let has_changes = chosen.iter().any(|it| it.1);
    Ok(chosen
        .into_iter()
        .filter(|it| it.1 || !has_changes)
        .collect())
}

/// For each package, whether it or anything that it is built from differs.
fn affected(sides: &[Side; 2], all: &[[Member; 2]]) -> Vec<bool> {
    let differs = |folders: [&Path; 2], file: &Path| {
        let [old, new] = folders.map(|it| it.join(file));
        (old.exists() || new.exists()) && !builds::are_alike(&old, &new)
    };
    let is_shared_change = sides.iter().any(|it| it.has_arguments)
        || ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"]
            .iter()
            .any(|it| differs(sides.each_ref().map(Side::root), it.as_ref()));
    let has_changed = |it: &[Member; 2]| {
        let folders = it.each_ref().map(|it| &*it.folder);
        folders
            .iter()
            .flat_map(|it| builds::entries(it))
            .any(|file| differs(folders, &file))
    };
    let mut affected = Vec::from_iter(all.iter().map(|it| is_shared_change || has_changed(it)));
    // Nothing is known of a dependency that is no member of both.
    for _ in 0..all.len() {
        let is_affected = |folder: &std::path::PathBuf| {
            all.iter()
                .position(|it| it[NEW].folder == builds::normalized(folder))
                .is_none_or(|it| affected[it])
        };
        affected = all
            .iter()
            .zip(&affected)
            .map(|(it, &own)| own || it[NEW].dependencies.iter().any(is_affected))
            .collect();
    }
    affected
}
