//! `index.html`: one page that needs no other file and no network.

mod axis;
mod chart;
mod shape;

use std::io;

use minijinja::{Value, context};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::criterion_pages::is_criterions;
use super::{facts, sentences, table, templates};
use crate::analysis::{Conclusions, ProblemConclusions};

const TEMPLATES: [(&str, &str); 7] = [
    ("against.html", include_str!("templates/against.html")),
    ("page.html", include_str!("templates/page.html")),
    ("overview.html", include_str!("templates/overview.html")),
    ("problem.html", include_str!("templates/problem.html")),
    ("shape.html", include_str!("templates/shape.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("markers.html", include_str!("templates/markers.html")),
];

/// What may not stand as it is in a URL's path.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// The page. It links only to those of criterion's pages that `exists` knows.
pub fn page(
    conclusions: &Conclusions,
    exists: impl Fn(&str) -> bool + Send + Sync + 'static,
) -> io::Result<String> {
    let mut env = templates::environment(&TEMPLATES, None);
    sentences::add_to(&mut env);
    env.add_filter("url", |text: &str| {
        Value::from_safe_string(utf8_percent_encode(text, RESERVED).to_string())
    });
    env.add_test("criterion_page", move |page: Option<&str>| {
        page.is_some_and(|page| is_criterions(page) && exists(page))
    });
    env.add_filter("with_namespace", with_namespace);
    let page = context! {
        version => env!("CARGO_PKG_VERSION"),
        style => include_str!("report.css"),
        script => include_str!("report.js"),
        report => facts::report(conclusions, problem),
        against => conclusions.revision.as_ref().map(table::against),
        changes => conclusions.comparison.as_ref().map(table::changes),
    };
    (env.get_template("page.html"))
        .and_then(|template| template.render(page))
        .map_err(io::Error::other)
}

fn problem(problem: &ProblemConclusions) -> Value {
    let shapes = problem.shapes.iter();
    context! {
        ranking => table::overall(problem),
        verdicts => table::verdicts(problem),
        known_wrong => table::known_wrong(problem),
        allowed => table::allowed(problem),
        accuracy => table::accuracy(problem),
        worst_inputs => table::worst_inputs(problem),
        slowest_inputs => table::slowest_inputs(problem),
        files => Vec::from_iter(problem.corpora().into_iter().map(|(name, _)| (name, table::files(problem, name)))),
        sections => shapes.map(|it| shape::section(problem, it)).collect::<Value>(),
        pictures => problem.results.pictures,
        notes => sentences::run_notes(std::slice::from_ref(problem.results)),
        ..facts::problem(problem)
    }
}

/// An image needs the namespace, which SVG written for HTML often leaves out.
fn with_namespace(svg: &str) -> String {
    match svg.trim_start() {
        svg if svg.contains("xmlns=") => svg.to_owned(),
        svg => svg.replacen("<svg", r#"<svg xmlns="http://www.w3.org/2000/svg""#, 1),
    }
}
