//! `cargo bakeoff diff`: does any public answer of a library differ between two builds?
//!
//! Both builds' APIs are read, and one driver is generated that calls what they share. It is built
//! against each, and the two executables are workers of the search by coverage.

mod allowed;
mod api;
pub mod bisect;
mod blame;
mod causes;
mod changed;
mod comparing;
mod compiling;
mod crashes;
mod described;
mod driver;
mod flags;
mod generate;
mod library;
mod packages;
mod pair;
mod printing;
mod runtime;
mod session;
mod standing;
mod subjects;
mod suspects;
mod times;
mod witness;

use clap::builder::NonEmptyStringValueParser;

use crate::Outcome;
use flags::Flags;
use session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// The earlier build: a git revision, a folder or NAME@VERSION, and then any arguments of its own, as in '. --features simd'
    #[arg(default_value = "HEAD", value_parser = NonEmptyStringValueParser::new())]
    old: String,
    /// The later build
    #[arg(default_value = ".", value_parser = NonEmptyStringValueParser::new())]
    new: String,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args) -> Outcome {
    let session = Session::new(&args.flags)?;
    let compared = session.compare([&args.old, &args.new])?;
    session.report(compared)
}
