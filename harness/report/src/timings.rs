//! The times of a comparison of two builds: for templates, for scripts and for the terminal.

use std::collections::BTreeMap;

use analysis::{Conclusions, JudgedTiming, Speed};
use minijinja::{Value, context};
use results::{Diff, TimingSource};
use serde_json::json;
use wording::figure::{count, time};

use super::items::{list, name};
use super::table::{self, Cell, Column, Table};
use super::text::{abridged, printable};

/// The terminal shows so many slowdowns in full, and so much of a line of code.
const MOST_SLOWDOWNS: usize = 6;
const LONGEST_LINE: usize = 200;

fn is_generated(judged: &JudgedTiming) -> bool {
    judged.timing.source == TimingSource::Generated
}

/// As in "18% slower" and "3.2× as slow".
fn slowdown(judged: &JudgedTiming) -> String {
    match judged.ratio.estimate {
        ratio @ ..2.0 => format!("{:.0}% slower", 100.0 * (ratio - 1.0)),
        ratio @ ..10.0 => format!("{ratio:.1}× as slow"),
        ratio => format!("{}× as slow", count(ratio.round() as u64)),
    }
}

/// Those that `is_wanted`, the worst first.
pub fn table(diff: &Diff, is_wanted: fn(&JudgedTiming) -> bool) -> Table {
    let columns = [
        Column::text("Timed"),
        Column::text("Speed"),
        Column::number("Change"),
        Column::number("Time"),
    ];
    let row = |it: JudgedTiming| {
        let edited = it
            .timing
            .was_edited
            .then(|| "its source changed".to_owned());
        let named = Cell::name(&name(diff, &it.timing.package, &it.timing.name)).detail(edited);
        [named]
            .into_iter()
            .chain(table::speed(
                it.speed,
                it.fails(),
                (it.ratio.estimate, it.ratio.interval),
                it.ns,
            ))
            .collect()
    };
    Table::new(
        columns.into(),
        JudgedTiming::all(diff)
            .into_iter()
            .filter(is_wanted)
            .map(row),
    )
}

/// Most generated calls are neither slower nor faster, and of no interest.
pub fn is_of_note(judged: &JudgedTiming) -> bool {
    !is_generated(judged) || [Speed::Slower, Speed::Faster].contains(&judged.speed)
}

pub fn facts(diff: &Diff) -> Value {
    let all = JudgedTiming::all(diff);
    let regressed = |it: &JudgedTiming| {
        let timing = it.timing;
        context! { name => name(diff, &timing.package, &timing.name), slowdown => slowdown(it), fails => it.fails(), ns => it.ns.map(time), code => timing.code, grew => timing.grew, was_edited => timing.was_edited }
    };
    let untimed = |it: &results::Untimed| context! { name => name(diff, &it.package, &it.name), reason => it.reason, fails => it.fails };
    context! {
        benchmarks => all.iter().filter(|it| !is_generated(it)).count(),
        generated => all.iter().filter(|it| is_generated(it)).count(),
        open => all.iter().filter(|it| !is_generated(it) && it.is_open && !it.has_regressed).count(),
        regressed => all.iter().filter(|it| it.has_regressed).map(regressed).collect::<Value>(),
        untimed => diff.untimed.iter().map(untimed).collect::<Value>(),
        of_note => table(diff, is_of_note),
        others => table(diff, |it| !is_of_note(it)),
    }
}

/// Those of the described problems are among them.
pub fn json(diff: &Diff, conclusions: &Conclusions) -> Vec<serde_json::Value> {
    let own = JudgedTiming::all(diff).into_iter().map(|it| {
        let timing = it.timing;
        let grew = timing.grew.iter().map(|(function, [before, after])| json!({ "function": function, "before": before, "after": after }));
        json!({
            "package": timing.package,
            "name": timing.name,
            "source": timing.source,
            "speed": it.speed,
            "ratio": it.ratio.estimate,
            "ratio_interval": it.ratio.interval,
            "ns": { "before": it.ns[0], "after": it.ns[1] },
            "regressed": it.has_regressed,
            "allowed": timing.allowed,
            "source_changed": timing.was_edited,
            "code": timing.code,
            "grew": Vec::from_iter(grew),
        })
    });
    let described = conclusions
        .revision
        .iter()
        .flat_map(|it| &it.figures.times)
        .map(|it| {
            json!({
                "name": format!("{}/{}/{}/{}", it.problem, it.shape, it.contender, it.size),
                "source": "problem",
                "speed": it.speed,
                "ratio": it.ratio,
                "ratio_interval": it.interval,
                "ns": { "before": it.ns[0], "after": it.ns[1] },
                "regressed": it.is_regression,
            })
        });
    own.chain(described).collect()
}

/// A block for each slowdown, and one for what was not timed.
pub fn terminal(diff: &Diff) -> Vec<String> {
    let block = |it: &JudgedTiming| {
        let timing = it.timing;
        let allowed = if timing.allowed { " (allowed)" } else { "" };
        let mut lines = vec![format!(
            "{}{allowed}: {}, {}",
            name(diff, &timing.package, &timing.name),
            slowdown(it),
            it.ns.map(time).join(" → ")
        )];
        lines.extend(
            timing
                .code
                .iter()
                .map(|it| format!("    {}", abridged(it, LONGEST_LINE))),
        );
        lines.extend(
            timing
                .was_edited
                .then(|| "    The benchmark's own source has changed too.".into()),
        );
        lines.extend((timing.grew.iter()).map(|(function, counts)| {
            format!(
                "        {} instructions in {}",
                counts.map(count).join(" → "),
                abridged(function, LONGEST_LINE)
            )
        }));
        Vec::from_iter(lines.into_iter().map(printable)).join("\n")
    };
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for it in &diff.untimed {
        let names = by_reason.entry((!it.fails, &it.reason)).or_default();
        names.push(name(diff, &it.package, &it.name));
    }
    let untimed = by_reason.into_iter().map(|((_, reason), names)| {
        let each = if names.len() > 1 { "each of " } else { "" };
        printable(format!(
            "Not timed: {each}{}, since {}",
            list(names),
            abridged(reason, LONGEST_LINE)
        ))
    });
    let all = JudgedTiming::all(diff);
    let blocks = all
        .iter()
        .filter(|it| it.has_regressed)
        .take(MOST_SLOWDOWNS)
        .map(block);
    blocks.chain([Vec::from_iter(untimed).join("\n")]).collect()
}
