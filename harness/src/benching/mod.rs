//! Problems as a benchmark: the roles that a bench target's executable plays.

#[cfg(feature = "measure")]
mod driving;
mod macros;
#[cfg(feature = "serve")]
pub mod registry;

use std::panic;
use std::process::ExitCode;
use std::rc::Rc;

use protocol::{Description, Introduction};
use worker::AnyProblem;

/// The target that calls `main!`, as Cargo knows it.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Its package.
    pub package: Option<&'static str>,
    /// That package's folder.
    pub folder: Option<&'static str>,
    /// Its name, with `_` for each `-`.
    pub krate: &'static str,
    /// Its source file.
    pub file: &'static str,
}

/// One entry of `main!`.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    /// What the entry calls it.
    pub label: &'static str,
    /// Builds the problem.
    pub build: fn() -> AnyProblem,
}

/// The whole of a bench target's `main`.
pub fn main(target: Target, problems: &[Listed]) -> ExitCode {
    #[cfg(feature = "measure")]
    if let Some(code) = builds::stand_in_if_asked() {
        return code;
    }
    serve(problems).unwrap_or_else(|| {
        #[cfg(feature = "measure")]
        return driving::main(target, problems);
        #[cfg(not(feature = "measure"))]
        refuse(target.krate)
    })
}

/// Plays the worker's side, if this process was started for that.
fn serve(problems: &[Listed]) -> Option<ExitCode> {
    worker::serve_if_worker(|index| (problems[index].build)());
    let labels = Vec::from_iter(problems.iter().map(|it| it.label));
    let given = Introduction::give_if_asked(
        &labels,
        &|index| problems[index].describe(),
        worker::compiled,
    )?;
    Some(ExitCode::from(u8::from(given.is_err())))
}

#[cfg(feature = "serve")]
fn refuse(name: &str) -> ExitCode {
    eprintln!("error: {name} was built only to answer bakeoff's requests");
    ExitCode::from(2)
}

impl Listed {
    /// There is nothing if that panics.
    fn describe(self) -> Option<Rc<Description>> {
        panic::catch_unwind(|| (self.build)().about).ok()
    }
}
