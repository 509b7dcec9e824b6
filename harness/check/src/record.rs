//! Writing a failure or a fault down, with what it takes to replay it.

use protocol::{Case, Party, Recipe, Source, Stop, Verdict};
use results::{CaseReport, FailureReport};

use crate::check::Check;
use crate::counterexample::Counterexample;
use crate::minimize::{MOST_SINGLED_OUT, Minimizer};
use crate::origin::Origin;
use crate::token::ReplayToken;
use crate::{as_text, explain, faults, hash_order, queries, saved, strict};

/// In a replay command, a longer token gives way to that of the case as it was found, which is a seed.
const LONGEST_TOKEN: usize = 4_000;

/// The smallest counterexample like `found`. There is none if it is a limit and no failure.
pub(crate) fn minimize(
    check: &mut Check,
    found: &Counterexample,
) -> Result<Option<Counterexample>, Stop> {
    let (Case { shape, size, .. }, verdict) = (&found.case, found.failure.verdict);
    if let Party::Contender(contender) = found.failure.party {
        // A fixed input cannot be scaled down to tell slow from stuck, but other shapes have been.
        let limits = &check.state.contenders[contender].limits;
        let is_known_slow = verdict == Verdict::Timeout
            && check.problem.shapes[*shape].is_fixed()
            && limits.values().any(|(from, _)| from <= size);
        if is_known_slow || check.problem.contenders[contender].may_run_out(verdict, *size) {
            return Ok(None);
        }
    }
    let time = check.shrink_time();
    let minimizer = Minimizer::new(&check.problem, &mut *check.runner, found, time);
    let shrunk = minimizer.run(found, &check.state.safe_to_call())?;
    shrunk
        .map(|it| strict::blame_the_unsound(check, it))
        .transpose()
}

pub(crate) fn record_failure(
    check: &mut Check,
    contender: usize,
    found: &Counterexample,
    mut shrunk: Counterexample,
    origin: &Origin,
) -> Result<(), Stop> {
    let is_real = check.problem.is_real(contender);
    // What is saved, and printed as a token.
    let mut kept = shrunk.clone();
    let (time, others) = (check.shrink_time(), check.state.safe_to_call());
    let minimizer = Minimizer::new(&check.problem, &mut *check.runner, &shrunk, time);
    if let Some(shorter) = minimizer.with_shorter_lists(&shrunk, &others)? {
        kept.notes.clone_from(&shorter.notes);
        shrunk = shorter;
    }
    if is_real && !shrunk.is_alone {
        kept.notes
            .splice(..0, strict::cause_in_memory(check, contender, &shrunk)?);
    }
    if let Some(start) = hash_order::start_of_unrepeatable(check, &shrunk.case)? {
        (kept.case, kept.input) = (start, None);
        kept = kept.with_note("Quickcheck shrinks a `HashMap` or a `HashSet` differently each time, so a smaller input may fail too, and a replay starts from the one that was generated.");
    }
    let is_repeatable = fill_in_input(check, &mut kept)?;
    if !is_repeatable {
        kept = kept.with_note("The shape gives different inputs for the same choices, so this case cannot be replayed. It should take all of its randomness from `Draw`, and no contender should change its input.");
    }
    let mut printed = token_with_earlier(check, &kept, false)?;
    let is_long = |token: &ReplayToken| token.to_string().len() > LONGEST_TOKEN;
    if is_long(&printed)
        && kept.case.earlier.is_empty()
        && found.case.earlier.is_empty()
        && !is_long(&token(check, found))
    {
        let mut found = found.clone();
        fill_in_input(check, &mut found)?;
        printed = token(check, &found);
    }
    let saved = match origin {
        _ if !is_real || !is_repeatable => None,
        Origin::Saved(path) => Some(path.display().to_string()),
        _ => save(check, contender, &mut kept)?,
    };
    (shrunk.input, shrunk.notes) = (shrunk.input.or(kept.input.clone()), kept.notes.clone());
    let is_cut = matches!(shrunk.case.recipe, Recipe::Cut(..));
    let whole = if is_cut { kept } else { shrunk.clone() };
    let case = whole.case.clone();
    let report = report(check, &shrunk, &found.case, &printed, origin);
    let state = &mut check.state.contenders[contender];
    state.counterexample.get_or_insert(whole);
    state.failed_on.push(case.clone());
    // A run that is stopped here still has its failure.
    let explained = is_real
        .then(|| explain::explain(check, contender, &shrunk).ok())
        .flatten();
    let mut failure = failure(check, contender, shrunk, report, saved);
    (failure.1.printed, failure.1.backtrace) = explained.unwrap_or_default();
    let state = &mut check.state.contenders[contender];
    match state.failure {
        None => state.failure = Some(failure),
        Some(_) if !check.state.is_finished => state.other_failures.push(failure),
        Some(_) => {}
    }

    // A reference whose rivals all fail at once is compared on no case. It was still the
    // standard that one fell short of, if it has an answer to that rival's case.
    let (reference, state) = (&check.problem.contenders[0], &mut check.state.contenders[0]);
    if check.problem.is_reference(0)
        && (state.failure.is_none() && state.tally.compared == 0)
        && case.size <= reference.max_size.min(reference.may_run_out_above)
        && queries::output(&mut *check.runner, &case, 0)?.is_some()
    {
        state.tally.compared = 1;
    }
    Ok(())
}

/// Saves a failure if there is a folder for that, and gives its path, or a note on why not.
pub(crate) fn save(
    check: &mut Check,
    contender: usize,
    found: &mut Counterexample,
) -> Result<Option<String>, Stop> {
    let Some(folder) = (check.settings.regressions.clone()).filter(|_| check.settings.saves) else {
        return Ok(None);
    };
    // A replay runs everybody, so one file serves all who fail on its case in one way.
    let verdict = found.failure.verdict;
    let key = (token_with_earlier(check, found, true)?, verdict);
    if let Some((_, path)) = check.state.saved.iter().find(|it| it.0 == key) {
        return Ok(Some(path.clone()));
    }
    let path = saved::save(
        &folder,
        &key.0,
        &check.problem.contenders[contender].name,
        verdict,
    );
    let path = path.map_err(|note| found.notes.push(note));
    let path = path.ok().map(|path| path.display().to_string());
    check
        .state
        .saved
        .extend(path.clone().map(|path| (key, path)));
    Ok(path)
}

/// With `is_lasting`, each case is the choices that it makes, which no later release will draw differently.
fn token_with_earlier(
    check: &mut Check,
    found: &Counterexample,
    is_lasting: bool,
) -> Result<ReplayToken, Stop> {
    let mut all = Vec::new();
    for case in &found.case.earlier {
        let case = hash_order::start_of_unrepeatable(check, case)?.unwrap_or(case.clone());
        all.push((queries::input(&mut *check.runner, &case)?, case));
    }
    all.push((found.input.clone(), found.case.clone()));
    let mut tokens = Vec::new();
    for (input, mut case) in all {
        if is_lasting
            && check.problem.shapes[case.shape].is_drawn()
            && let Some(tape) = queries::tape(&mut *check.runner, &case)?
        {
            case.recipe = Recipe::Tape(tape.values());
        }
        tokens.push(ReplayToken::new(&check.problem, &case, input.as_ref()));
    }
    let last = tokens.pop().expect("it has been pushed");
    Ok(ReplayToken {
        earlier: tokens,
        ..last
    })
}

pub(crate) fn record_fault(
    check: &mut Check,
    found: &Counterexample,
    origin: &Origin,
) -> Result<(), Stop> {
    let shrunk = minimize(check, found)?.expect("only a contender has limits");
    let message = faults::fault_message(check, &shrunk);
    abandon(check, shrunk, &found.case, message, origin)
}

/// Records a fault that was `found` on some case, and leaves off that case's shape.
pub(crate) fn abandon(
    check: &mut Check,
    mut shrunk: Counterexample,
    found: &Case,
    message: String,
    origin: &Origin,
) -> Result<(), Stop> {
    if shrunk.failure.party != Party::Generator {
        fill_in_input(check, &mut shrunk)?;
    }
    let case = report(check, &shrunk, found, &token(check, &shrunk), origin);
    (check.state).fault_of(shrunk.failure.party, message, Some(case));
    check.state.abandoned.push(found.shape);
    Ok(())
}

/// Records what the run was stopped from looking into.
pub(crate) fn record_interrupted(check: &mut Check, found: Counterexample, origin: &Origin) {
    let Party::Contender(contender) = found.failure.party else {
        return record_as_found(check, found, origin);
    };
    let (verdict, contender) = (found.failure.verdict, &check.problem.contenders[contender]);
    // It takes more calls to tell slow from stuck.
    if verdict != Verdict::Timeout && !contender.may_run_out(verdict, found.case.size) {
        let note = "The run was stopped before this case was confirmed, shrunk or saved.";
        record_as_found(check, found.with_note(note), origin);
    }
}

/// It asks the runner nothing, and saves nothing.
pub(crate) fn record_as_found(check: &mut Check, found: Counterexample, origin: &Origin) {
    let case = report(check, &found, &found.case, &token(check, &found), origin);
    match found.failure.party {
        Party::Contender(contender) => {
            let failed_on = found.case.clone();
            let failure = failure(check, contender, found, case, None);
            let state = &mut check.state.contenders[contender];
            state.failure.get_or_insert(failure);
            state.failed_on.push(failed_on);
        }
        party => (check.state).fault_of(party, faults::fault_message(check, &found), Some(case)),
    }
}

fn failure(
    check: &Check,
    contender: usize,
    found: Counterexample,
    case: CaseReport,
    saved: Option<String>,
) -> (Verdict, FailureReport) {
    // Texts show where two lists part only under `==`. A list that becomes a list has no steps.
    let has_steps = check.problem.compares_exactly() && !check.problem.compares_inputs;
    let mut found = if has_steps {
        found.narrowed_to_its_step()
    } else {
        found
    };
    if found.standard == Some(contender) && check.problem.contenders[contender].has_setup {
        found = found.with_note(
            "Both are its own, from two calls with one state, so that state went stale.",
        );
    }
    let standard = found.standard.filter(|&it| it != contender);
    let is_change = standard.is_some() && standard == check.problem.twin(contender);
    if is_change && !check.problem.allows.is_empty() {
        found = found.with_note("If this change is meant, say so with `allow_change`. An `allow` is asked only about two outputs, of a type that serde can write and read.");
    }
    let texts = [
        ("the input", Some(&case.input)),
        ("the expected output", found.expected.as_ref()),
        ("the output", Some(&found.failure.detail)),
    ];
    let spelled = texts.into_iter().filter_map(|(what, text)| {
        Some(format!("As text, {what} is {}", as_text::spelled(text?)?))
    });
    found.notes.extend(Vec::from_iter(spelled));
    let report = FailureReport {
        case,
        is_change,
        expected: found.expected,
        expected_by: standard.map(|it| check.problem.contenders[it].name.clone()),
        got: found.failure.detail,
        notes: found.notes,
        saved,
        printed: Vec::new(),
        backtrace: None,
    };
    (found.failure.verdict, report)
}

/// Gives it its input if a crash lost that, and says whether the case gives that input again.
pub(crate) fn fill_in_input(check: &mut Check, found: &mut Counterexample) -> Result<bool, Stop> {
    let again = queries::input(&mut *check.runner, &found.case)?;
    let both = found.input.as_ref().zip(again.as_ref());
    let is_repeatable = both.is_none_or(|(a, b)| a.fingerprint == b.fingerprint);
    found.input = found.input.take().or(again);
    Ok(is_repeatable)
}

/// It asks the runner nothing, so its earlier cases have no fingerprints.
fn token(check: &Check, found: &Counterexample) -> ReplayToken {
    let earlier = found.case.earlier.iter();
    ReplayToken {
        earlier: earlier
            .map(|it| ReplayToken::new(&check.problem, it, None))
            .collect(),
        ..ReplayToken::new(&check.problem, &found.case, found.input.as_ref())
    }
}

fn report(
    check: &Check,
    shrunk: &Counterexample,
    found: &Case,
    token: &ReplayToken,
    origin: &Origin,
) -> CaseReport {
    let shape = &check.problem.shapes[found.shape];
    let found_by = match (origin, &shape.source, &found.recipe) {
        (Origin::Saved(_), ..) => "a saved failure",
        (Origin::Replayed, ..) => "BAKEOFF_REPLAY",
        (_, Source::Fixed { .. }, _) => "a fixed input",
        (Origin::Searched, ..) => "the search by coverage",
        (Origin::Fuzzed, ..) | (_, _, Recipe::Bytes(_)) => "libFuzzer",
        (_, _, Recipe::Content(_)) => "mutation",
        (_, Source::File(it), _) if it.corpus.folder.is_none() => "an example",
        (_, Source::File(_), _) | (_, _, Recipe::Spans(_)) => "a file",
        (_, Source::Native { library, .. }, _) => library,
        (_, Source::Seeded, _) => "the generator",
        (_, _, Recipe::Counting(_)) => "exhaustive search",
        (_, _, Recipe::Uniform(_) | Recipe::Tape(_)) if check.state.is_finished => {
            "a measured input"
        }
        // The shape drew these, and the libraries gave it no more than random words.
        _ => "random search",
    };
    let shown = |input: Option<&String>| input.map_or("(none could be shown)", |it| it).to_owned();
    let earlier = token.earlier.iter().take(MOST_SINGLED_OUT);
    CaseReport {
        shape: shape.name.clone(),
        size: shrunk.case.size,
        input: shown(shrunk.input.as_ref().map(|it| &it.text)),
        earlier: earlier.map(|it| shown(it.input.as_ref())).collect(),
        found_by: found_by.to_owned(),
        replay: format!("BAKEOFF_REPLAY='{token}' {}", check.settings.replay_command),
    }
}
