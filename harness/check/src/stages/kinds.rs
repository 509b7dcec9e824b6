//! Going on after a contender's first failure, to find others of another kind.
//!
//! No tool can tell whether two failures share a cause. Here they differ in kind if their verdicts
//! do, or the places of their panics, or the variants of their outputs (`Ok` against `Err`), or if
//! they shrink to inputs that look nothing alike.
//!
//! Inputs look alike if they are of one shape and differ only in which letters and digits they
//! have. A contender that is flaky or out of memory gets no second look.

use std::collections::HashSet;
use std::time::Duration;

use protocol::{Case, Limits, Participant, Party, Stop, Verdict, catch};

use crate::check::Check;
use crate::counterexample::{CUT_SHORT, Counterexample};
use crate::minimize::Minimizer;
use crate::origin::Origin;
use crate::settings::DEFAULT_CASES;
use crate::stages::{files, mutation};
use crate::symptom::symptom;
use crate::{judge, plan, queries, record};

/// Of one list of cases, so many that fail are looked at, and so many of those are shrunk in vain.
const MOST_LOOKS: usize = 100;
const MOST_IN_VAIN: usize = 4;

/// So many are shrunk in all.
const MOST_SHRUNK: usize = 24;

/// Every case is tried of so many of the smallest sizes, where there are at most so many.
const COUNTED_SIZES: usize = 5;
const MOST_COUNTED: usize = 512;

/// The search for one contender ends after this long, and a shrink or a call after this long.
const TIME: Duration = Duration::from_secs(2);
pub(crate) const SHRINK_TIME: Duration = Duration::from_secs(1);
const CALL_TIME: Duration = Duration::from_millis(200);

/// What tells a shrunk failure from another.
pub(crate) struct Kind {
    symptom: String,
    /// The name of its shape, or of its corpus.
    source: String,
    input: String,
}

/// An input without what seldom matters: which digits and letters, and how many of them in a row.
fn outline(input: &str) -> (String, u32) {
    let class = |c: char| match c {
        '0'..='9' => '0',
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        _ if c.is_ascii() => c,
        _ => 'é',
    };
    let mut parts = Vec::from_iter(input.split(", ").map(|part| {
        let mut classes = Vec::from_iter(part.chars().filter(|c| !"[]()".contains(*c)).map(class));
        classes.dedup();
        String::from_iter(classes)
    }));
    let length = parts.len().ilog2() / 3;
    parts.sort();
    parts.dedup();
    (parts.join(" "), length)
}

/// Whether shrinking made an input no shorter, and gave it other punctuation in other places, as
/// from `"-0"` to `"0 "`. It has then found another mistake.
fn has_slipped(before: &str, after: &str) -> bool {
    let mark = |c: char| {
        if c.is_ascii_alphanumeric() {
            'a'
        } else {
            c.min('é')
        }
    };
    let [mut before, mut after] = [before, after].map(|it| Vec::from_iter(it.chars().map(mark)));
    let changes = before.iter().zip(&after).filter(|(a, b)| a != b).count();
    before.sort();
    after.sort();
    before.len() == after.len() && changes > 1 && before != after
}

impl Kind {
    /// Whether a failure with this symptom, on this input, may well be of this kind.
    fn explains(&self, symptom: &str, input: &str) -> bool {
        let core = self.input.trim_matches(['[', ']', '(', ')', '"', '\'']);
        self.symptom == symptom
            && (!symptom.starts_with("wrong") || (!core.is_empty() && input.contains(core)))
    }

    /// Inputs tell two kinds apart only if both are from one source, and both `are_smallest`.
    fn covers(&self, other: &Self, are_smallest: bool) -> bool {
        let is_alike = !are_smallest
            || self.source != other.source
            || outline(&self.input) == outline(&other.input);
        self.explains(&other.symptom, &other.input) || (self.symptom == other.symptom && is_alike)
    }
}

/// Has each real contender that has failed meet about so many `cases` of `shapes` again, in so many `bands`.
pub(crate) fn find_other_kinds(
    check: &mut Check,
    shapes: &[usize],
    cases: u64,
    bands: u32,
) -> Result<(), Stop> {
    let first = |it: usize| Some((it, check.state.contenders[it].counterexample.clone()?));
    let real = (0..check.problem.contenders.len()).filter(|&it| check.problem.is_real(it));
    let mut failed = Vec::from_iter(real.filter_map(first));
    // A flaky one fails anywhere, and one that lacks memory may be another's victim.
    failed.retain(|(_, it)| {
        // These cases have no earlier inputs, and are put to everybody in one process.
        let is_plain = it.case.earlier.is_empty() && !it.is_alone;
        is_plain && ![Verdict::Flaky, Verdict::OutOfMemory].contains(&it.failure.verdict)
    });
    if failed.is_empty() || check.settings.most_failures < 2 || !check.state.abandoned.is_empty() {
        return Ok(());
    }
    let plans = plan::plans(
        &check.problem,
        shapes,
        check.settings.seed,
        cases.min(DEFAULT_CASES),
    );
    let mut lists = Vec::new();
    check.runner.set_limits(check.problem.limits);
    for plan in plans
        .iter()
        .filter(|it| check.problem.shapes[it.shape].is_drawn())
    {
        for size in plan.sizes.clone().take(COUNTED_SIZES) {
            lists.extend(catch(check.runner.enumerate(
                plan.shape,
                size,
                MOST_COUNTED / plan::cost(size),
            ))?);
        }
    }
    lists.extend(
        files::fixed_cases(check, shapes)
            .into_iter()
            .map(|case| vec![case]),
    );
    for mut mutator in mutation::mutators(check, shapes, cases.min(DEFAULT_CASES) / 4) {
        while let Some(mutants) = mutator.next_mutants(check)? {
            lists.push(mutants);
        }
    }
    lists.extend((0..bands).flat_map(|band| plans.iter().map(move |plan| plan.band(band))));
    failed
        .iter()
        .try_for_each(|(contender, first)| search(check, *contender, first, &lists))
}

fn search(
    check: &mut Check,
    suspect: usize,
    first: &Counterexample,
    lists: &[Vec<Case>],
) -> Result<(), Stop> {
    let mut known = vec![kind_of(check, first)?];
    let mut tried = HashSet::new();
    let has_smallest = !first.was_cut_short();
    let participants = to_judge(check, suspect, first);
    let (deadline, mut has_timed_out) = (
        check.runner.now() + TIME,
        first.failure.verdict == Verdict::Timeout,
    );
    for list in lists {
        let (mut rest, mut looks, mut in_vain) = (&list[..], 0, 0);
        while !rest.is_empty() && looks < MOST_LOOKS && in_vain < MOST_IN_VAIN {
            if known.len() >= check.settings.most_failures
                || tried.len() > MOST_SHRUNK
                || check.runner.now() > deadline
            {
                return Ok(());
            }
            let limits = check.problem.limits;
            check.runner.set_limits(Limits {
                time: limits.time.min(CALL_TIME),
                ..limits
            });
            let some = &rest[..rest.len().min(64)];
            let (batch, all_found) =
                judge::try_cases(&mut *check.runner, some, [&participants, &[]], false)?;
            let place = all_found
                .first()
                .and_then(|found| some.iter().position(|it| *it == found.case));
            rest = &rest[place.map_or(batch.passed.max(1), |it| it + 1)..];
            let Some(found) = all_found
                .into_iter()
                .find(|it| it.failure.party == Party::Contender(suspect))
            else {
                continue;
            };
            looks += 1;
            let verdict = found.failure.verdict;
            if verdict.ran_out()
                && check.problem.contenders[suspect].may_run_out(verdict, found.case.size)
                || (verdict == Verdict::Timeout && std::mem::replace(&mut has_timed_out, true))
            {
                break;
            }
            let rough = kind_of(check, &found)?;
            if known.iter().any(|it| {
                it.covers(&rough, true)
                    && (it.source == rough.source || it.explains(&rough.symptom, &rough.input))
            }) || !tried.insert((rough.symptom.clone(), outline(&rough.input)))
            {
                continue;
            }
            in_vain += 1;
            let Some(shrunk) = shrink_within_its_kind(check, &found, rough)? else {
                continue;
            };
            let kind = kind_of(check, &shrunk)?;
            if !known
                .iter()
                .any(|it| it.covers(&kind, has_smallest && !shrunk.was_cut_short()))
            {
                known.push(kind);
                in_vain -= 1;
                record::record_failure(check, suspect, &found, shrunk, &Origin::Generated)?;
            }
        }
    }
    Ok(())
}

fn shrink_within_its_kind(
    check: &mut Check,
    found: &Counterexample,
    rough: Kind,
) -> Result<Option<Counterexample>, Stop> {
    let is_its_own = |it: &Counterexample| {
        (it.failure.party, it.failure.verdict) == (found.failure.party, found.failure.verdict)
    };
    let shrink = |check: &mut Check, time| {
        let minimizer = Minimizer::new(&check.problem, &mut *check.runner, found, time);
        let shrunk = minimizer.keeping(rough.symptom.clone()).run(found, &[]);
        shrunk.map(|it| it.filter(is_its_own))
    };
    let shrunk = shrink(check, SHRINK_TIME)?;
    let input = shrunk.as_ref().and_then(|it| it.input.as_ref());
    if !input.is_some_and(|it| has_slipped(&rough.input, &it.text)) {
        return Ok(shrunk);
    }
    let mut confirmed = shrink(check, Duration::ZERO)?;
    (confirmed.iter_mut()).for_each(|it| it.notes.retain(|note| note != CUT_SHORT));
    Ok(confirmed)
}

/// The suspect, and those that it is held against: the reference if that is sound, or else all who are.
pub(crate) fn to_judge(check: &Check, suspect: usize, first: &Counterexample) -> Vec<Participant> {
    let mut all = check.state.safe_to_call();
    all.retain(|&it| !check.state.has_failed(it));
    if all
        .first()
        .is_some_and(|&it| check.problem.is_reference(it))
    {
        all.truncate(1);
    }
    all.extend(
        [suspect]
            .into_iter()
            .chain(first.standard)
            .chain(check.problem.twin(suspect)),
    );
    let participant = |contender| Participant {
        is_exempt: contender != suspect,
        time: CALL_TIME,
        ..Participant::new(contender)
    };
    check
        .problem
        .with_those_needed(&all)
        .into_iter()
        .map(participant)
        .collect()
}

fn kind_of(check: &mut Check, found: &Counterexample) -> Result<Kind, Stop> {
    let shape = &check.problem.shapes[found.case.shape];
    let input = queries::input(&mut *check.runner, &found.case)?;
    Ok(Kind {
        symptom: symptom(&mut *check.runner, found)?,
        source: shape
            .file()
            .map_or(&shape.name, |it| &it.corpus.name)
            .clone(),
        input: input.map(|it| it.text).unwrap_or_default(),
    })
}
