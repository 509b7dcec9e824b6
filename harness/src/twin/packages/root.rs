//! The manifest at the top of the twin's workspace.

use std::path::{Path, PathBuf};

use toml::{Value, toml};

use super::{BAKEOFF, Member, Writer};
use crate::twin::manifest::{self, Dependency, Manifest, section, text_of};
use crate::twin::write;

impl Writer<'_> {
    /// Writes the workspace's own manifest: today's profiles and resolver, and the commit's patches.
    pub(super) fn root(&mut self, bench: &Member, earlier_folder: &Path) -> Result<(), String> {
        let today = manifest::raw(&self.today.workspace, None)?.unwrap_or_default();
        let (earlier_root, earlier) = manifest::workspace_of(earlier_folder, Some(self.tree))?;
        let text = |section, key| today.get(section)?.get(key)?.as_str();
        let edition = match today.contains_key("package") {
            true => Manifest::read(&self.today.workspace, None)?
                .text("package", "edition")
                .map(str::to_owned),
            false => None,
        };
        let resolver = text("workspace", "resolver").or(text("package", "resolver"));
        let resolver = resolver.unwrap_or(match edition.as_deref() {
            None | Some("2015" | "2018") => "1",
            Some("2021") => "2",
            Some(_) => "3",
        });
        let within = |folder: &PathBuf| {
            text_of(
                folder
                    .strip_prefix(&self.slot.folder)
                    .expect("it lies in the slot"),
            )
        };
        // As a pattern, since nothing below a member that is named outright can be excluded.
        let member = within(&bench.folder).replacen("twin", "t[w]in", 1);
        let exclude = Vec::from_iter(
            self.excluded
                .iter()
                .filter(|it| !bench.folder.starts_with(it))
                .map(within),
        );
        let mut root =
            toml! { [workspace] members = [member] exclude = exclude resolver = resolver };
        root.extend(
            today
                .get("profile")
                .map(|it| ("profile".to_owned(), it.clone())),
        );

        for (table, folder, is_todays) in [
            (&earlier, &earlier_root, false),
            (&today, &self.today.workspace, true),
        ] {
            let patches = table
                .get("patch")
                .and_then(Value::as_table)
                .into_iter()
                .flatten();
            let lists = patches
                .map(|(source, list)| (Some(source), list))
                .chain(table.get("replace").map(|it| (None, it)));
            for (source, list) in lists {
                for (key, value) in list.as_table().into_iter().flatten() {
                    let patch = Dependency {
                        platform: None,
                        kind: "build-dependencies",
                        key: key.clone(),
                        spec: manifest::spec(value, folder),
                    };
                    let spec = match (patch.package() == BAKEOFF, is_todays) {
                        (true, true) => patch.spec,
                        (false, false) => self.redirect(patch, false)?.spec,
                        _ => continue,
                    };
                    match source {
                        Some(source) => section(section(&mut root, "patch"), source),
                        None => section(&mut root, "replace"),
                    }
                    .insert(key.clone(), spec.into());
                }
            }
        }
        self.packages.text += &root.to_string();
        write(&self.slot.folder.join(manifest::NAME), root.to_string())
    }
}
