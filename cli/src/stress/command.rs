//! Turning a PROGRAM into the words that start it.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};

use serde::{Deserialize, Serialize};
use worker::program::{Link, Program};

use super::build::{self, Compiler};
use super::flags::Flags;
use super::java;
use super::language::Language;

/// A program that is ready to run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Command {
    /// A file's name without its folder, or else the command as it was typed.
    pub name: String,
    pub words: Vec<OsString>,
    /// The compiler or the interpreter with its flags, if it is a source.
    pub tool: Option<String>,
    #[serde(skip)]
    pub link: Link,
}

impl Command {
    /// Builds it if need be. A collector is told of `memory_bytes`, so that it collects before then.
    pub fn new(typed: &OsStr, flags: &Flags, memory_bytes: usize) -> Result<Self, String> {
        let name = on_one_line(typed);
        let mut words = match Path::new(typed).exists() {
            true => vec![typed.to_owned()],
            false => split(&name, typed)?,
        };
        let first = PathBuf::from(words.remove(0));
        let (mut start, tool) = match Language::of_file(&first) {
            _ if first.is_dir() && first == typed => {
                return Err(format!("`{name}` is a folder, and no program"));
            }
            Some(language) if first.is_file() => {
                let source =
                    path::absolute(&first).map_err(|error| format!("`{name}`: {error}"))?;
                let (words, tool) = of_source(&source, language, flags, memory_bytes)
                    .map_err(|error| format!("`{name}` {error}"))?;
                (words, Some(tool))
            }
            _ => (vec![executable(&first, &name)?.into()], None),
        };
        start.extend(words);
        let file = first.file_name().filter(|_| first == typed);
        let name = file.map_or(name, on_one_line);
        Ok(Self {
            name,
            words: start,
            tool,
            link: Link::default(),
        })
    }

    pub fn program(&self) -> Program {
        Program::new(&self.words, &self.link)
    }
}

pub fn on_one_line(typed: &OsStr) -> String {
    typed.to_string_lossy().replace(char::is_control, " ")
}

/// As a shell would, but with no meaning for any sign besides quotes.
fn split(name: &str, typed: &OsStr) -> Result<Vec<OsString>, String> {
    let text = typed.to_str().ok_or(format!("there is no file `{name}`"))?;
    // On Windows a backslash separates folders.
    let text = if cfg!(windows) {
        text.replace('\\', "\\\\")
    } else {
        text.to_owned()
    };
    let words = shlex::split(&text).ok_or(format!(
        "`{name}` is no file, and as a command it has a quote that is not closed"
    ))?;
    if let Some(sign) = words
        .iter()
        .find(|it| ["|", "<", ">", "&&"].contains(&it.as_str()))
    {
        return Err(format!(
            "`{name}` has `{sign}`, and no shell sees it: write sh -c '…' if you want one"
        ));
    }
    match words.is_empty() {
        true => Err("a PROGRAM is empty".to_owned()),
        false => Ok(words.into_iter().map(OsString::from).collect()),
    }
}

/// A file in the working folder counts, as it does not for a shell. It is found once, and not for each case.
fn executable(word: &Path, name: &str) -> Result<PathBuf, String> {
    let here = which::which(Path::new(".").join(word));
    here.or_else(|_| which::which(word)).map_err(|_| {
        let word = word.display();
        match Path::new(name).is_file() {
            true => format!("`{name}` is not executable, and is no source: those end in .c, .cpp, .rs, .py, .js or .java"),
            false if word.to_string() == name => format!("there is no file or command `{name}`"),
            false => format!("there is no file `{name}`, and no file or command `{word}`"),
        }
    })
}

/// The words, and the tool in words. An error goes on from the file's name.
fn of_source(
    source: &Path,
    language: Language,
    flags: &Flags,
    memory_bytes: usize,
) -> Result<(Vec<OsString>, String), String> {
    let chosen =
        |all: &[(Language, Vec<String>)]| Some(all.iter().rfind(|it| it.0 == language)?.1.clone());
    let command = chosen(&flags.compiler).unwrap_or(vec![language.compiler().to_owned()]);
    let own_flags =
        chosen(&flags.flags).unwrap_or(language.flags().iter().map(|&it| it.to_owned()).collect());
    let tool = [&command[..], &own_flags].concat().join(" ");
    let compiler = Compiler {
        path: which::which(&command[0]).map_err(|_| {
            format!("needs `{}`, which was not found. Install it, or name another with --compiler {}=COMMAND.", command[0], language.name())
        })?,
        arguments: command[1..].to_vec(),
    };
    let interpreted = |first: &[String]| {
        let arguments = [&compiler.arguments[..], first, &own_flags].concat();
        let words = [compiler.path.clone().into()]
            .into_iter()
            .chain(arguments.into_iter().map(OsString::from));
        words.chain([source.into()]).collect()
    };
    // Java and Node have limits of their own, and Java takes none above 1 GiB.
    let stack_kib = sys::program_stack_bytes().map(|it| it.min(1 << 30) >> 10);
    let words = match language {
        Language::Python => interpreted(&[]),
        Language::JavaScript => {
            let mut limits = vec![format!("--max-old-space-size={}", memory_bytes >> 20)];
            // It has to notice before the real stack ends, or it crashes without a word.
            limits.extend(stack_kib.map(|it| format!("--stack-size={}", it - it / 8)));
            interpreted(&limits)
        }
        Language::Java => {
            let stack = stack_kib.map(|it| format!("-Xss{it}k"));
            let flags = Vec::from_iter(stack.into_iter().chain(own_flags.clone()));
            java::command(source, &compiler, &flags, memory_bytes)?
        }
        Language::C | Language::Cpp | Language::Rust => {
            vec![build::native(source, language, &compiler, &own_flags)?.into()]
        }
    };
    Ok((
        words,
        if language == Language::Java {
            tool.replacen("javac", "java", 1)
        } else {
            tool
        },
    ))
}
