//! Where a process is timed as it comes.

pub fn core() -> Option<usize> {
    None
}

pub fn move_to_core(_: usize) {}

pub fn map_in_code() {}

pub fn end_with_parent() -> bool {
    false
}
