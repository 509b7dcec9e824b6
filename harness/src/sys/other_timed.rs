//! Where a process is timed as it comes.

pub(crate) fn core() -> Option<usize> {
    None
}

pub(crate) fn move_to_core(_: usize) {}

pub(crate) fn map_in_code() {}

#[cfg(feature = "measure")]
pub(crate) fn end_with_parent() -> bool {
    false
}
