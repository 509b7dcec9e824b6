//! Looking into a fuzzer's case, in the fuzzer's own process.

use std::fs;

use protocol::{Case, Failure, Party, Stop};

use crate::check::Check;
use crate::origin::Origin;
use crate::{cases, record};

/// The account of a case on which a `failure` was seen. It is shrunk and saved.
pub fn fuzzed(check: &mut Check, case: Case, failure: Failure) -> Option<String> {
    (look_into_fuzzed(check, case, failure)).expect("nothing stops a runner in this process");
    check.account_of_failures()
}

fn look_into_fuzzed(check: &mut Check, case: Case, failure: Failure) -> Result<(), Stop> {
    let mut participants = check.unlimited_at(case.size);
    let found = cases::judge_again(check, failure, &[case], &participants)?;
    let first = &found[0];
    // Nothing survives a crash in this process, so save the case before shrinking risks one.
    let unshrunk = match first.failure.party {
        Party::Contender(contender) => record::save(check, contender, &mut first.clone())?,
        _ => None,
    };
    cases::deal_with_all(
        check,
        found,
        &Origin::Fuzzed,
        [&mut participants, &mut Vec::new()],
    )?;
    let failures = (check.state.contenders.iter()).filter_map(|it| it.failure.as_ref());
    let shrunk = Vec::from_iter(failures.filter_map(|(_, failure)| failure.saved.as_ref()));
    if let Some(unshrunk) = unshrunk.filter(|it| !shrunk.is_empty() && !shrunk.contains(&it)) {
        // If it stays, it is only one more case to replay.
        let _ = fs::remove_file(unshrunk);
    }
    Ok(())
}
