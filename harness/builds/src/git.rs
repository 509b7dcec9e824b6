//! Reading a commit. No command here writes to the repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::errors::{cannot, stdout};

pub(super) struct Repository(PathBuf);

/// The commits of a repository, for a search among them.
pub struct History(pub(super) Repository);

impl History {
    /// The full hash of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Result<String, String> {
        self.0.commit(revision)
    }

    pub fn subject(&self, commit: &str) -> Result<String, String> {
        let lines = self
            .0
            .git(&["rev-list", "--format=%s", "--max-count=1", commit])?;
        Ok(lines.lines().nth(1).unwrap_or_default().to_owned())
    }

    pub fn is_ancestor(&self, earlier: &str, later: &str) -> bool {
        self.0
            .git(&["merge-base", "--is-ancestor", earlier, later])
            .is_ok()
    }

    /// The commits that lead to `bad` and to none of `good`. Those that split them most evenly come first.
    pub fn suspects(&self, bad: &str, good: &[String]) -> Result<Vec<String>, String> {
        let arguments = ["rev-list", "--bisect-all", bad, "--not"]
            .into_iter()
            .chain(good.iter().map(String::as_str));
        let lines = self.0.git(&Vec::from_iter(arguments))?;
        Ok(lines
            .lines()
            .filter_map(|it| Some(it.split(' ').next()?.to_owned()))
            .collect())
    }
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self, String> {
        let root = Self(folder.to_owned()).git(&["rev-parse", "--show-toplevel"]);
        let root = root.map_err(|cause| {
            format!(
                "a revision needs a git repository, and finds none around {}. Run it in a clone, or commit the earlier code first (`git init`, `git add .`, `git commit`).\n{cause}",
                folder.display()
            )
        })?;
        let root = Path::new(root.trim_end_matches('\n'));
        Ok(Self(fs::canonicalize(root).map_err(cannot("find", root))?))
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    /// The full hash of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Result<String, String> {
        if let Some(commit) = self.resolve(revision) {
            return Ok(commit);
        }
        let is_shallow = self.git(&["rev-parse", "--is-shallow-repository"])?.trim() == "true";
        let remote = format!("origin/{revision}");
        Err(if self.resolve(&remote).is_some() {
            format!("unknown revision `{revision}`. There is `{remote}`, so try that")
        } else if is_shallow {
            format!(
                "this clone is shallow, and lacks the revision `{revision}`. Get the whole history with `git fetch --unshallow`, or one branch with `git fetch --depth=1 origin BRANCH` and then name `FETCH_HEAD`. For actions/checkout, raise `fetch-depth`"
            )
        } else if (self.git(&["rev-list", "--all", "--max-count=1"])?).is_empty() {
            "this repository has no commit to compare with. Commit the earlier code first, and then make your change".to_owned()
        } else {
            format!(
                "unknown revision `{revision}`: it names no commit in {}. See `git branch --all` and `git tag`, or run `git fetch`",
                self.0.display()
            )
        })
    }

    /// The commit that is checked out, and whether any file differs from it or is untracked.
    pub fn head(&self) -> Option<(String, bool)> {
        let status = self
            .git(&["--no-optional-locks", "status", "--porcelain"])
            .ok()?;
        Some((self.resolve("HEAD")?, !status.is_empty()))
    }

    fn resolve(&self, revision: &str) -> Option<String> {
        let parse = |name: &str| {
            let hash = self.git(&["rev-parse", "--verify", "--end-of-options", name]);
            // `^main` verifies too, as a negation.
            Some(hash.ok()?.trim().to_owned()).filter(|hash| !hash.starts_with('^'))
        };
        // Apart, because `:/text` would take the suffix for part of its text.
        parse(&format!("{}^{{commit}}", parse(revision)?))
    }

    /// Writes a commit's files into `folder`, as a checkout would. `git archive` would leave out
    /// what is marked `export-ignore`, and `git worktree` would be listed.
    pub fn export(&self, commit: &str, folder: &Path) -> Result<(), String> {
        fs::create_dir_all(folder).map_err(cannot("create", folder))?;
        let index = folder.join(".bakeoff-index");
        let own = self.git(&["rev-parse", "--absolute-git-dir"])?;
        // With `folder` as its work tree, so that none of today's attributes applies.
        let there = |arguments: &[&str]| {
            let mut git = command(folder);
            git.env("GIT_DIR", own.trim_end_matches('\n'))
                .env("GIT_WORK_TREE", folder);
            stdout(git.env("GIT_INDEX_FILE", &index).args(arguments))
        };
        there(&["read-tree", commit])?;
        there(&["checkout-index", "--all"])?;
        let entries = there(&["ls-files", "--stage", "-z"])?;
        fs::remove_file(&index).map_err(cannot("remove", &index))?;

        let submodules = entries
            .split('\0')
            .filter_map(|it| it.strip_prefix("160000 "));
        for (commit, path) in submodules.filter_map(|it| it.split_once(" 0\t")) {
            // One that is not checked out today is either not needed, or missed by the compiler.
            if self.0.join(path).join(".git").exists() {
                Self(self.0.join(path)).export(commit, &folder.join(path)).map_err(|cause| {
                    format!("the submodule {path} lacks its commit {commit}. Run `git fetch` in it.\n{cause}")
                })?;
            }
        }
        Ok(())
    }

    /// The files and the folders that git ignores, and that a checkout therefore leaves as they are.
    pub fn ignored(&self) -> Result<Vec<PathBuf>, String> {
        let list = self.git(&[
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
        ])?;
        Ok(list
            .split_terminator('\0')
            .map(|it| it.trim_end_matches('/').into())
            .collect())
    }

    fn git(&self, arguments: &[&str]) -> Result<String, String> {
        stdout(command(&self.0).args(arguments))
    }
}

fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // Each of these would write to the repository, run the user's programs, or leave files out.
    for setting in [
        "splitIndex=false",
        "fsmonitor=false",
        "sparseCheckout=false",
        "hooksPath=/dev/null",
    ] {
        git.args(["-c", &format!("core.{setting}")]);
    }
    // A hook that runs us has these set, for one repository and relative to another folder.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    git.current_dir(folder).stdin(Stdio::null());
    git
}
