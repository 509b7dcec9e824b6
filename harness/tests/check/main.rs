//! The check, from outside: what it finds, survives, blames and keeps.

mod blaming;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod drifting;
mod engines;
mod filtering;
mod keeping;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod macros;
mod rig;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod surviving;
mod tampering;
