//! `index.html`: one page that needs no other file and no network.

mod axis;
mod chart;
mod shape;

use std::io;

use analysis::{Conclusions, ProblemConclusions};
use minijinja::{Value, context};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::criterion_pages::is_criterions;
use super::{facts, sentences, table, templates};

const TEMPLATES: [(&str, &str); 13] = [
    ("changes.html", include_str!("templates/changes.html")),
    ("chart.html", include_str!("templates/chart.html")),
    ("coverage.html", include_str!("templates/coverage.html")),
    ("details.html", include_str!("templates/details.html")),
    ("diff.html", include_str!("templates/diff.html")),
    ("evidence.html", include_str!("templates/evidence.html")),
    ("markers.html", include_str!("templates/markers.html")),
    ("overview.html", include_str!("templates/overview.html")),
    ("page.html", include_str!("templates/page.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("problem.html", include_str!("templates/problem.html")),
    ("shape.html", include_str!("templates/shape.html")),
    ("table.html", include_str!("templates/table.html")),
];

const STYLES: [&str; 5] = [
    include_str!("styles/page.css"),
    include_str!("styles/tables.css"),
    include_str!("styles/charts.css"),
    include_str!("styles/source.css"),
    include_str!("styles/print.css"),
];

/// Each comes after those that it imports.
const SCRIPTS: [&str; 9] = [
    include_str!("scripts/elements.js"),
    include_str!("scripts/choices.js"),
    include_str!("scripts/sorting.js"),
    include_str!("scripts/controls.js"),
    include_str!("scripts/navigation.js"),
    include_str!("scripts/tooltip.js"),
    include_str!("scripts/copying.js"),
    include_str!("scripts/saving.js"),
    include_str!("scripts/main.js"),
];

/// What may not stand as it is in one part of a URL's path, or of an anchor.
const RESERVED_IN_PART: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
/// The same for a whole path.
const RESERVED: &AsciiSet = &RESERVED_IN_PART.remove(b'/');

/// The page. It links only to those of criterion's pages that `exists` knows.
pub fn page(
    conclusions: &Conclusions,
    exists: impl Fn(&str) -> bool + Send + Sync + 'static,
) -> io::Result<String> {
    let mut env = templates::environment(&TEMPLATES, None);
    sentences::add_to(&mut env);
    for (filter, reserved) in [("url", RESERVED), ("anchor", RESERVED_IN_PART)] {
        env.add_filter(filter, move |text: &str| {
            Value::from_safe_string(utf8_percent_encode(text, reserved).to_string())
        });
    }
    env.add_test("criterion_page", move |page: Option<&str>| {
        page.is_some_and(|page| is_criterions(page) && exists(page))
    });
    env.add_filter("with_namespace", with_namespace);
    let page = context! {
        version => env!("CARGO_PKG_VERSION"),
        style => STYLES.join("\n"),
        script => script(),
        report => facts::report(conclusions, |it| problem(it, conclusions)),
        against => conclusions.revision.as_ref().map(table::against),
        other_changes => conclusions.revision.as_ref().map(table::other_changes),
        changes => conclusions.comparison.as_ref().map(table::changes),
    };
    (env.get_template("page.html"))
        .and_then(|template| template.render(page))
        .map_err(io::Error::other)
}

/// The scripts as one module. In it they share a scope, and their imports are only for the linters.
fn script() -> String {
    let lines = SCRIPTS.iter().flat_map(|it| it.split_inclusive('\n'));
    lines.filter(|it| !it.starts_with("import ")).collect()
}

fn problem(problem: &ProblemConclusions, conclusions: &Conclusions) -> Value {
    let shapes = problem.shapes.iter();
    let times = conclusions.revision.iter().flat_map(|it| &it.figures.times);
    let twin_times = Vec::from_iter(times.filter(|it| it.title == problem.title));
    let changes = conclusions
        .comparison
        .iter()
        .flat_map(|it| &it.figures.changes);
    let changes = Vec::from_iter(changes.filter(|it| it.title == problem.title));
    let known_wrong = problem.contenders.iter().filter(|it| it.is_known_wrong());
    context! {
        regressions => Vec::from_iter(conclusions.regressions().filter(|it| it.title == problem.title)),
        // Then there is no ranking to speak of.
        has_only_twins => !twin_times.is_empty() && problem.judged().count() == 1,
        was_cut_short => !conclusions.results.complete,
        against => table::against_of(twin_times.clone()),
        changes => table::changes_of(&changes),
        twin_times,
        ranking => table::overall(problem),
        verdicts => table::verdicts(problem),
        known_wrong => Vec::from_iter(known_wrong.map(|it| (it, it.check.passed()))),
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
