//! Editing a Cargo.toml. What it inherits, and what it all means, is left to Cargo.

use cargo_metadata::Dependency;
use toml::{Table, Value, toml};

pub(super) const NAME: &str = "Cargo.toml";
pub(super) const BAKEOFF: &str = "bakeoff";

/// The table under `key`, which it adds if need be.
pub(super) fn section<'a>(table: &'a mut Table, key: &str) -> &'a mut Table {
    let value = table.entry(key).or_insert(Table::new().into());
    if !value.is_table() {
        *value = Table::new().into();
    }
    value.as_table_mut().expect("it has just been made one")
}

/// The same for a list.
pub(super) fn list<'a>(table: &'a mut Table, key: &str) -> &'a mut Vec<Value> {
    let value = table.entry(key).or_insert(Value::Array(Vec::new()));
    if !value.is_array() {
        *value = Value::Array(Vec::new());
    }
    value.as_array_mut().expect("it has just been made one")
}

pub(super) fn package_name(manifest: &Table) -> Option<&str> {
    manifest.get("package")?.get("name")?.as_str()
}

/// Shows `edit` each table of dependencies, for any platform, after its name.
pub(super) fn edit_dependencies(manifest: &mut Table, edit: &mut impl FnMut(&str, &mut Table)) {
    for (name, value) in manifest {
        match value.as_table_mut() {
            Some(table) if name.ends_with("dependencies") => edit(name, table),
            Some(table) if name != "package" && name != "metadata" => {
                edit_dependencies(table, edit)
            }
            _ => {}
        }
    }
}

/// Shows `edit` each path in a manifest or in Cargo's configuration.
pub(super) fn edit_paths(table: &mut Table, edit: &mut impl FnMut(&mut String)) {
    const KEYS: [&str; 7] = [
        "path",
        "paths",
        "members",
        "workspace",
        "directory",
        "local-registry",
        "build",
    ];
    fn within(key: &str, value: &mut Value, edit: &mut impl FnMut(&mut String)) {
        match value {
            Value::String(path) if KEYS.contains(&key) => edit(path),
            Value::Array(all) => all.iter_mut().for_each(|it| within(key, it, edit)),
            Value::Table(table) if key != "metadata" => edit_paths(table, edit),
            _ => {}
        }
    }
    table
        .iter_mut()
        .for_each(|(key, value)| within(key, value, edit));
}

/// Whether an entry in a table of dependencies is one on bakeoff.
pub(super) fn is_bakeoff(key: &str, spec: &Value) -> bool {
    spec.get("package").and_then(Value::as_str).unwrap_or(key) == BAKEOFF
}

/// What a dependency goes by in its manifest.
pub(super) fn key_of(dependency: &Dependency) -> &str {
    dependency.rename.as_ref().unwrap_or(&dependency.name)
}

/// A dependency as a manifest would have it, but for any path.
pub(super) fn spec_of(dependency: &Dependency) -> Table {
    let Dependency {
        name,
        features,
        uses_default_features,
        ..
    } = dependency.clone();
    let mut spec =
        toml! { package = name features = features default-features = uses_default_features };
    let source = dependency.source.as_ref().map(|it| &*it.repr);
    if let Some(git) = source.and_then(|it| it.strip_prefix("git+")) {
        let (address, reference) = git.split_once('?').unwrap_or((git, ""));
        spec.insert("git".into(), address.into());
        let decoded = |it| {
            percent_encoding::percent_decode_str(it)
                .decode_utf8_lossy()
                .into_owned()
        };
        spec.extend(
            reference
                .split_once('=')
                .map(|(kind, it)| (kind.into(), decoded(it).into())),
        );
    } else if source.is_some() {
        spec.insert("version".into(), dependency.req.to_string().into());
        spec.extend(
            dependency
                .registry
                .clone()
                .map(|it| ("registry-index".into(), it.into())),
        );
    }
    spec
}

/// The table that a dependency like this one, but of that `kind`, belongs in.
pub(super) fn table_for<'a>(
    manifest: &'a mut Table,
    dependency: &Dependency,
    kind: &str,
) -> &'a mut Table {
    let parent = match &dependency.target {
        Some(platform) => section(section(manifest, "target"), &platform.to_string()),
        None => manifest,
    };
    // Before edition 2024 it may be spelled so, and Cargo reads only one of the two.
    let older = kind.replace('-', "_");
    let kind = if parent.contains_key(&older) {
        &older
    } else {
        kind
    };
    section(parent, kind)
}
