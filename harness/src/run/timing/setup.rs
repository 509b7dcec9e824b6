//! The states of a contender with a set-up, and what making one costs.
//!
//! A set-up includes the first call with its state. Whatever that call builds or remembers is
//! thereby charged to the set-up, and is never free.

use std::time::{Duration, Instant};

use super::{Subject, allocator, clock};
use crate::problem::States;
use crate::results::Setup;
use crate::run::{Party, Stop};

/// A set-up is timed so often, or for so long.
const TIMES: usize = 15;
const TIME: Duration = Duration::from_millis(50);

impl Subject<'_> {
    /// Gives its contender a state for each input, if it needs one and has none.
    pub(super) fn set_up(self) -> Result<(), Stop> {
        let (own, party) = (
            &self.problem.contenders[self.contender],
            Party::Contender(self.contender),
        );
        if !own.has_setup() {
            return Ok(());
        }
        let mut all = self.states.borrow_mut();
        let states = all.entry(self.contender).or_default();
        for place in states.count()..self.pool.len() {
            self.activity.set_inputs(place..place + 1);
            self.activity
                .guard(party, || own.set_up(states, &self.pool[place]))?;
            self.activity
                .guard(party, || drop(own.call_at(states, self.pool, place)))?;
        }
        Ok(())
    }

    /// What a set-up for the first input takes, if it has one. The heap is kept only if it `is_counted`.
    pub(super) fn setup_figures(self, is_counted: bool) -> Result<Option<Setup>, Stop> {
        let (own, input) = (&self.problem.contenders[self.contender], &self.pool[0]);
        if !own.has_setup() {
            return Ok(None);
        }
        let party = Party::Contender(self.contender);
        let heap_bytes = self.activity.guard(party, || {
            let mut states = States::default();
            let grown = allocator::growth(|| {
                own.set_up(&mut states, input);
                own.call_with(&mut states, input);
            });
            (grown.max(0) as u64).saturating_sub(states.own_bytes() as u64)
        })?;
        let (start, mut times) = (Instant::now(), Vec::new());
        while times.is_empty() || (times.len() < TIMES && start.elapsed() < TIME) {
            times.push(self.activity.guard(party, || {
                let mut states = States::default();
                let making = clock::steady(&mut || own.set_up(&mut states, input));
                let [first, later] = [(); 2]
                    .map(|()| clock::steady(&mut || drop(own.call_with(&mut states, input))));
                // A smaller gap between two calls is noise, which may dwarf a small set-up.
                making + first.saturating_sub(later) * u32::from(first > later.mul_f64(1.25))
            })?);
        }
        times.sort_unstable();
        Ok(Some(Setup {
            ns: times[(times.len() - 1) / 2].as_nanos() as f64,
            heap_bytes: is_counted.then_some(heap_bytes),
        }))
    }
}
