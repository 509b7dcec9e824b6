//! The check, from outside: the failures that it finds, whose they are, and how they are saved.

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod crashes;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod drifting;
mod engines;
mod filtering;
mod fixtures;
mod input_changes;
mod keeping;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod macros;
mod verdicts;
