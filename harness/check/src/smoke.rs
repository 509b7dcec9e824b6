//! The one small case that a bench target tries when it is run as a test.

use protocol::{Case, Recipe};

use crate::cases;
use crate::check::Check;
use crate::origin::Origin;

/// The size of that case.
const SMALL: usize = 8;

/// Judges each real contender on one small case, and gives the account of any failure.
pub fn smoke(check: &mut Check) -> Result<(), String> {
    let problem = &check.problem;
    let case = |(shape, it)| {
        let sizes = problem.checked_sizes(it);
        Case::new(
            shape,
            SMALL.clamp(*sizes.start(), *sizes.end()),
            Recipe::Uniform(0),
        )
    };
    let cases = problem.shapes.iter().enumerate().map(case);
    let case = (cases.min_by_key(|case| case.size)).expect("no shapes is a mistake");
    let mut participants = check.unlimited_at(case.size);
    let outcome = cases::run_cases(check, &[case], &mut participants, &Origin::Generated);
    outcome.expect("nothing stops a runner in this process");
    check.account_of_failures().map_or(Ok(()), Err)
}
