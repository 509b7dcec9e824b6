//! Cases that quickcheck shrinks differently every time.
//!
//! It shrinks a `HashMap` or a `HashSet` in the order of its entries, so the same steps lead to
//! another input in each walk. The input that they start from is the same, and fails too.

use protocol::{Case, Recipe, Source, Stop};

use crate::check::Check;
use crate::queries;

/// A set of two prints in the same order this many times once in 2³¹.
const WALKS: usize = 32;

/// The case before it was shrunk, if the steps that shrank it cannot be repeated.
pub(crate) fn start_of_unrepeatable(check: &mut Check, case: &Case) -> Result<Option<Case>, Stop> {
    let (seed, path) = case.recipe.native();
    let source = &check.problem.shapes[case.shape].source;
    if path.is_empty()
        || !matches!(source, Source::Native { library, .. } if library == "quickcheck")
    {
        return Ok(None);
    }
    let start = case.with(case.size, Recipe::Native(seed, Vec::new()));
    // Loading the start makes the shape forget its last walk. Its text shows the order even
    // where most walks end alike.
    let mut walk = || -> Result<_, Stop> {
        let first = queries::input(&mut *check.runner, &start)?;
        let last = queries::input(&mut *check.runner, case)?;
        Ok((first, last.map(|input| input.fingerprint)))
    };
    let first = walk()?;
    for _ in 1..WALKS {
        if walk()? != first {
            return Ok(Some(start));
        }
    }
    Ok(None)
}
