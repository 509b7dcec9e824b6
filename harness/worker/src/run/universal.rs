//! Testing the comparison itself, on the outputs of different cases.

use protocol::{Answerer, Output, Party, Relation, Stop, Universal, Verdict, catch, text};

use super::InProcess;

/// So much of an output's text tells it from another.
const TELLING_BYTES: usize = 4 << 10;

pub(super) fn find(
    runner: &mut InProcess,
    candidates: &[Answerer],
    expected: &[Answerer],
) -> Result<Option<Universal>, Stop> {
    runner.drop_outputs(0)?;
    let mut left = Vec::new();
    for candidate in candidates {
        left.extend(answer(runner, candidate)?);
    }
    let (mut first, mut other, mut cases) = (None::<(Output, String)>, None, 0);
    for answerer in expected {
        let Some((output, text)) = answer(runner, answerer)? else {
            continue;
        };
        for candidate in std::mem::take(&mut left) {
            left.extend(agree(runner, output, candidate.0)?.then_some(candidate));
        }
        if left.is_empty() {
            return Ok(None);
        }
        cases += 1;
        let Some((first, first_text)) = &first else {
            first = Some((output, text));
            continue;
        };
        if !matches!(other, Some((true, _))) && fingerprints_differ(first_text, &text) {
            let is_told_apart = !agree(runner, *first, output)?;
            other = other
                .filter(|_| !is_told_apart)
                .or(Some((is_told_apart, text)));
        }
        runner.drop_outputs(output.index)?;
    }
    let (Some((_, first)), Some((are_told_apart, other))) = (first, other) else {
        return Ok(None);
    };
    for (candidate, text) in left {
        // One that lies in a buffer which later calls fill has only been compared with itself.
        if runner.output_text(candidate, TELLING_BYTES)? == text {
            return Ok(Some(Universal {
                text,
                unlike: [first, other],
                are_told_apart,
                cases,
            }));
        }
    }
    Ok(None)
}

fn fingerprints_differ(a: &str, b: &str) -> bool {
    a != b && text::fingerprint(a) != text::fingerprint(b)
}

/// An output and its text. The outputs that are held already stay.
fn answer(
    runner: &mut InProcess,
    (case, contender): &Answerer,
) -> Result<Option<(Output, String)>, Stop> {
    runner.reload(case)?;
    let output = runner.call(*contender)?.output;
    (output.map(|it| Ok((it, runner.output_text(it, TELLING_BYTES)?)))).transpose()
}

fn agree(runner: &mut InProcess, expected: Output, got: Output) -> Result<bool, Stop> {
    // As two outputs of one contender, so that no known difference applies.
    let contender = expected.contender;
    match catch(runner.relate(expected, Output { contender, ..got }))? {
        // It may well assert that two lengths are equal.
        Err(it) if (it.party, it.verdict) == (Party::Comparison, Verdict::Panic) => Ok(false),
        outcome => Ok(outcome? != Relation::Different),
    }
}
