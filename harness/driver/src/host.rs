//! The executable that has the problems. It may be this one.

use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use protocol::{Build, Compiled, Description, Runner};
use remote::Worker;

/// Makes a runner in this process of the problem with an index, with its parts in the order of a description.
type InProcess<'a> = &'a dyn Fn(usize, &Description) -> Box<dyn Runner>;

pub struct Host<'a> {
    pub package: Option<String>,
    /// The words that come before our flags in a command that runs it.
    pub command: Vec<String>,
    pub target: builds::Target,
    pub compiled: Compiled,
    /// What its source calls each problem.
    pub labels: Vec<String>,
    /// Gives the problem with an index, unless that panics.
    pub describe: &'a dyn Fn(usize) -> Option<Rc<Description>>,
    /// This executable has the one, and another has the other.
    pub in_process: Option<InProcess<'a>>,
    pub build: Option<Build>,
    pub guide: Option<&'a dyn super::Guide>,
}

impl Host<'_> {
    pub(super) fn command(&self, arguments: &[String]) -> String {
        Vec::from_iter(self.command.iter().chain(arguments).map(|it| quoted(it))).join(" ")
    }

    pub(super) fn executable(&self) -> io::Result<PathBuf> {
        (self.build.as_ref()).map_or_else(sys::executable, |it| Ok(it.executable.clone()))
    }

    pub(super) fn worker(&self, problem: Rc<Description>, index: usize) -> Worker {
        let mut worker = Worker::new(problem, Vec::new(), index);
        worker.can_be_strict = self.compiled.has_allocator;
        self.build.iter().for_each(|it| worker.run(it));
        worker
    }

    /// A worker, unless the user or the system rules that out.
    pub(super) fn runner(
        &self,
        problem: Rc<Description>,
        index: usize,
        in_process: bool,
    ) -> Box<dyn Runner> {
        let worker = self.worker(Rc::clone(&problem), index);
        match self.in_process {
            Some(make) => worker.unless(in_process, || make(index, &problem)),
            None => Box::new(worker),
        }
    }
}

pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| format!("{word:?}"), String::from)
}
