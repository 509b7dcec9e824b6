//! Where programs' answers are kept for a run.

use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

use sys::files;
use tempfile::TempDir;

use crate::Description;

/// The folder of answers that all runners of this process share. It goes with the last of them.
pub struct Folder(TempDir);

impl Folder {
    pub fn shared_for(problem: &Description) -> Option<Arc<Self>> {
        static SHARED: Mutex<Weak<Folder>> = Mutex::new(Weak::new());
        let mut shared = problem.has_programs().then(|| SHARED.lock().ok())??;
        shared.upgrade().or_else(|| {
            let folder = Arc::new(Self(files::temporary().tempdir().ok()?));
            *shared = Arc::downgrade(&folder);
            Some(folder)
        })
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}
