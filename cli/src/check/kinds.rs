//! Telling a contender's failures apart by the code that they run.
//!
//! An edge is suspicious if only failing cases take it. A failure is of a known kind if it takes a
//! suspicious edge of a known failure's smallest case, or has no suspicious edge of its own.

use std::collections::HashSet;

use check::Check;
use protocol::Stop;

use crate::search::Corpus;

/// So many cases of one contender are shrunk at most.
const MOST_TRIES: usize = 16;

pub(super) fn tell_apart(check: &mut Check, corpus: &Corpus) -> Result<(), Stop> {
    let mut failing = Vec::from_iter(corpus.kept().filter(|it| it.has_failed).map(|it| &it.case));
    failing.sort_by_key(|it| it.size);
    for contender in 0..check.runner.problem().contenders.len() {
        let (mut known, mut seen, mut tries) = (HashSet::new(), 0, 0);
        for &case in &failing {
            let has_failed = |it: &protocol::Participant| it.contender == contender && it.is_exempt;
            let failures = check.cases_of_failures(contender).map(<[_]>::to_vec);
            let Some(failures) = failures.filter(|_| {
                tries < MOST_TRIES && check.searchable(case.shape).iter().any(has_failed)
            }) else {
                break;
            };
            for failure in &failures[std::mem::replace(&mut seen, failures.len())..] {
                known.extend(corpus.suspicious(&check.edges(contender, failure)?));
            }
            let is_new = |edges: &[u32]| {
                let suspicious = corpus.suspicious(edges);
                !suspicious.is_empty() && suspicious.iter().all(|it| !known.contains(it))
            };
            if is_new(&check.edges(contender, case)?) {
                tries += 1;
                check.try_another_kind(contender, case, &is_new)?;
            }
        }
    }
    Ok(())
}
