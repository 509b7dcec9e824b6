//! Telling a contender's failures apart by the code that they run.
//!
//! An edge is suspicious if only failing cases take it. A failure is of a known kind if it takes all
//! the suspicious edges of a known failure's smallest case, or has none that those cases lack.

use check::{Check, guided};
use protocol::Stop;

use crate::search::Corpus;

/// So many cases of one contender are shrunk at most.
const MOST_TRIES: usize = 16;

pub(super) fn tell_apart(check: &mut Check, corpus: &Corpus) -> Result<(), Stop> {
    let mut failing = Vec::from_iter(corpus.kept().filter(|it| it.has_failed).map(|it| &it.case));
    failing.sort_by_key(|it| it.size);
    for contender in 0..check.runner.problem().contenders.len() {
        let (mut known, mut tries) = (Vec::<Vec<u32>>::new(), 0);
        for &case in &failing {
            let has_failed = |it: &protocol::Participant| it.contender == contender && it.is_exempt;
            let failures = guided::cases_of_failures(check, contender).map(<[_]>::to_vec);
            let Some(failures) = failures.filter(|_| {
                tries < MOST_TRIES && guided::searchable(check, case.shape).iter().any(has_failed)
            }) else {
                break;
            };
            for failure in &failures[known.len()..] {
                known.push(corpus.suspicious(&guided::edges(check, contender, failure)?));
            }
            let is_new = |edges: &[u32]| {
                let explains = |kind: &Vec<u32>| {
                    !kind.is_empty() && kind.iter().all(|it| edges.binary_search(it).is_ok())
                };
                let is_unknown = |edge| known.iter().all(|kind| kind.binary_search(edge).is_err());
                !known.iter().any(explains) && corpus.suspicious(edges).iter().any(is_unknown)
            };
            if is_new(&guided::edges(check, contender, case)?) {
                tries += 1;
                guided::try_another_kind(check, contender, case, &is_new)?;
            }
        }
    }
    Ok(())
}
