//! Stands in for `isolated` on systems that have no worker, where contenders run in process.

use std::io;

use super::{Allowance, Assignment, Service, Stop};
use crate::problem::AnyProblem;

pub(super) enum Process {}

impl Process {
    pub fn start(_: &[String], _: &str, _: usize, _: &AnyProblem) -> io::Result<Self> {
        Err(io::Error::new(
            io::ErrorKind::Unsupported,
            "workers need Linux or macOS",
        ))
    }

    pub fn ask<Request, Reply>(&mut self, _: &Request, _: Allowance) -> Result<Reply, Stop> {
        match *self {}
    }
}

pub(crate) fn serve<S: Service>(_: Assignment, _: impl FnOnce() -> AnyProblem + Send) -> ! {
    unreachable!("no worker is ever started here")
}

pub(crate) fn memory_in_use() -> usize {
    0
}
