//! The states of another process's threads, which only the table of all processes holds.

use std::ptr;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION as Process, SYSTEM_THREAD_INFORMATION as Thread,
};

/// Ready, running, standing by, in transition, and ready with no core chosen yet.
const RUNNABLE: [u32; 5] = [1, 2, 3, 6, 7];

/// Whether any thread is running or ready to run.
pub fn is_runnable(pid: u32) -> bool {
    let threads = table().and_then(|table| threads_of(pid, &table));
    (threads.iter().flatten()).any(|thread| RUNNABLE.contains(&thread.ThreadState))
}

/// Each process, followed by its threads. It is in words, so that it is aligned.
fn table() -> Option<Vec<u64>> {
    let mut bytes = 1 << 20;
    loop {
        let mut table = vec![0_u64; bytes as usize / size_of::<u64>()];
        let (start, room) = (table.as_mut_ptr().cast(), size_of_val(&*table) as u32);
        // SAFETY: it writes at most `room` bytes, and the other pointer is to a live value.
        match unsafe { NtQuerySystemInformation(SystemProcessInformation, start, room, &mut bytes) }
        {
            0.. => return Some(table),
            STATUS_INFO_LENGTH_MISMATCH => bytes = bytes.max(room).checked_mul(2)?,
            _ => return None,
        }
    }
}

fn threads_of(pid: u32, table: &[u64]) -> Option<Vec<Thread>> {
    let mut offset = 0;
    loop {
        // SAFETY: it is integers and raw pointers.
        let process: Process = unsafe { read(table, offset) }?;
        if process.UniqueProcessId.addr() == pid as usize {
            let first = offset + size_of::<Process>();
            return (0..process.NumberOfThreads as usize)
                // SAFETY: so is this.
                .map(|index| unsafe { read(table, first + index * size_of::<Thread>()) })
                .collect();
        } else if process.NextEntryOffset == 0 {
            return None;
        }
        offset += process.NextEntryOffset as usize;
    }
}

/// The value that starts so many bytes into the table, if it ends there too.
///
/// # Safety
///
/// Any bits have to be a valid `T`.
unsafe fn read<T>(table: &[u64], offset: usize) -> Option<T> {
    let is_inside = offset + size_of::<T>() <= size_of_val(table);
    // SAFETY: it lies inside the table, and our caller says the rest.
    is_inside.then(|| unsafe { ptr::read_unaligned(table.as_ptr().byte_add(offset).cast()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_lists_the_thread_that_asks() {
        // SAFETY: it takes nothing.
        let own = unsafe { windows_sys::Win32::System::Threading::GetCurrentThreadId() };
        let threads = threads_of(std::process::id(), &table().unwrap()).unwrap();
        let is_own = |it: &Thread| it.ClientId.UniqueThread.addr() == own as usize;
        assert!(threads.iter().any(is_own));
    }
}
