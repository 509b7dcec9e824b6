//! All that checking and measuring know of where the contenders are.

use std::rc::Rc;
use std::time::Instant;

use crate::{CountJob, Counted, Description, Lap, Limits, Reply, Request, Stop, Turn};

/// A way to call the contenders of one problem. Contenders, shapes and pictures go by index.
///
/// A runner holds some inputs, and the outputs that have been made from them. After a failure that
/// is not a panic it holds nothing, as after [`restart`](Self::restart).
pub trait Runner {
    fn problem(&self) -> &Rc<Description>;

    /// Has the problem's code run. Each request is also a method of `dyn Runner`, which gives its own answer.
    fn ask(&mut self, request: Request) -> Result<Reply, Stop>;

    /// The clock that every deadline is read from.
    fn now(&self) -> Instant {
        Instant::now()
    }

    /// Sets what the code that runs from now on may use.
    fn set_limits(&mut self, limits: Limits);

    /// Sets whether address space that is only reserved counts toward the memory limit, as it does
    /// at first. It says whether that makes any difference to this runner.
    fn count_reserved_memory(&mut self, _counts: bool) -> bool {
        false
    }

    /// Sets whether cases run under the strict allocator, as at first they do not, and says whether
    /// they will. A change is a restart.
    fn set_strict(&mut self, _is_wanted: bool) -> bool {
        false
    }

    /// Forgets whatever earlier calls left behind, if it can.
    fn restart(&mut self);

    /// The same, for when a request follows at once.
    fn renew(&mut self) -> Result<(), Stop> {
        self.restart();
        Ok(())
    }

    /// What times one contender for the round with this number, in a new process if it can.
    fn timer(&self, contender: usize, round: usize) -> Box<dyn Timer>;

    /// For each job, what was counted of each of its contenders. It says when a job `is_done`. A
    /// failure that may be valgrind's own doing has the verdict `Skipped`.
    fn instructions(
        &mut self,
        jobs: &[CountJob],
        _is_done: &mut dyn FnMut(usize),
    ) -> Vec<Vec<Counted>> {
        let lacking = |_| Err(Stop::Unavailable("callgrind needs a worker".to_owned()));
        jobs.iter()
            .map(|it| it.contenders.iter().map(lacking).collect())
            .collect()
    }
}

/// A process in which one contender is timed, and no other runs. So none gains or loses by a rival's
/// heap or statics, and a rival in another build is like any other.
pub trait Timer {
    fn take(&mut self, turn: &Turn) -> Result<Lap, Stop>;

    /// Has its process start, beside any others.
    fn begin_to_start(&mut self) {}

    /// One that fails to start fails again at its first turn, which says why.
    fn wait_for_start(&mut self) {}

    /// Lets its process exit, beside any others. That is waited for when it is dropped.
    fn hang_up(&self) {}
}
