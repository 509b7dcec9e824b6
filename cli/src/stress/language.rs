//! The languages whose sources can be run, and the tools for each.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Python,
    JavaScript,
    Java,
}

impl Language {
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match &*extension.to_lowercase() {
            "c" if extension == "c" => Self::C,
            "c" => Self::Cpp,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "rs" => Self::Rust,
            "py" => Self::Python,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "java" => Self::Java,
            _ => return None,
        })
    }

    pub fn of_file(path: &Path) -> Option<Self> {
        Self::of_extension(path.extension()?.to_str()?)
    }

    /// What `--flags` and `--compiler` call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cpp => "cpp",
            Self::Rust => "rs",
            Self::Python => "py",
            Self::JavaScript => "js",
            Self::Java => "java",
        }
    }

    pub fn compiler(self) -> &'static str {
        match self {
            Self::C => "gcc",
            Self::Cpp => "g++",
            Self::Rust => "rustc",
            Self::Python if cfg!(windows) => "python",
            Self::Python => "python3",
            Self::JavaScript => "node",
            Self::Java => "javac",
        }
    }

    /// Those of its compiler, or for a language that runs on a machine of its own, that machine's.
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::C => &["-O2", "-DONLINE_JUDGE"],
            Self::Cpp => &["-O2", "-std=gnu++20", "-DONLINE_JUDGE"],
            Self::Rust => &["-O", "--edition=2021"],
            Self::Python | Self::JavaScript => &[],
            // The usual collector has threads of its own, which take the other cases' cores.
            Self::Java => &["-XX:+UseSerialGC"],
        }
    }
}
