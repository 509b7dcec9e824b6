//! The answers of references and generators, in files, so that they outlast a worker and are
//! shared between several. A file that cannot be used only means that the program is asked again.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A process deletes its oldest answers beyond this. A file takes a block at least.
const MOST_BYTES: usize = 256 << 20;
const BLOCK: usize = 4 << 10;

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    pub took: Duration,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

pub(super) struct Remembered {
    pub folder: PathBuf,
    /// The files that this process has made, oldest first, with their sizes.
    made: RefCell<VecDeque<(PathBuf, usize)>>,
    bytes: Cell<usize>,
}

impl Remembered {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            made: RefCell::default(),
            bytes: Cell::new(0),
        }
    }

    pub fn entry(&self, words: &[OsString], input: &[u8]) -> Entry<'_> {
        let hash =
            |half: u8| BuildHasherDefault::<DefaultHasher>::new().hash_one((half, words, input));
        Entry {
            path: self
                .folder
                .join(format!("{:016x}{:016x}", hash(0), hash(1))),
            file: None,
            of: self,
        }
    }
}

/// The file of one answer, which is empty until there is one.
pub(super) struct Entry<'a> {
    path: PathBuf,
    /// Once it is locked.
    file: Option<File>,
    of: &'a Remembered,
}

impl Entry<'_> {
    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// It waits for any other process that is asking for this answer, and has the next one wait.
    pub fn read(&mut self) -> Option<Answer> {
        let mut bytes = Vec::new();
        self.locked()?.read_to_end(&mut bytes).ok()?;
        postcard::from_bytes(&bytes).ok()
    }

    pub fn write(&mut self, answer: &Answer) {
        let Some(file) = self
            .locked()
            .filter(|it| it.metadata().is_ok_and(|it| it.len() == 0))
        else {
            return;
        };
        let bytes = postcard::to_extend(answer, Vec::new()).unwrap_or_default();
        // Half an answer does not parse.
        let _ = file.write_all(&bytes);
        let (mut made, total) = (self.of.made.borrow_mut(), &self.of.bytes);
        while total.get() > MOST_BYTES
            && let Some((path, size)) = made.pop_front()
        {
            let _ = fs::remove_file(path);
            total.set(total.get() - size);
        }
        let size = bytes.len().next_multiple_of(BLOCK);
        made.push_back((self.path.clone(), size));
        total.set(total.get() + size);
    }

    fn locked(&mut self) -> Option<&mut File> {
        if self.file.is_none() {
            self.file = sys::lock(&self.path).ok();
        }
        self.file.as_mut()
    }
}
