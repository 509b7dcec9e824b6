//! What the page shows of one problem.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Value, context};

use super::shape;
use crate::analysis::figure::{count, counted, factor};
use crate::analysis::sentence::{Sentence, grouped, list, name, names, say};
use crate::analysis::{Place, ProblemConclusions};
use crate::report::{caveats, table};
use crate::results::{Checked, Picture};

pub fn section(problem: &ProblemConclusions) -> io::Result<Value> {
    let (checked, run) = (&problem.results.checked, &problem.results.run);
    let failures = problem.field.rivals().map(|rival| rival.check);
    let shapes = problem
        .shapes
        .iter()
        .map(|shape| shape::section(problem, shape));
    let first = problem.overall.iter().filter(|place| place.place == 1);
    Ok(context! {
        name => problem.results.name,
        title => problem.title,
        passed => problem.passed(),
        first => first.map(|place| series(problem, place.contender)).collect::<Vec<_>>(),
        digest => digest(problem),
        sentences => problem.sentences(),
        faults => checked.faults,
        failures => failures.filter(|check| check.failure.is_some()).collect::<Vec<_>>(),
        overall => table::overall(problem),
        verdicts => table::verdicts(problem),
        coverage => coverage(checked),
        known_wrong => table::known_wrong(problem),
        shapes => shapes.collect::<io::Result<Vec<_>>>()?,
        pictures => problem.results.pictures.iter().map(picture).collect::<Vec<_>>(),
        machine => caveats::machine(&run.machine),
        notes => caveats::of_run(run).collect::<Vec<_>>(),
        run,
    })
}

/// A contender, and which colour and marker are its own.
pub fn series(problem: &ProblemConclusions, contender: &str) -> Value {
    context! { contender, index => problem.field.index(contender) }
}

/// A few words on the overall ranking, for the overview.
fn digest(problem: &ProblemConclusions) -> Vec<Sentence> {
    let Some(first) = problem.overall.first() else {
        return vec![say!("Nothing was timed.")];
    };
    let next = problem.overall.iter().find(|place| place.place > 1);
    let lead = match next {
        Some(next) if next.place == 2 => {
            let points = counted(first.timed + first.missed, "point");
            format!(
                "First in time, and unbeaten at {} of {points}.",
                first.fastest_at
            )
        }
        None if problem.overall.len() == 1 => "The only one ranked.".to_owned(),
        _ => "The times do not separate them.".to_owned(),
    };
    let mut digest = vec![lead.into()];
    digest.extend(next.map(|next| say!("Next is ", name(next.contender), gap(first, next), ".")));
    let changing = problem.shapes.iter().filter(|shape| shape.reigns.len() > 1);
    let changing: Vec<_> = changing.map(|shape| shape.name).collect();
    if !changing.is_empty() {
        digest.push(say!(
            "The lead changes with size on ",
            names(&changing),
            "."
        ));
    }
    digest.extend(problem.cheapest());
    digest
}

/// Means can be compared only if they are over the same points.
fn gap(first: &Place, next: &Place) -> String {
    match next.missed {
        0 => format!(
            ", at {} the time",
            factor(next.mean_ratio / first.mean_ratio)
        ),
        missed => format!(", which missed {}", counted(missed, "point")),
    }
}

/// How far the check went.
fn coverage(checked: &Checked) -> Vec<Sentence> {
    let sizes = grouped(
        checked
            .exhaustive
            .iter()
            .filter(|each| each.up_to > 0)
            .map(|each| (each.up_to, each.shape.as_str())),
    );
    let reach = sizes
        .iter()
        .map(|(size, shapes)| say!("size ", count(size), " of ", names(shapes)));
    let exhaustive =
        (!sizes.is_empty()).then(|| say!("Every case was tried up to ", list(reach), "."));
    let notes = checked.notes.iter().map(|note| say!(note.as_str()));
    exhaustive.into_iter().chain(notes).collect()
}

/// As an image, in which scripts do not run and styles do not leak.
fn picture(picture: &Picture) -> Value {
    let contenders: Vec<_> = picture.contenders.iter().map(String::as_str).collect();
    // An image needs the namespace, which SVG written for HTML often leaves out.
    let svg = match picture.svg.trim_start() {
        svg if svg.contains("xmlns=") => svg.to_owned(),
        svg => svg.replacen("<svg", r#"<svg xmlns="http://www.w3.org/2000/svg""#, 1),
    };
    context! {
        source => Value::from_safe_string(format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg))),
        case => say!(name(&picture.shape), ", size ", count(picture.size)),
        contenders => names(&contenders),
    }
}
