//! Single facts about a case. A failure gives `None`, since only judging can look into one.

use protocol::search::Trace;
use protocol::{Case, Excerpt, Participant, Runner, Stop, Tape, catch, text};

/// The choices that a case makes.
pub(super) fn tape(runner: &mut dyn Runner, case: &Case) -> Result<Option<Tape>, Stop> {
    runner.set_limits(runner.problem().limits);
    Ok(catch(runner.tape(case))?.unwrap_or(None))
}

pub(super) fn input(runner: &mut dyn Runner, case: &Case) -> Result<Option<Excerpt>, Stop> {
    on_input(runner, case, |runner| runner.input_text().map(Some))
}

/// A contender's output, unless it declines.
pub(super) fn output(
    runner: &mut dyn Runner,
    case: &Case,
    contender: usize,
) -> Result<Option<Excerpt>, Stop> {
    let longest = text::longest(runner.problem().limits);
    Ok(output_text(runner, case, contender, longest)?
        .as_deref()
        .map(Excerpt::new))
}

/// The same as a timed call's failure would have it.
pub(super) fn timed_output(
    runner: &mut dyn Runner,
    case: &Case,
    contender: usize,
) -> Result<Option<String>, Stop> {
    output_text(runner, case, contender, text::LONGEST_TIMED)
}

pub(super) fn output_text(
    runner: &mut dyn Runner,
    case: &Case,
    contender: usize,
    bytes: usize,
) -> Result<Option<String>, Stop> {
    on_input(runner, case, |runner| {
        let output = runner.call(contender)?.output;
        let text = output
            .map(|output| runner.output_text(output, bytes))
            .transpose()?;
        runner.drop_outputs(0)?;
        Ok(text)
    })
}

/// The code that a contender runs, in a build that is instrumented.
pub(super) fn trace(
    runner: &mut dyn Runner,
    case: &Case,
    contender: usize,
) -> Result<Option<Trace>, Stop> {
    let problem = runner.problem().clone();
    let participant = |it| Participant {
        is_exempt: it != contender,
        ..Participant::new(it)
    };
    let all = Vec::from_iter((0..problem.contenders.len()).map(participant));
    runner.set_limits(problem.limits);
    Ok(catch(runner.trace(std::slice::from_ref(case), &all))?.ok())
}

fn on_input<T>(
    runner: &mut dyn Runner,
    case: &Case,
    query: impl FnOnce(&mut dyn Runner) -> Result<Option<T>, Stop>,
) -> Result<Option<T>, Stop> {
    runner.set_limits(runner.problem().limits);
    let loaded = runner.load(case, 0);
    let answer = loaded.and_then(|draws| draws.map_or(Ok(None), |_| query(runner)));
    Ok(catch(answer)?.unwrap_or(None))
}
