//! Gives the crate a hash of its own source.

use std::path::Path;
use std::{fs, io};

/// An FNV-1a hash of the files under `path`. That of the standard library may change with the compiler.
fn hash(path: &Path) -> io::Result<u64> {
    if !path.is_dir() {
        // An editor's lock file is a link to nowhere.
        let bytes = fs::read(path).unwrap_or_default();
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        // Git may have changed the line ends.
        return Ok(bytes
            .into_iter()
            .filter(|&it| it != b'\r')
            .fold(0xcbf2_9ce4_8422_2325, mix));
    }
    // In any order.
    fs::read_dir(path)?.try_fold(0, |all: u64, it| Ok(all.wrapping_add(hash(&it?.path())?)))
}

fn main() {
    println!("cargo::rerun-if-changed=src");
    let source = hash(Path::new("src")).expect("the package's own source can be read");
    println!("cargo::rustc-env=BAKEOFF_SOURCE={source:016x}");
}
