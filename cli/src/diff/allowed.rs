//! The changes that were meant.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use results::Change;

const FILE: &str = "bakeoff-allow.txt";

/// The lines of that file in `folder`, without comments.
fn lines_in(folder: &Path) -> Result<BTreeSet<String>, String> {
    let text = match File::open(folder.join(FILE)) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        file => file
            .map(crate::report::decoded)
            .and_then(io::read_to_string)
            .map_err(|error| format!("cannot read {FILE}: {error}"))?,
    };
    let lines = text.split(['\n', '\r']).map(|it| {
        it.split_once('#')
            .filter(|it| !it.0.ends_with("::r"))
            .map_or(it, |it| it.0)
            .trim()
    });
    Ok(lines
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect())
}

/// The lines that the new side's `folders` have and the old one's lack. An older line would allow every later change too.
pub fn new_lines([old, new]: [&[&Path]; 2]) -> Result<Vec<String>, String> {
    let all = |folders: &[&Path]| {
        folders.iter().try_fold(BTreeSet::new(), |all, it| {
            Ok::<_, String>(&all | &lines_in(it)?)
        })
    };
    Ok(all(new)?.difference(&all(old)?).cloned().collect())
}

/// Whether `text` names an item or a benchmark of a package, by whole words: `get` is not `get_mut`.
pub fn names(text: &str, package: &str, item: &str) -> bool {
    let (item, is_word) = (
        format!("{}::{item}", package.replace('-', "_")),
        |it: char| it.is_alphanumeric() || it == '_',
    );
    let is_whole = |(at, _): (usize, &str)| {
        !item[..at].ends_with(is_word) && !item[at + text.len()..].starts_with(is_word)
    };
    !text.is_empty() && item.match_indices(text).any(is_whole)
}

/// Whether it names one of the items that a change shows in.
pub fn covers(text: &str, change: &Change) -> bool {
    [&change.item]
        .into_iter()
        .chain(&change.also)
        .any(|it| names(text, &change.package, it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_alike_however_it_is_saved_and_an_old_line_allows_nothing() {
        let [old, new] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        std::fs::write(old.path().join(FILE), "Url::parse\n").unwrap();
        let text = "\u{feff}# Meant:\r\n\r\nUrl::parse \r\n  Url::set_path # since 2.1\rfill";
        for bytes in [
            text.as_bytes().to_vec(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ] {
            std::fs::write(new.path().join(FILE), bytes).unwrap();
            assert_eq!(
                new_lines([&[old.path()], &[new.path()]]).unwrap(),
                ["Url::set_path", "fill"]
            );
        }
    }

    #[test]
    fn a_name_covers_no_longer_one() {
        let change = Change {
            package: "my-map".into(),
            item: "Map::get_mut".into(),
            ..Change::default()
        };
        let covered = [
            "get_mut",
            "Map::get_mut",
            "my_map::Map",
            "get",
            "Map::get",
            "",
        ]
        .map(|it| covers(it, &change));
        assert_eq!(covered, [true, true, true, false, false, false]);
    }
}
