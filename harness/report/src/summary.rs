//! `summary.json`: the conclusions, for scripts. Its keys are a promise.

use analysis::{
    Change, Conclusions, Effect, ProblemConclusions, RankedPoint, RankedRow, Repayment, Revision,
    ShapeConclusions, Times,
};
use results::MaxError;
use serde_json::{Map, Value, json};

use super::facts;
use super::sentences::{say, sentences};

/// The version of this file's layout. Adding a key does not change it.
const FORMAT: u32 = 1;

pub fn json(conclusions: &Conclusions) -> serde_json::Result<String> {
    let baseline = conclusions.comparison.as_ref().map(|comparison| {
        let notes = sentences("baseline.notes", facts::report(conclusions, facts::problem));
        json!({
            "fail_above": comparison.fail_above,
            "verdict": say("baseline.headline", comparison).to_string(),
            "compared": comparison.figures.compared,
            "improvements": array(comparison.figures.with(Effect::Improvement), change),
            "inconclusive": array(comparison.figures.with(Effect::Inconclusive), change),
            "times": array(&comparison.figures.times, times),
            "times_not_compared": comparison.figures.untimed,
            "notes": array(notes, |note| note.to_string().into()),
        })
    });
    let summary = json!({
        "format": FORMAT,
        "complete": conclusions.results.complete,
        "filter": conclusions.results.filter,
        // A run that was stopped may have left whole problems unchecked.
        "passed": conclusions.results.complete && conclusions.exit_code() == 0,
        "regressions": array(conclusions.regressions(), change),
        "baseline": baseline,
        "against": conclusions.revision.as_ref().map(against),
        "coverage": conclusions.results.coverage.as_ref().map(super::coverage::json),
        "diff": conclusions.results.diff.as_ref().map(|it| super::diff::json(it, conclusions)),
        "bisect": conclusions.results.diff.as_ref().map(|it| &it.bisect),
        "problems": array(&conclusions.problems, problem),
    });
    Ok(serde_json::to_string_pretty(&summary)? + "\n")
}

fn array<T>(items: impl IntoIterator<Item = T>, each: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(each).collect()
}

fn against(revision: &Revision) -> Value {
    json!({
        "revision": revision.against.revision,
        "commit": revision.against.commit,
        "fail_above": revision.against.fail_above,
        "shuffled_layouts": revision.against.shuffled_layouts,
        "conclusions": array(sentences("against.details", revision), |it| it.to_string().into()),
        "notes": revision.notes,
        "answers": array(&revision.answers, |it| json!({
            "problem": it.problem,
            "contender": it.contender,
            "outcome": it.outcome,
            "cases": it.cases,
            "input": it.failure.map(|failure| &failure.case.input),
            "allowed": it.allowed,
        })),
        "improvements": array(revision.figures.with(Effect::Improvement), change),
        "inconclusive": array(revision.figures.with(Effect::Inconclusive), change),
        "times": array(&revision.figures.times, times),
    })
}

fn times(it: &Times) -> Value {
    let pair = |[before, after]: [Option<f64>; 2]| json!({ "before": before.map(|it| it as u64), "after": after.map(|it| it as u64) });
    json!({
        "problem": it.problem,
        "shape": it.shape,
        "size": it.size,
        "contender": it.contender,
        "speed": it.speed,
        "ratio": it.ratio,
        "ratio_interval": it.interval,
        "ns": { "before": it.ns[0], "after": it.ns[1] },
        "instructions": pair(it.instructions),
        "heap_bytes": pair(it.heap_bytes),
        "setup_ns": pair(it.setup_ns),
    })
}

fn change(change: &Change) -> Value {
    json!({
        "problem": change.problem,
        "shape": change.shape,
        "size": change.size,
        "contender": change.contender,
        "metric": change.metric,
        "before": change.before,
        "after": change.after,
        "percent": change.percent,
        "description": say("baseline.change", change).to_string(),
    })
}

fn problem(problem: &ProblemConclusions) -> Value {
    let by_shape = |of: &dyn Fn(&ShapeConclusions) -> Value| -> Map<_, _> {
        let shapes = problem.shapes.iter();
        shapes.map(|it| (it.name.to_owned(), of(it))).collect()
    };
    let conclusions = sentences("problem.conclusions", facts::problem(problem));
    let crossovers = (problem.shapes.iter())
        .flat_map(|shape| shape.crossovers().map(|crossover| (shape.name, crossover)));
    json!({
        "name": problem.results.name,
        "description": problem.results.words.description,
        "size_unit": problem.results.words.size_unit,
        "throughput_unit": problem.results.words.throughput_unit,
        "passed": problem.passed(),
        "declined_files": problem.results.checked.declined_files,
        "run": problem.results.run,
        "conclusions": array(conclusions, |sentence| sentence.to_string().into()),
        "warnings": problem.results.checked.warnings,
        "faults": array(&problem.results.checked.faults, |fault| json!(fault.message)),
        "contenders": array(&problem.contenders, |contender| json!({
            "name": contender.name,
            "role": contender.check.role,
            "verdict": contender.verdict,
            "cases_compared": contender.check.cases_compared,
            "input": contender.check.failure.as_ref().map(|failure| &failure.case.input),
            "failures": array(&contender.failures, |(verdict, failure)| json!({
                "verdict": verdict,
                "input": failure.case.input,
                "earlier": failure.case.earlier,
                "expected": failure.expected,
                "got": failure.got,
                "notes": failure.notes,
                "printed": failure.printed,
                "backtrace": failure.backtrace,
            })),
            "allowed": Map::from_iter(contender.check.allowed.iter().map(|it| (it.name.clone(), json!(it.cases)))),
            "allowed_examples": Map::from_iter(contender.check.allowed.iter().map(|it| (it.name.clone(), json!(it.example)))),
            "max_error": contender.check.max_error.as_ref().map(|it| {
                let mut error = max_error(it);
                let [absolute, relative, ulps] = &it.inputs;
                error["inputs"] = json!({ "absolute": absolute, "relative": relative, "ulps": ulps });
                error
            }),
            "worst": contender.check.worst,
            "growth": by_shape(&|shape| json!(shape.growth_class(contender.name))),
            "slope": by_shape(&|shape| json!(shape.slope(contender.name))),
        })),
        "points": array(problem.points(), point),
        "crossovers": array(crossovers, |(shape, crossover)| json!({
            "shape": shape,
            "before": crossover.before,
            "after": crossover.after,
            "size": crossover.size,
            "between": crossover.between,
        })),
        "overall": problem.overall,
    })
}

fn point(point: &RankedPoint) -> Value {
    json!({
        "shape": point.shape,
        "size": point.size,
        "fastest": point.fastest(),
        "examples": point.examples,
        "rows": array(&point.rows, |it| row(point, it)),
    })
}

fn max_error(error: &MaxError) -> Value {
    json!({ "absolute": error.absolute, "relative": error.relative, "ulps": error.ulps as u64, "up_to": error.up_to })
}

fn row(point: &RankedPoint, row: &RankedRow) -> Value {
    let setup = row.figures.and_then(|row| row.setup);
    let heap = row.figures.and_then(|row| row.heap);
    json!({
        "contender": row.contender,
        "status": row.status,
        "ran_out": row.figures.and_then(|row| row.ran_out),
        "standing": row.timing.map(|timing| timing.standing),
        "ns": row.timing.map(|timing| timing.ns),
        "ratio": row.timing.map(|timing| timing.ratio.estimate),
        "ratio_interval": row.timing.and_then(|timing| timing.ratio.interval),
        "rounds": row.series().map(|it| it.samples.len()),
        "calls": row.measured().and_then(|it| it.rounds.calls),
        "inputs": row.measured().and_then(|it| it.rounds.inputs),
        "first_ns": row.first_ns(),
        "per_second": point.per_second(row.contender),
        "setup_ns": setup.map(|it| it.ns),
        "setup_heap_bytes": setup.and_then(|it| it.heap_bytes),
        "setup_repaid_after": match point.repayment(row.contender) {
            Some(Repayment::After { calls, .. }) => Some(calls),
            _ => None,
        },
        "max_error": row.figures.and_then(|row| row.max_error.as_ref()).map(max_error),
        "hot": row.figures.map_or(&[][..], |row| &row.hot),
        "steps": row.figures.map_or(&[][..], |row| &row.steps),
        "malloc_bytes": row.figures.and_then(|row| row.malloc_bytes),
        "instructions": row.figures.and_then(|row| row.instructions),
        "heap_bytes": heap.map(|heap| heap.peak_bytes),
        "allocated_bytes": heap.map(|heap| heap.allocated_bytes),
        "allocations": heap.map(|heap| heap.allocations),
        "stack_bytes": row.figures.and_then(|row| row.stack_bytes),
        "startup_ns": row.figures.and_then(|row| row.program?.startup_ns),
        "peak_memory_bytes": row.figures.and_then(|row| row.program?.peak_bytes),
        "costs": row.figures.map_or_else(|| json!({}), |row| json!(row.costs)),
        "criterion_ns": row.figures.and_then(|row| Some(row.criterion.as_ref()?.ns)),
    })
}
