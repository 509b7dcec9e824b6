//! Choosing the calls to time, from the cases that the search has kept.

use std::collections::BTreeMap;

use calls::{Script, Token};
use protocol::{Case, Stop};

use super::changed::{Changed, NEW, OLD};
use super::driver::Driver;
use super::pair::Pair;

/// So many scripts of an item are looked at, and so many of those are timed.
const LOOKED_AT: usize = 8;
const TIMED: usize = 3;

/// Beyond so many items, each has only one script.
const MANY_ITEMS: usize = 60;

/// Scripts whose last step is of an item that `is_wanted`, and runs a changed line if `changed` is given.
/// Of the `kept` cases, those that are known to run one come first.
pub fn choose(
    kept: &[Case],
    pair: &mut Pair,
    driver: &Driver,
    changed: Option<&Changed>,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<Script>, Stop> {
    let mut by_item = BTreeMap::<_, Vec<_>>::new();
    for script in kept.iter().map(|it| pair.script(it)).collect::<Vec<_>>() {
        for (place, step) in script.steps.iter().enumerate() {
            let item = driver.calls[step.call]
                .item
                .as_deref()
                .filter(|it| is_wanted(it));
            let all = item
                .map(|it| by_item.entry(it).or_default())
                .filter(|it| it.len() < 8 * LOOKED_AT);
            all.into_iter().for_each(|all| {
                all.extend(
                    script
                        .up_to(&pair.plan, place)
                        .filter(|it| it.steps.len() <= 6),
                )
            });
        }
    }
    let (most, mut chosen) = (
        if by_item.len() > MANY_ITEMS && changed.is_none() {
            1
        } else {
            TIMED
        },
        Vec::new(),
    );
    for mut scripts in by_item.into_values() {
        scripts.truncate(8 * LOOKED_AT);
        // An input that is nearly empty can neither grow nor show much, and a long one is hard to read.
        scripts.sort_by_cached_key(|it| (size(it).abs_diff(12) / 6, it.steps.len()));
        scripts.dedup_by(|a, b| a.steps == b.steps);
        let mut rated = Vec::new();
        for script in scripts
            .iter()
            .step_by(scripts.len().div_ceil(2 * LOOKED_AT).max(1))
            .take(if most == 1 { 3 } else { LOOKED_AT })
        {
            let Some(answer) = pair.answer(NEW, script)?.filter(|it| it.panic.is_none()) else {
                continue;
            };
            let mut runs_changed_lines = changed.is_none();
            for (side, changed) in [NEW, OLD].into_iter().filter_map(|it| Some((it, changed?))) {
                runs_changed_lines = runs_changed_lines
                    || (pair.traces(side, script)?.last())
                        .is_some_and(|it| !changed.changed_that_ran(side, it).is_empty());
            }
            let is_refused = answer
                .parts
                .first()
                .is_some_and(|it| it.starts_with("Err(") || it == "None");
            rated.extend(runs_changed_lines.then_some((is_refused, script)));
        }
        rated.sort_by_key(|it| it.0);
        chosen.extend(rated.into_iter().take(most).map(|it| it.1.clone()));
    }
    Ok(chosen)
}

fn size(script: &Script) -> usize {
    let of = |it: &Token| match it {
        Token::Text(it) => it.len(),
        Token::Bytes(it) => it.len(),
        Token::Int(0) | Token::Index(_) | Token::Value(..) => 0,
        _ => 4,
    };
    script.steps.iter().flat_map(|it| &it.tokens).map(of).sum()
}
