//! A package's Cargo.toml, with all that it inherits from its workspace written out.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use toml::{Table, Value};

use super::{cannot, write};

pub(super) const NAME: &str = "Cargo.toml";

/// A commit's manifest is kept under this name once ours has replaced it.
const ORIGINAL: &str = "Cargo.toml.committed";

pub(super) const NORMAL: &str = "dependencies";
pub(super) const DEV: &str = "dev-dependencies";
const KINDS: [&str; 3] = [NORMAL, DEV, "build-dependencies"];

/// A commit's files. They go by the paths that they would have if it were checked out, so that a
/// path which leaves the repository still leads somewhere.
pub(super) struct Tree {
    pub repository: PathBuf,
    pub copy: PathBuf,
}

impl Tree {
    /// Its path within the repository, if it lies there.
    pub fn relative(&self, path: &Path) -> Option<PathBuf> {
        let inside = |path: &Path| Some(path.strip_prefix(&self.repository).ok()?.to_owned());
        // A link may lead into the repository, or out of it.
        inside(&fs::canonicalize(path).unwrap_or(path.to_owned()))
    }

    /// Where the commit's version of a file is, or the file itself if it lies outside.
    pub fn locate(&self, path: &Path) -> PathBuf {
        self.relative(path)
            .map_or(path.to_owned(), |it| self.copy.join(it))
    }
}

#[derive(Clone)]
pub(super) struct Manifest {
    pub folder: PathBuf,
    /// All but its dependencies and any workspace of its own.
    pub table: Table,
    pub dependencies: Vec<Dependency>,
}

#[derive(Clone)]
pub(super) struct Dependency {
    /// What follows `target.`, if anything does.
    pub platform: Option<String>,
    pub kind: &'static str,
    pub key: String,
    /// Any path in it is absolute.
    pub spec: Table,
}

impl Manifest {
    /// That of the package in `folder`, today or in a commit's `tree`.
    pub fn read(folder: &Path, tree: Option<&Tree>) -> Result<Self, String> {
        let mut table = raw(folder, tree)?
            .filter(|it| it.contains_key("package"))
            .ok_or_else(|| format!("there is no package in {}", folder.display()))?;
        let (root, workspace) = workspace_of(folder, tree)?;
        let shared = |section: &str| workspace.get("workspace").and_then(|it| it.get(section));
        let inherit = |value: &mut Value, shared: Option<&Value>| {
            if let Some(shared) = shared.filter(|_| value.get("workspace").is_some()) {
                *value = shared.clone();
            }
        };
        table.remove("workspace");
        table
            .get_mut("lints")
            .into_iter()
            .for_each(|it| inherit(it, shared("lints")));
        for (key, value) in section(&mut table, "package") {
            inherit(value, shared("package").and_then(|it| it.get(key)));
        }

        let platforms = take(&mut table, "target").into_iter();
        let mut platforms = Vec::from_iter(
            platforms.filter_map(|(name, it)| Some((Some(name), it.as_table()?.clone()))),
        );
        let platforms = platforms.iter_mut().map(|(name, it)| (name.clone(), it));
        let mut dependencies = Vec::new();
        for (platform, table) in platforms.chain([(None, &mut table)]) {
            for kind in KINDS {
                for (key, value) in take(table, kind)
                    .into_iter()
                    .chain(take(table, &kind.replace('-', "_")))
                {
                    let mut spec = spec(&value, folder);
                    if let Some(shared) = spec
                        .remove("workspace")
                        .and(shared(NORMAL))
                        .and_then(|it| it.get(&key))
                    {
                        spec = inherited(spec, self::spec(shared, &root));
                    }
                    let platform = platform.clone();
                    dependencies.push(Dependency {
                        platform,
                        kind,
                        key,
                        spec,
                    });
                }
            }
        }
        Ok(Self {
            folder: folder.to_owned(),
            table,
            dependencies,
        })
    }

    pub fn name(&self) -> &str {
        self.text("package", "name").unwrap_or_default()
    }

    pub fn text(&self, section: &str, key: &str) -> Option<&str> {
        self.table.get(section)?.get(key)?.as_str()
    }

    /// What a feature turns on.
    pub fn feature(&self, name: &str) -> Vec<String> {
        strings(self.table.get("features").and_then(|it| it.get(name)))
    }

    /// Its features, with those that optional dependencies imply.
    pub fn features(&self) -> BTreeSet<String> {
        let named = self.table.get("features").and_then(Value::as_table);
        let mut all = BTreeSet::from_iter(named.into_iter().flat_map(|it| it.keys().cloned()));
        let uses = Vec::from_iter(all.iter().flat_map(|name| self.feature(name)));
        let is_implied =
            |it: &&Dependency| it.is_optional() && !uses.contains(&format!("dep:{}", it.key));
        all.extend(
            self.dependencies
                .iter()
                .filter(is_implied)
                .map(|it| it.key.clone()),
        );
        all
    }

    /// Writes it into `folder`, keeps any manifest that a commit has there, and returns its text.
    pub fn write(&self, folder: &Path) -> Result<String, String> {
        let mut table = self.table.clone();
        for Dependency {
            platform,
            kind,
            key,
            spec,
        } in self.dependencies.iter().cloned()
        {
            let parent = match platform {
                Some(platform) => section(section(&mut table, "target"), &platform),
                None => &mut table,
            };
            section(parent, kind).insert(key, spec.into());
        }
        let (path, original) = (folder.join(NAME), folder.join(ORIGINAL));
        if !original.exists() {
            write(&original, fs::read(&path).unwrap_or_default())?;
        }
        write(&path, table.to_string()).map(|()| table.to_string())
    }
}

impl Dependency {
    pub fn package(&self) -> &str {
        (self.spec.get("package").and_then(Value::as_str)).unwrap_or(&self.key)
    }

    pub fn path(&self) -> Option<&Path> {
        self.spec.get("path")?.as_str().map(Path::new)
    }

    pub fn is_optional(&self) -> bool {
        self.spec.get("optional") == Some(&true.into())
    }

    pub fn features(&self) -> Vec<String> {
        strings(self.spec.get("features"))
    }

    pub fn set_features(&mut self, features: impl IntoIterator<Item = String>) {
        let features = Vec::from_iter(BTreeSet::from_iter(features));
        self.spec.insert("features".into(), features.into());
    }
}

/// The manifest in `folder` as it is written, if there is one.
pub(super) fn raw(folder: &Path, tree: Option<&Tree>) -> Result<Option<Table>, String> {
    let folder = tree.map_or(folder.to_owned(), |tree| tree.locate(folder));
    let Some(path) = [ORIGINAL, NAME]
        .map(|it| folder.join(it))
        .into_iter()
        .find(|it| it.exists())
    else {
        return Ok(None);
    };
    let text = fs::read_to_string(&path).map_err(cannot("read", &path))?;
    let table = text
        .parse()
        .map_err(|error| format!("cannot read {}: {error}", path.display()));
    table.map(Some)
}

/// The folder and the manifest of the workspace that the package in `folder` belongs to.
pub(super) fn workspace_of(folder: &Path, tree: Option<&Tree>) -> Result<(PathBuf, Table), String> {
    let own = raw(folder, tree)?.unwrap_or_default();
    let named = own
        .get("package")
        .and_then(|it| it.get("workspace")?.as_str());
    let start = named.map_or(folder.to_owned(), |path| normalized(&folder.join(path)));
    for root in start.ancestors() {
        let table = raw(root, tree)?.unwrap_or_default();
        let list = |key| strings(table.get("workspace").and_then(|it| it.get(key)));
        let names = |key| {
            list(key)
                .iter()
                .any(|path| folder.starts_with(root.join(path)))
        };
        if table.contains_key("workspace") && (names("members") || !names("exclude")) {
            return Ok((root.to_owned(), table));
        }
    }
    Ok((folder.to_owned(), own))
}

/// A dependency in its long form, from a manifest in `folder`.
pub(super) fn spec(value: &Value, folder: &Path) -> Table {
    let short = || Table::from_iter([("version".to_owned(), value.clone())]);
    let mut spec = value.as_table().cloned().unwrap_or_else(short);
    if let Some(Value::String(path)) = spec.get_mut("path") {
        *path = text_of(&normalized(&folder.join(&*path)));
    }
    if let Some(value) = spec.remove("default_features") {
        spec.insert("default-features".into(), value);
    }
    spec
}

/// A member may add features, and ask for the default ones. It cannot take them away.
fn inherited(mut own: Table, mut shared: Table) -> Table {
    let features = [&shared, &own]
        .map(|it| strings(it.get("features")))
        .concat();
    own.retain(|key, value| key != "default-features" || *value == true.into());
    shared.extend(own);
    shared.insert("features".into(), features.into());
    shared
}

/// The table under `key`, which it adds if need be.
pub(super) fn section<'a>(table: &'a mut Table, key: &str) -> &'a mut Table {
    let taken = take(table, key);
    let value = table.entry(key).or_insert(taken.into());
    value.as_table_mut().expect("it has just been made one")
}

fn take(table: &mut Table, key: &str) -> Table {
    match table.remove(key) {
        Some(Value::Table(table)) => table,
        _ => Table::new(),
    }
}

fn strings(list: Option<&Value>) -> Vec<String> {
    let items = list.and_then(Value::as_array).into_iter().flatten();
    items
        .filter_map(|it| Some(it.as_str()?.to_owned()))
        .collect()
}

pub(super) fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// Without `.` and `..`, as Cargo reads a path.
pub(super) fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            component => normal.push(component),
        }
    }
    normal
}
