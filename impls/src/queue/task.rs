//! A ring and the elements to take out of it, as one value.

use super::Error;
use super::validate::validate;

/// The size of a ring, and the elements to remove from it in order.
///
/// ```
/// use bakeoff_impls::queue::{self, Task};
///
/// let task = Task::new(10, vec![2, 9, 5])?;
/// assert_eq!(queue::count_rotations(task.ring(), task.targets())?, 8);
/// # Ok::<(), queue::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub(super) ring: u64,
    pub(super) targets: Vec<u64>,
}

impl Task {
    /// Checks the input without solving it.
    ///
    /// ```
    /// # use bakeoff_impls::queue::Task;
    /// assert!(Task::new(10, vec![2, 11]).is_err());
    /// ```
    ///
    /// # Errors
    ///
    /// As [`count_rotations`](super::count_rotations).
    pub fn new(ring: u64, targets: Vec<u64>) -> Result<Self, Error> {
        validate(ring, &targets)?;
        Ok(Self { ring, targets })
    }

    /// The size of the ring, N.
    ///
    /// ```
    /// # use bakeoff_impls::queue::Task;
    /// assert_eq!(Task::new(10, vec![2, 9])?.ring(), 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ring(&self) -> u64 {
        self.ring
    }

    /// The M elements to remove, in order.
    ///
    /// ```
    /// # use bakeoff_impls::queue::Task;
    /// assert_eq!(Task::new(10, vec![2, 9])?.targets(), [2, 9]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn targets(&self) -> &[u64] {
        &self.targets
    }
}
