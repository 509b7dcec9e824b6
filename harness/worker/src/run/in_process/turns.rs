//! Making inputs a block at a time, for a contender to be timed on.

use std::time::Instant;

use protocol::{Case, Inputs, Lap, Party, Stop, Turn, Verdict, go_on};

use super::InProcess;
use crate::run::program::Purpose;
use crate::run::timing::{Pacer, Subject, allocator};

impl InProcess {
    pub(super) fn turn(&mut self, turn: &Turn) -> Result<Lap, Stop> {
        go_on()?;
        turn.core.into_iter().for_each(sys::move_to_core);
        self.call_programs_for(Purpose::Timing);
        let (start, contender) = (Instant::now(), turn.contender);
        let lap = match turn.inputs {
            Inputs::Again(calls) => {
                self.paced(contender, |pacer, it| pacer.again(it, calls, turn.block))?
            }
            _ => self.meet_new_inputs(turn)?,
        };
        Ok(Lap {
            took: start.elapsed(),
            core: sys::core(),
            ..lap
        })
    }

    fn meet_new_inputs(&mut self, turn: &Turn) -> Result<Lap, Stop> {
        let (contender, mut cases) = (turn.contender, turn.inputs.cases().peekable());
        let mut lap = Lap::default();
        while let Some(place) = cases.peek().map(|it| (it.shape, it.size)) {
            // Listed inputs may come again, and their first calls are then timed by themselves.
            if self.weighed.is_none() && matches!(turn.inputs, Inputs::Listed(_)) {
                Pacer::warm_process();
            }
            self.drop_states()?;
            let start = Instant::now();
            if self.weighed.replace(place) == Some(place) {
                let count = self.pacers[&contender].most_inputs().min(turn.block);
                self.replace_inputs(cases.by_ref().take(count))?;
            } else {
                self.inputs.clear();
                let (made, bytes) = allocator::weigh(|| self.replace_inputs(cases.next()));
                made?;
                self.paced(contender, |pacer, it| pacer.weigh(it, bytes))?;
            }
            lap += self.paced(contender, |pacer, it| pacer.meet(it, start, turn.repeats))?;
            if lap.has_kept_memory {
                break;
            }
        }
        Ok(lap)
    }

    /// Each takes the place of one before. Freeing all at once would hand their pages back to the system.
    fn replace_inputs(&mut self, cases: impl IntoIterator<Item = Case>) -> Result<(), Stop> {
        let mut count = 0;
        for case in cases {
            let Some((input, _)) = self.generate(&case)? else {
                let detail = "no longer gives an input that it gave before";
                let verdict = Verdict::Flaky;
                return Err((self.activity.failure(Party::Generator, verdict, detail)).into());
            };
            match self.inputs.get_mut(count) {
                Some(old) => *old = input,
                None => self.inputs.push(input),
            }
            count += 1;
        }
        self.inputs.truncate(count);
        Ok(())
    }

    pub(super) fn paced<T>(
        &mut self,
        contender: usize,
        work: impl FnOnce(&mut Pacer, Subject) -> T,
    ) -> T {
        let mut pacer = self.pacers.remove(&contender).unwrap_or_default();
        let outcome = work(&mut pacer, self.subject(contender));
        self.pacers.insert(contender, pacer);
        outcome
    }
}

#[cfg(feature = "criterion")]
impl InProcess {
    /// Loads any listed inputs, and makes the first call, which pays for whatever is set up once.
    pub(in crate::run) fn begin_lending(
        &mut self,
        contender: usize,
        inputs: &mut Inputs,
    ) -> Result<(), Stop> {
        match inputs {
            Inputs::Listed(cases) => self.load_pool(cases, None)?,
            _ => self.load_pool(&[], None)?,
        }
        self.lend(contender, inputs, 1, &mut |call| call())
    }

    /// Has `observer` make so many calls, one at a time. Drawn inputs are used up, and a failure
    /// gives their places.
    pub(in crate::run) fn lend(
        &mut self,
        contender: usize,
        inputs: &mut Inputs,
        calls: usize,
        observer: crate::problem::Observer,
    ) -> Result<(), Stop> {
        let (activity, mut drawn) = (self.activity.clone(), None);
        if let Inputs::Drawn(draws, places) = inputs {
            drawn = Some(places.start as usize..places.start as usize + calls);
            self.replace_inputs(places.take(calls).map(|it| draws.case(it)))?;
        }
        let observer: crate::problem::Observer = &mut |call| {
            drawn.iter().for_each(|it| activity.set_inputs(it.clone()));
            observer(call);
        };
        self.paced(contender, |pacer, it| pacer.lend(it, calls, observer))?;
        if self.pacers[&contender].has_kept_memory {
            let (party, verdict) = (Party::Contender(contender), Verdict::Skipped);
            return Err((self
                .activity
                .failure(party, verdict, "kept too much memory"))
            .into());
        }
        Ok(())
    }
}
