//! The states of a contender with a set-up, and what making one costs.

use std::time::Duration;

use protocol::{Party, Profile, Setup, Stop};

use super::{MOST_STD_MALLOC_BYTES, Subject, allocator, clock};
use crate::problem::States;

impl Subject<'_> {
    /// Makes a state for each input, if its contender has a set-up, and makes no call with them.
    pub(super) fn time_set_up(self) -> Result<Duration, Stop> {
        let own = &self.problem.functions[self.contender];
        if !own.has_setup() {
            return Ok(Duration::ZERO);
        }
        let mut all = self.states.borrow_mut();
        let states = all.entry(self.contender).or_default();
        let mut set_up = || self.pool.iter().for_each(|it| own.set_up(states, it));
        (self.activity).guard(Party::Contender(self.contender), || {
            clock::steady(&mut set_up)
        })
    }

    /// Gives its contender a state for each input, if it needs one and has none, and makes the first call with it.
    pub(super) fn set_up(self) -> Result<(), Stop> {
        let (own, party) = (
            &self.problem.functions[self.contender],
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

    /// Adds the rough time of a set-up for the first input, and the heap that it keeps after a call.
    pub(super) fn add_setup_figures(self, profile: &mut Profile) -> Result<(), Stop> {
        let (own, input) = (&self.problem.functions[self.contender], &self.pool[0]);
        if !own.has_setup() {
            return Ok(());
        }
        let party = Party::Contender(self.contender);
        let first_use = |states: &mut States| {
            own.set_up(states, input);
            own.call_with(states, input);
        };
        let time = self.activity.guard(party, || {
            let mut states = States::default();
            // The first may find all that it needs out of the caches.
            let [_, time] = [(); 2].map(|()| {
                states = States::default();
                clock::steady(&mut || own.set_up(&mut states, input))
            });
            time
        })?;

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

    /// The same for a scratch state.
    pub(super) fn add_scratch_figures(self, profile: &mut Profile) -> Result<(), Stop> {
        let own = &self.problem.functions[self.contender];
        let Some(scratch) = &own.scratch else {
            return Ok(());
        };
        let (time, grown) = self.activity.guard(Party::Contender(self.contender), || {
            // The first may find all that it needs out of the caches.
            let [_, time] = [(); 2].map(|()| {
                scratch.forget();
                clock::steady(&mut || scratch.renew())
            });
            scratch.forget();
            (time, allocator::growth(|| drop(own.call(&self.pool[0]))))
        })?;
        profile.scratch = Some(Setup {
            ns: time.as_nanos() as f64,
            heap_bytes: profile.heap.map(|_| grown.max(0) as u64),
        });
        Ok(())
    }
}
