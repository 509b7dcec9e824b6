//! The check, from outside: the failures that it finds, whose they are, and how they are saved.

#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod alone;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod crash_messages;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod crashes;
mod engines;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod every;
mod examples;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod explained;
mod filtering;
mod fixtures;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod history;
mod input_changes;
#[cfg(target_os = "linux")]
mod large_outputs;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod large_sizes;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod macros;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod nondeterminism;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod processes;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod programs;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod replay_obstacles;
#[cfg(target_os = "linux")]
mod reserved_memory;
mod saved_failures;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod shell_free_programs;
mod verdicts;
mod warnings;
