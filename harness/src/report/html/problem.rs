//! What the page shows of one problem.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Value, context};

use super::shape;
use crate::analysis::figure::{count, counted, factor};
use crate::analysis::sentence::{Sentence, by_number, grouped, list, marked, name, names, say};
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
    Ok(context! {
        title => problem.title,
        passed => problem.passed(),
        first => problem.placed(1),
        has_rivals => problem.field.rivals().count() > 1,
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

/// A few words on the overall ranking, for the overview.
fn digest(problem: &ProblemConclusions) -> Vec<Sentence> {
    let Some(first) = problem.overall.first() else {
        return vec![say!("Nothing was timed.")];
    };
    let leaders = problem.placed(1).len();
    let lead = match (leaders, problem.overall.len()) {
        (_, 1) => "The only one ranked.".to_owned(),
        (1, _) => format!(
            "First overall, and unbeaten at {} of {}.",
            first.fastest_at,
            counted(first.timed + first.missed, "point")
        ),
        _ => "They share first place overall.".to_owned(),
    };
    let mut digest = vec![lead.into()];
    // A rival that missed points is told of once, by the sentence that says more.
    let faster = problem.faster_where_timed();
    let next = (problem.overall.get(leaders)).filter(|next| next.missed == 0 || faster.is_none());
    digest.extend(next.map(|next| {
        let who = problem.placed(next.place);
        let opening = by_number(who.len(), "Next is ", "Next are ");
        say!(opening, names(&who), gap(first, next, who.len()), ".")
    }));
    digest.extend(faster);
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
fn gap(first: &Place, next: &Place, sharing: usize) -> String {
    if next.missed > 0 {
        let points = counted(next.timed + next.missed, "point");
        return format!(", timed at {} of {points}", next.timed);
    }
    let ratio = factor(next.mean_ratio / first.mean_ratio);
    format!(
        ", at {ratio} the time{}",
        by_number(sharing, "", " or more")
    )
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
    let notes = checked.notes.iter().map(|note| marked(note));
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
