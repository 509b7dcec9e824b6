//! Getting the coverage records of all of a library's functions into an executable.
//!
//! A linker takes only the parts of an archive that something refers to. The lines in the others
//! would be missing from the tables, where they have to be seen never to run.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;

/// How LLVM begins the symbol of a function's record.
const RECORD: &str = "__covrec_";

/// The flag with which rustc links every record of these `rlibs`. They may be too many for a command line, so they are listed in `file`.
pub fn link_all_records(rlibs: &[PathBuf], file: &Path) -> Result<String, String> {
    // Without this, GNU ld keeps the dead code in those parts, which may call what nothing defines.
    let mut arguments = String::from("-z start-stop-gc\n");
    for rlib in rlibs {
        ask_for_records(rlib, &mut arguments)
            .map_err(|error| format!("cannot read {}: {error}", rlib.display()))?;
    }
    sys::files::replace(file, arguments)
        .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    Ok(format!("-Clink-arg=--for-linker=@{}", file.display()))
}

fn ask_for_records(rlib: &Path, arguments: &mut String) -> Result<(), Box<dyn Error>> {
    let bytes = fs::read(rlib)?;
    for symbol in ArchiveFile::parse(&*bytes)?
        .symbols()?
        .into_iter()
        .flatten()
    {
        let name = String::from_utf8_lossy(symbol?.name());
        if name.starts_with(RECORD) {
            writeln!(arguments, "--undefined={name}")?;
        }
    }
    Ok(())
}
