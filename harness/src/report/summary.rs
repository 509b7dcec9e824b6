//! `summary.json`: the conclusions, for scripts. Its keys are a promise.

use serde_json::{Map, Value, json};

use crate::analysis::{
    Comparison, Conclusions, Effect, ProblemConclusions, RankedPoint, RankedRow, Shape,
};

/// The version of this file's layout. Adding a key does not change it.
const FORMAT: u32 = 1;

pub fn json(conclusions: &Conclusions) -> serde_json::Result<String> {
    let summary = json!({
        "format": FORMAT,
        "complete": conclusions.results.complete,
        "filter": conclusions.results.filter,
        // A run that was stopped may have left whole problems unchecked.
        "passed": conclusions.results.complete && conclusions.exit_code() == 0,
        "regressions": conclusions.regressions().collect::<Vec<_>>(),
        "baseline": conclusions.comparison.as_ref().map(baseline),
        "problems": array(&conclusions.problems, problem),
    });
    Ok(serde_json::to_string_pretty(&summary)? + "\n")
}

fn array<T>(items: impl IntoIterator<Item = T>, each: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(each).collect()
}

fn baseline(comparison: &Comparison) -> Value {
    json!({
        "fail_above": comparison.fail_above,
        "compared": comparison.compared,
        "improvements": comparison.with(Effect::Improvement).collect::<Vec<_>>(),
        "inconclusive": comparison.with(Effect::Inconclusive).collect::<Vec<_>>(),
        "notes": array(&comparison.notes, |note| note.to_string().into()),
    })
}

fn problem(problem: &ProblemConclusions) -> Value {
    let by_shape = |of: &dyn Fn(&Shape) -> Value| -> Map<_, _> {
        problem
            .shapes
            .iter()
            .map(|shape| (shape.name.to_owned(), of(shape)))
            .collect()
    };
    let crossovers = (problem.shapes.iter())
        .flat_map(|shape| shape.crossovers().map(|crossover| (shape.name, crossover)));
    json!({
        "name": problem.results.name,
        "passed": problem.passed(),
        "run": problem.results.run,
        "conclusions": array(problem.sentences(), |sentence| sentence.to_string().into()),
        "faults": array(&problem.results.checked.faults, |fault| json!(fault.message)),
        "contenders": array(&problem.field.entrants, |entrant| json!({
            "name": entrant.name,
            "role": entrant.check.role,
            "verdict": entrant.verdict,
            "cases_compared": entrant.check.cases_compared,
            "input": entrant.check.failure.as_ref().map(|failure| &failure.case.input),
            "growth": by_shape(&|shape| json!(shape.growth(entrant.name).class)),
            "slope": by_shape(&|shape| json!(shape.growth(entrant.name).slope)),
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
        "shape": point.point.shape,
        "size": point.size,
        "fastest": point.fastest(),
        "rows": array(&point.rows, row),
    })
}

fn row(row: &RankedRow) -> Value {
    let heap = row.figures.and_then(|row| row.heap);
    json!({
        "contender": row.contender,
        "status": row.status,
        "ran_out": row.figures.and_then(|row| row.ran_out),
        "standing": row.timing.map(|timing| timing.standing),
        "ns": row.timing.map(|timing| timing.ns),
        "ratio": row.timing.map(|timing| timing.ratio.median),
        "ratio_interval": row.timing.and_then(|timing| timing.ratio.interval),
        "rounds": row.samples().map(<[f64]>::len),
        "instructions": row.figures.and_then(|row| row.instructions),
        "heap_bytes": heap.map(|heap| heap.peak_bytes),
        "allocated_bytes": heap.map(|heap| heap.allocated_bytes),
        "allocations": heap.map(|heap| heap.allocations),
        "stack_bytes": row.figures.and_then(|row| row.stack_bytes),
        "costs": row.figures.map_or_else(|| json!({}), |row| json!(row.costs)),
        "criterion_ns": row.figures.and_then(|row| Some(row.criterion.as_ref()?.ns)),
    })
}
