//! Memory straight from the system: pages that can be forbidden, and words that are shared.

use std::ops::Deref;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::Path;
use std::{io, ptr};

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::System::Memory::*;

use super::{owned, succeeded, wide};
use crate::Words;

/// It is the same on every processor that Windows runs on.
pub fn page_size() -> usize {
    4 << 10
}

/// The address of so many bytes of new pages, which are never unmapped.
pub fn map_pages(bytes: usize) -> Option<usize> {
    // SAFETY: new pages at an address of the system's choice disturb no other memory.
    let start =
        unsafe { VirtualAlloc(ptr::null(), bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) };
    (!start.is_null()).then(|| start.expose_provenance())
}

/// Makes any access to the page at this address a fault.
///
/// # Safety
///
/// It has to be from [`map_pages`], and unused.
pub unsafe fn forbid_page(address: usize) {
    let page = ptr::with_exposed_provenance(address);
    // SAFETY: our caller says so. If it fails, there is one guard less.
    unsafe { VirtualProtect(page, page_size(), PAGE_NOACCESS, &mut 0) };
}

/// Words that start as zeros, and that another process can open by `path`. They only take their
/// name from it, because a file that is mapped could not be removed.
pub fn create_shared_words(path: &Path) -> io::Result<SharedWords> {
    let (no_file, name, bytes) = (
        INVALID_HANDLE_VALUE,
        name_of(path),
        size_of::<Words>() as u32,
    );
    // SAFETY: the name ends with a zero, and the handle is new.
    SharedWords::map(unsafe {
        let access = PAGE_READWRITE;
        owned(CreateFileMappingW(
            no_file,
            ptr::null(),
            access,
            0,
            bytes,
            name.as_ptr(),
        ))?
    })
}

pub fn open_shared_words(path: &Path) -> io::Result<SharedWords> {
    // SAFETY: the name ends with a zero, and the handle is new.
    SharedWords::map(unsafe { owned(OpenFileMappingW(FILE_MAP_WRITE, 0, name_of(path).as_ptr()))? })
}

fn name_of(path: &Path) -> Vec<u16> {
    wide(&path.file_name().unwrap_or_default().to_string_lossy())
}

pub struct SharedWords {
    view: MEMORY_MAPPED_VIEW_ADDRESS,
    /// The name lasts as long as a handle does.
    _mapping: OwnedHandle,
}

impl SharedWords {
    fn map(mapping: OwnedHandle) -> io::Result<Self> {
        let handle = mapping.as_raw_handle();
        // SAFETY: a new view at an address of the system's choice disturbs no other memory.
        let view = unsafe { MapViewOfFile(handle, FILE_MAP_WRITE, 0, 0, size_of::<Words>()) };
        succeeded((!view.Value.is_null()).into())?;
        Ok(Self {
            view,
            _mapping: mapping,
        })
    }
}

impl Deref for SharedWords {
    type Target = Words;

    fn deref(&self) -> &Words {
        // SAFETY: the view is page-aligned, long enough, and lives as long as `self`. It holds
        // only atomics, so any bits are valid and another process may write to it.
        unsafe { &*self.view.Value.cast() }
    }
}

impl Drop for SharedWords {
    fn drop(&mut self) {
        // SAFETY: it is our own view, and nothing borrows it any more.
        unsafe { UnmapViewOfFile(self.view) };
    }
}
