//! `--against` and `cargo bakeoff bench` in repositories of their own, with real builds. It takes
//! minutes, and so runs only by name: `cargo test -p bakeoff-cli --test builds`.

#[cfg(target_os = "linux")]
mod benchmarks;
#[cfg(unix)]
mod checkouts;
mod command;
#[cfg(target_os = "linux")]
mod coverage;
#[cfg(target_os = "linux")]
mod described;
mod descriptions;
mod layouts;
mod real_work;
mod refusals;
mod repository;
mod sources;
mod versions;
