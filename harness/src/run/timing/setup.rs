//! The states of a contender with a set-up, and what making one costs.
//!
//! A set-up includes the first call with its state. Whatever that call builds or remembers is
//! thereby charged to the set-up, and is never free.
//!
//! Its time is the median of several on the first input, with all that the first call takes beyond
//! the second, if that is a quarter more. Its heap is what is kept after that call.

use std::time::{Duration, Instant};

use super::{MOST_STD_MALLOC_BYTES, Profile, Subject, allocator, clock};
use crate::problem::States;
use crate::results::Setup;
use crate::run::{Party, Stop};
use crate::sorting::Sort;

/// A set-up is timed so often, or for so long.
const TIMES: usize = 15;
const TIME: Duration = Duration::from_millis(50);

/// Neither a cold table nor a buffer's first growth makes a first call so much slower.
const GREAT_GAIN: f64 = 30.0;
const LEAST_EXCESS: Duration = Duration::from_micros(2);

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

    /// Adds what a set-up for the first input takes, if it has one.
    pub(super) fn add_setup_figures(self, profile: &mut Profile) -> Result<(), Stop> {
        let (own, input) = (&self.problem.contenders[self.contender], &self.pool[0]);
        if !own.has_setup() {
            return Ok(());
        }
        let party = Party::Contender(self.contender);
        let first_use = |states: &mut States| {
            own.set_up(states, input);
            own.call_with(states, input);
        };
        let (start, mut times) = (Instant::now(), Vec::new());
        while times.is_empty() || (times.len() < TIMES && start.elapsed() < TIME) {
            times.push(self.activity.guard(party, || {
                let mut states = States::default();
                let making = clock::steady(&mut || own.set_up(&mut states, input));
                let [first, later] = [(); 2]
                    .map(|()| clock::steady(&mut || drop(own.call_with(&mut states, input))));
                // A smaller gap between two calls is noise, which may dwarf a small set-up.
                let excess = first.saturating_sub(later) * u32::from(first > later.mul_f64(1.25));
                (making + excess, excess, first.div_duration_f64(later))
            })?);
        }
        times.order_by_key(|it| it.0);
        let (time, excess, gain) = times[(times.len() - 1) / 2];
        profile.later_calls_gain = (gain > GREAT_GAIN && excess > LEAST_EXCESS).then_some(gain);

        let mut heap_bytes = None;
        if let Some(heap) = profile.heap {
            let mut states = States::default();
            let grown = self
                .activity
                .guard(party, || allocator::growth(|| first_use(&mut states)))?;
            let own_bytes = states.own_bytes() as u64;
            self.activity.guard(party, || drop(states))?;
            let of_c = self.activity.guard(party, || {
                allocator::malloc_bytes(|| first_use(&mut States::default()))
            })?;
            heap_bytes = Some((grown.max(0) as u64).saturating_sub(own_bytes))
                .filter(|&it| of_c <= it.max(heap.allocated_bytes).min(MOST_STD_MALLOC_BYTES));
            profile.malloc_bytes = profile
                .malloc_bytes
                .or(heap_bytes.is_none().then_some(of_c));
        }
        profile.setup = Some(Setup {
            ns: time.as_nanos() as f64,
            heap_bytes,
        });
        Ok(())
    }
}
