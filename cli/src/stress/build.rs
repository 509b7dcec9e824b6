//! Building a source once. A build is used again only while every file that went into it is the same.

use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use super::language::Language;
use crate::tell;

/// In a build's folder: the files that the compiler read besides the source, each with its hash.
const INCLUDED: &str = "included.json";

/// A build that nobody has used for so long is deleted, and after a day one that cannot be used again.
const KEPT_FOR: Duration = DAY.saturating_mul(30);
const DAY: Duration = Duration::from_secs(86_400);

/// So many lines of a compiler's complaint are shown. The first error causes most of the others.
const SHOWN_LINES: usize = 40;

pub struct Compiler {
    pub path: PathBuf,
    pub arguments: Vec<String>,
}

impl Compiler {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments);
        command
    }

    /// What changes when it is replaced. A launcher, such as rustup's, is not seen through.
    fn identity(&self) -> impl Hash {
        let file = fs::metadata(&self.path).ok();
        (
            &self.path,
            &self.arguments,
            file.map(|it| (it.len(), it.modified().ok())),
        )
    }
}

/// The executable of a C, C++ or Rust source.
pub fn native(
    source: &Path,
    language: Language,
    compiler: &Compiler,
    flags: &[String],
) -> Result<PathBuf, String> {
    let executable = format!("program{}", env::consts::EXE_SUFFIX);
    let bytes = fs::read(source).map_err(|error| format!("cannot be read: {error}"))?;
    // A flag may name a path from the working folder.
    let paths = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].map(env::var_os);
    let key = (source, bytes, flags, env::current_dir().ok(), paths);
    // The compiler's list leaves out what is linked, and has room for only one source.
    let links_more = (flags.iter().chain(&compiler.arguments))
        .any(|it| it.starts_with("-L") || it == "--extern" || Path::new(it).is_file());
    let folder = cached(source, compiler, key, |folder| {
        let (mut command, list) = (compiler.command(), folder.join("program.d"));
        if language == Language::Rust {
            command.args(["--crate-name=program", "--emit=link,dep-info", "--out-dir"]);
            command.arg(folder).arg(source);
        } else {
            let kind = if language == Language::C { "c" } else { "c++" };
            command.args(["-MD", "-MT", "program", "-MF"]).arg(&list);
            command.arg("-o").arg(folder.join(&executable));
            command
                .args(["-x", kind])
                .arg(source)
                .args(["-x", "none", "-lm"]);
        }
        compile(command.args(flags))?;
        // Without the list, nothing says when the build is out of date.
        Ok(fs::read(list)
            .ok()
            .filter(|_| !links_more)
            .map(|it| prerequisites(&String::from_utf8_lossy(&it))))
    })?;
    Ok(folder.join(executable))
}

/// An error has what the compiler said.
pub fn compile(command: &mut Command) -> Result<(), String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output();
    let output =
        output.map_err(|error| format!("needs {name}, which cannot be started: {error}"))?;
    let said = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    match output.status.success() {
        true => Ok(()),
        false => {
            let lines = Vec::from_iter(said.lines().take(SHOWN_LINES));
            Err(format!(
                "does not compile ({}):\n{}",
                output.status,
                lines.join("\n")
            ))
        }
    }
}

/// The folder of the build for `key`. If there is none, `build` fills one, and names the files that it read.
pub fn cached(
    source: &Path,
    compiler: &Compiler,
    key: impl Hash,
    build: impl FnOnce(&Path) -> Result<Option<Vec<PathBuf>>, String>,
) -> Result<PathBuf, String> {
    let cache = crate::cache::folder("builds")
        .ok_or("has nowhere to be built: set BAKEOFF_CACHE to a folder")?;
    let cannot = |error: io::Error| {
        format!(
            "cannot be built in {}: {error}. BAKEOFF_CACHE names another folder.",
            cache.display()
        )
    };
    // Each build has a folder of its own, so that none is replaced under a run that uses it.
    let builds = cache.join(hash((key, compiler.identity())));
    if let Some(folder) = entries(&builds).find(|it| is_current(it)) {
        // If that fails, it is only built again some day.
        let list = fs::File::options().write(true).open(folder.join(INCLUDED));
        let _ = list.and_then(|it| it.set_modified(SystemTime::now()));
        return Ok(folder);
    }
    delete_unused(&cache);
    tell(format_args!(
        "building {}",
        source.file_name().unwrap_or_default().display()
    ));
    fs::create_dir_all(&builds).map_err(cannot)?;
    let (folder, start) = (
        tempfile::tempdir_in(&builds).map_err(cannot)?,
        SystemTime::now(),
    );
    let included = build(folder.path())?;
    // The compiler may have read the earlier text of a file that was saved meanwhile.
    let is_settled = |path: &PathBuf| {
        fs::metadata(path)
            .and_then(|it| it.modified())
            .is_ok_and(|it| it < start)
    };
    if let Some(files) = included.filter(|all| all.iter().all(is_settled)) {
        let hashed = Vec::from_iter(files.iter().map(|it| (it.as_os_str(), hash_of_file(it))));
        fs::write(
            folder.path().join(INCLUDED),
            serde_json::to_vec(&hashed).unwrap_or_default(),
        )
        .map_err(cannot)?;
    }
    Ok(folder.keep())
}

fn is_current(folder: &Path) -> bool {
    let json = fs::read(folder.join(INCLUDED)).unwrap_or_default();
    let included = serde_json::from_slice::<Vec<(OsString, Option<String>)>>(&json);
    included.is_ok_and(|all| {
        all.iter()
            .all(|(path, hash)| hash_of_file(path.as_ref()) == *hash)
    })
}

/// It deletes only what has the form of a build. What cannot be deleted stays.
fn delete_unused(cache: &Path) {
    let is_hash = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        name.len() == hash(0).len() && name.iter().all(u8::is_ascii_hexdigit)
    };
    let is_older = |path: &Path, most| {
        let age = fs::metadata(path)
            .ok()
            .and_then(|it| it.modified().ok()?.elapsed().ok());
        age.map(|it| it > most)
    };
    for builds in entries(cache).filter(is_hash) {
        for build in entries(&builds) {
            let is_unused = is_older(&build.join(INCLUDED), KEPT_FOR).or(is_older(&build, DAY));
            if is_unused == Some(true) {
                let _ = fs::remove_dir_all(build);
            }
        }
        if is_older(&builds, DAY) == Some(true) {
            // It has to be empty.
            let _ = fs::remove_dir(builds);
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
}

fn hash_of_file(path: &Path) -> Option<String> {
    fs::read(path).ok().map(hash)
}

/// 32 hexadecimal digits.
pub fn hash(value: impl Hash) -> String {
    let half = |half: u8| BuildHasherDefault::<DefaultHasher>::new().hash_one((half, &value));
    format!("{:016x}{:016x}", half(0), half(1))
}

/// Those of a makefile's first rule.
fn prerequisites(makefile: &str) -> Vec<PathBuf> {
    const SPACE: &str = "\0";
    let joined = makefile
        .replace("\r\n", "\n")
        .replace("\\\n", " ")
        .replace("\\ ", SPACE);
    let rule = joined.lines().next().unwrap_or_default();
    let words = rule.split_once(": ").unwrap_or_default().1.split(' ');
    let path = |word: &str| {
        word.replace(SPACE, " ")
            .replace("\\#", "#")
            .replace("$$", "$")
            .into()
    };
    words.filter(|it| !it.is_empty()).map(path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_gives_its_files_whatever_their_names() {
        let rule = "program: /a\\ b/풀이.cpp \\\n /a\\ b/\\#1$$.h C:\\x.h\n\n/other: ignored\n";
        assert_eq!(
            prerequisites(rule),
            ["/a b/풀이.cpp", "/a b/#1$.h", "C:\\x.h"].map(PathBuf::from)
        );
    }
}
