//! `bakeoff stress`, run as a user runs it. The programs are shell scripts, so that nothing has to be installed.
#![cfg(unix)]

mod cases;
mod folder;
mod generator;
mod problems;
