//! The differences that the search has seen, and which of them to look into next.

use std::collections::{BTreeMap, HashMap};

use protocol::{Case, Recipe};

use super::pair::Parting;

/// By where the builds part, whatever the step.
#[derive(Default)]
pub struct Suspects(BTreeMap<Parting, Suspect>);

/// The cases in which one call differs after another.
#[derive(Default)]
struct Suspect {
    /// The shortest that has not been looked into, with its step and its length.
    next: Option<(Case, usize, usize)>,
    looks: u32,
}

impl Suspects {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, case: &Case, parting: Parting) {
        let length = match &case.recipe {
            Recipe::Tape(values) => values.len(),
            _ => usize::MAX,
        };
        let suspect = self.of(parting);
        // The shortest would always be of the simplest cause, so later looks take any.
        if (suspect.next.as_ref()).is_none_or(|it| length < it.2 && suspect.looks == 0) {
            suspect.next = Some((case.clone(), parting.step, length));
        }
    }

    /// Adds a case that may well have a cause of its own.
    pub fn put_first(&mut self, case: Case, parting: Parting) {
        let suspect = self.of(parting);
        suspect.next = Some((case, parting.step, 0));
        suspect.looks = suspect.looks.min(1);
    }

    fn of(&mut self, parting: Parting) -> &mut Suspect {
        self.0.entry(Parting { step: 0, ..parting }).or_default()
    }

    /// It counts that as a look. Only a call whose number of looks `is_few` is chosen.
    pub fn take_least_known(&mut self, is_few: impl Fn(u32) -> bool) -> Option<(Case, Parting)> {
        let mut looks = HashMap::<_, u32>::new();
        for (it, suspect) in &self.0 {
            *looks.entry((it.call, it.is_minor)).or_default() += suspect.looks;
        }
        let of_call = |it: &Parting| looks[&(it.call, it.is_minor)];
        let pending = (self.0.iter_mut())
            .filter(|(it, suspect)| suspect.next.is_some() && is_few(of_call(it)));
        let rank = |(it, suspect): &(&Parting, &mut Suspect)| {
            let known = 4 * suspect.looks + of_call(it).min(8) + 6 * u32::from(it.is_minor);
            let length = suspect.next.as_ref().map(|it| it.2);
            (known, it.call != it.after, length)
        };
        let (&parting, suspect) = pending.min_by_key(rank)?;
        let (case, step, _) = suspect.next.take()?;
        suspect.looks += 1;
        Some((case, Parting { step, ..parting }))
    }
}
