//! Building a Java source, whose file need not be named after its class.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::build::{self, Compiler};
use super::reading::read_text;

/// The words that run it on a machine with these `flags`.
pub fn command(
    source: &Path,
    javac: &Compiler,
    flags: &[String],
    memory_bytes: usize,
) -> Result<Vec<OsString>, String> {
    let bytes = read_text(source).map_err(|error| format!("cannot be read: {error}"))?;
    // Comments in an older encoding would not compile.
    let text = String::from_utf8_lossy(&bytes);
    let classes = Classes::of(&text);
    let folder = build::cached(source, javac, &bytes, |folder| {
        // A public class has to be in a file of its name.
        let name = format!("{}.java", classes.public.as_deref().unwrap_or("Main"));
        fs::write(folder.join(&name), &*text)
            .map_err(|error| format!("cannot be copied: {error}"))?;
        let plain = javac.command();
        let words = [plain.get_program()].into_iter().chain(plain.get_args());
        let words = in_utf_8(words.map(OsString::from).collect(), folder, &bytes);
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .args(["-encoding", "UTF-8", "-d", ".", "-cp", ".", &name]);
        let own_name = source.file_name().unwrap_or_default().to_string_lossy();
        build::compile(command.current_dir(folder))
            .map_err(|said| said.replace(&name, &own_name))?;
        Ok(Some(Vec::new()))
    })?;
    let main = classes.main().ok_or("has no class with a method `main`")?;
    // The one that comes with this compiler can read its classes.
    let real = fs::canonicalize(&javac.path).unwrap_or(javac.path.clone());
    let beside = real.with_file_name(format!("java{}", env::consts::EXE_SUFFIX));
    let java = which::which(beside).or_else(|_| which::which("java"));
    let mut words = vec![
        java.map_err(|_| "needs `java`, which was not found")?
            .into(),
    ];
    // One array can then take all of the limit, and garbage little of it.
    let (young, limit) = ((memory_bytes >> 13).max(1_024), memory_bytes >> 10);
    let heap = [format!("-Xmx{}k", limit + young), format!("-Xmn{young}k")];
    // From Java 19 on, the two streams follow the locale and not `file.encoding`.
    let own = [
        "-Dfile.encoding=UTF-8",
        "-Dstdout.encoding=UTF-8",
        "-Dstderr.encoding=UTF-8",
        "-XX:-UsePerfData",
    ]
    .map(String::from);
    words.extend(heap.iter().chain(&own).chain(flags).map(OsString::from));
    words.extend(["-cp".into(), folder.clone().into(), main.into()]);
    Ok(in_utf_8(words, &folder, &bytes))
}

/// Java takes the encoding of file names from the locale, which may allow only ASCII.
fn in_utf_8(words: Vec<OsString>, folder: &Path, source: &[u8]) -> Vec<OsString> {
    let is_ascii = folder.as_os_str().is_ascii() && source.is_ascii();
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .iter()
        .find_map(|it| env::var(it).ok().filter(|it| !it.is_empty()));
    let is_plain = locale.is_none_or(|it| ["C", "POSIX"].contains(&&*it));
    let prefix = ["env", "LC_ALL=C.UTF-8"]
        .into_iter()
        .filter(|_| cfg!(unix) && is_plain && !is_ascii);
    prefix.map(OsString::from).chain(words).collect()
}

#[derive(Debug, Default, PartialEq)]
struct Classes {
    package: String,
    /// The one at the top that is public.
    public: Option<String>,
    /// The binary names of those that have a `main`, without the package.
    with_main: Vec<String>,
}

impl Classes {
    fn of(source: &str) -> Self {
        let (tokens, mut classes) = (tokens(source), Self::default());
        // For each brace that is open, the class whose body it begins.
        let (mut open, mut declared, mut is_public) = (Vec::new(), None, false);
        for (place, &token) in tokens.iter().enumerate() {
            let next = |ahead: usize| tokens.get(place + ahead).copied().unwrap_or_default();
            let is_member = place > 0 && tokens[place - 1] == ".";
            match token {
                "package" if open.is_empty() => {
                    classes.package = tokens[place + 1..]
                        .iter()
                        .copied()
                        .take_while(|&it| it != ";")
                        .collect();
                }
                "public" if open.is_empty() => is_public = true,
                "class" | "interface" | "enum" | "record"
                    if !is_member && next(1).starts_with(is_of_name) =>
                {
                    declared = Some(next(1));
                    if std::mem::take(&mut is_public) {
                        classes.public = Some(next(1).to_owned());
                    }
                }
                "void" if (next(1), next(2)) == ("main", "(") => {
                    let names: Option<Vec<&str>> = open.iter().copied().collect();
                    classes.with_main.extend(names.map(|it| it.join("$")));
                }
                "{" => open.push(declared.take()),
                "}" => _ = open.pop(),
                ";" => declared = None,
                _ => {}
            }
        }
        classes
    }

    /// The full name of the class to run. A `main` in no class at all is in one named after the file.
    fn main(&self) -> Option<String> {
        let named = |name: &str| self.with_main.iter().find(|it| *it == name);
        let main = (self.public.as_deref().and_then(named))
            .or(named("Main"))
            .or(self.with_main.first())?;
        let main = if main.is_empty() { "Main" } else { main };
        Some(
            format!("{}.{main}", self.package)
                .trim_start_matches('.')
                .to_owned(),
        )
    }
}

fn is_of_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Names and single signs, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [[&str; 2]; 5] = [
        ["//", "\n"],
        ["/*", "*/"],
        ["\"\"\""; 2],
        ["\""; 2],
        ["'"; 2],
    ];
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some([start, end]) = SKIPPED.into_iter().find(|it| rest.starts_with(it[0])) {
            let mut inside = rest[start.len()..].chars();
            while !inside.as_str().starts_with(end)
                && let Some(character) = inside.next()
            {
                if character == '\\' && start == end {
                    inside.next();
                }
            }
            rest = inside.as_str().strip_prefix(end).unwrap_or_default();
            continue;
        }
        let name = rest.find(|it| !is_of_name(it)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(name.max(first.len_utf8()));
        tokens.extend((!first.is_whitespace()).then_some(token));
        rest = after;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(source: &str) -> (Option<String>, Option<String>) {
        let classes = Classes::of(source);
        (classes.public.clone(), classes.main())
    }

    #[test]
    fn the_class_to_run_is_found_past_comments_literals_and_helpers() {
        let source = r#"
            // public class Old { void main() {} }
            package boj . p14956;
            class Helper { char c = '{'; String s = "\" class X {"; Object o = Helper.class; }
            /* public class Older { */
            public final class 풀이 {
                static class Pair { int record; }
                public static void main(String[] args) {}
            }"#;
        assert_eq!(
            names(source),
            (Some("풀이".into()), Some("boj.p14956.풀이".into()))
        );
    }

    #[test]
    fn main_may_be_in_a_class_that_is_not_public_or_not_at_the_top() {
        let main = "static void main(String[] a) {}";
        let beside = format!("public class A {{}} class B {{ {main} }} class Main {{ {main} }}");
        assert_eq!(names(&beside), (Some("A".into()), Some("Main".into())));
        let nested = format!("class A {{ static class B {{ {main} }} }}");
        assert_eq!(names(&nested), (None, Some("A$B".into())));
        assert_eq!(names("class Solution { void solve() {} }"), (None, None));
    }
}
