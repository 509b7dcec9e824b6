//! Finding out exactly which code the contenders run on some cases.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;

use protocol::search::Trace;
use protocol::{Case, Participant, Stop, catch};

use super::hooks::{self, Watched};
use crate::run::InProcess;

impl InProcess {
    /// Only the contenders' own calls count, and not those of a shape, a condition or a checker.
    /// A participant that is exempt is called only for the others to be compared with.
    pub(in crate::run) fn trace(
        &mut self,
        cases: &[Case],
        participants: &[Participant],
    ) -> Result<Trace, Stop> {
        let (problem, counters) = (self.problem.clone(), hooks::line_counters());
        let (mut edges, mut counts) = (BTreeSet::new(), BTreeMap::<u32, u64>::new());
        for (position, case) in cases.iter().enumerate() {
            if self.load(case, position)?.is_none() {
                continue;
            }
            let mut callers = Vec::new();
            for it in participants
                .iter()
                .filter(|it| it.takes(&problem, case.size))
            {
                callers.extend(self.accepts(it.contender, &self.inputs[0])?.then_some(it));
            }
            if callers.len() < 2 && !problem.checker_vouches() && problem.marks.is_none() {
                continue;
            }
            let mut watched = Watched::default();
            counters.iter().for_each(|it| it.store(0, Relaxed));
            hooks::watch(&mut watched, false, || {
                let mut traced = callers.iter().filter(|it| !it.is_exempt);
                // A panic is an answer like any other.
                traced.try_for_each(|it| catch(self.output_of(it.contender)).map(drop))
            })?;
            edges.extend(watched.features.iter().filter_map(|it| it.edge()));
            let all = (0..).zip(counters.iter().map(|it| it.load(Relaxed)));
            all.filter(|it| it.1 > 0)
                .for_each(|(place, count)| *counts.entry(place).or_default() += count);
        }
        Ok(Trace {
            edges: edges.into_iter().collect(),
            counts: counts.into_iter().collect(),
        })
    }
}
