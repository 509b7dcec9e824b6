//! Which lines of the code under test ran.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// In the order of their packages and paths.
    pub files: Vec<SourceFile>,
    /// Whether a line that never ran fails the run.
    pub is_gate: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub package: String,
    /// From the package's root, with `/` between its parts.
    pub path: String,
    /// Those that count, with those around them, in order.
    pub lines: Vec<SourceLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceLine {
    /// From 1.
    pub number: usize,
    pub text: String,
    /// Whether it ran in a case whose answers were compared. It is absent if the line does not count.
    pub ran: Option<bool>,
}

impl Coverage {
    /// Those that count, each after its file.
    pub fn lines(&self) -> impl Iterator<Item = (&SourceFile, &SourceLine)> {
        let all =
            (self.files.iter()).flat_map(|file| file.lines.iter().map(move |line| (file, line)));
        all.filter(|it| it.1.ran.is_some())
    }

    pub fn unreached(&self) -> impl Iterator<Item = (&SourceFile, &SourceLine)> {
        self.lines().filter(|it| it.1.ran == Some(false))
    }

    pub fn fails(&self) -> bool {
        self.is_gate && self.unreached().next().is_some()
    }

    /// Adds that of another run. A line ran if it did in either.
    pub fn merge(&mut self, other: Self) {
        self.is_gate |= other.is_gate;
        self.files.extend(other.files);
        (self.files).sort_by(|a, b| (&a.package, &a.path).cmp(&(&b.package, &b.path)));
        self.files.dedup_by(|later, first| {
            let is_same = (&later.package, &later.path) == (&first.package, &first.path);
            if is_same {
                first.lines.append(&mut later.lines);
                first
                    .lines
                    .sort_by_key(|it| (it.number, std::cmp::Reverse(it.ran)));
                first.lines.dedup_by_key(|it| it.number);
            }
            is_same
        });
    }
}
