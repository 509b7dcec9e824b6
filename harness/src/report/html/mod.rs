//! `index.html`: one page that needs no other file and no network.

mod chart;
mod problem;
mod shape;

use std::io;

use minijinja::{Environment, UndefinedBehavior, Value, context};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::criterion_pages::is_criterions;
use super::{caveats, table};
use crate::analysis::Conclusions;
use crate::analysis::sentence::{grouped, marked};

const TEMPLATES: [(&str, &str); 6] = [
    ("page.html", include_str!("templates/page.html")),
    ("overview.html", include_str!("templates/overview.html")),
    ("problem.html", include_str!("templates/problem.html")),
    ("shape.html", include_str!("templates/shape.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("markers.html", include_str!("templates/markers.html")),
];

/// What may not stand as it is in the path of a link.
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
    let problems = conclusions.problems.iter().map(problem::section);
    let runs = || {
        conclusions
            .results
            .problems
            .iter()
            .map(|problem| &problem.run)
    };
    let machines = grouped(runs().map(|run| (caveats::machine(&run.machine), ())));
    let baseline = conclusions.comparison.as_ref().map(|comparison| {
        context! {
            headline => comparison.headline(),
            changes => table::changes(comparison),
            notes => comparison.notes,
        }
    });
    let page = context! {
        version => env!("CARGO_PKG_VERSION"),
        style => include_str!("report.css"),
        script => include_str!("report.js"),
        passed => conclusions.exit_code() == 0,
        headline => caveats::headline(conclusions),
        caveats => caveats::of_results(conclusions.results),
        date => runs().filter_map(|run| run.started.split('T').next()).max(),
        machines => machines.into_iter().map(|(machine, _)| machine).collect::<Vec<_>>(),
        baseline,
        regressed => conclusions.regressions().map(|change| &change.title).collect::<Vec<_>>(),
        problems => problems.collect::<io::Result<Vec<_>>>()?,
    };

    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment.add_filter("marked", |note: &str| Value::from_serialize(marked(note)));
    environment.add_filter("href", move |page: Option<&str>| {
        let page = page.filter(|page| is_criterions(page) && exists(page));
        page.map(|page| Value::from_safe_string(utf8_percent_encode(page, RESERVED).to_string()))
    });
    for (name, source) in TEMPLATES {
        environment
            .add_template(name, source)
            .map_err(io::Error::other)?;
    }
    let template = environment.get_template("page.html");
    template
        .and_then(|template| template.render(page))
        .map_err(io::Error::other)
}
