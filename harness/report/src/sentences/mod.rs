//! The sentences that the terminal, the summaries and the page share.
//!
//! Each is a macro in `templates/`. There backticks set off a name, a full stop ends a sentence,
//! and any white space is one space, or none next to punctuation. Values are percent-encoded on
//! their way through, so that nothing in a user's name can be taken for any of those.

use std::sync::LazyLock;

use minijinja::{Environment, Value};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use results::ProblemResults;
use serde::Serialize;

use super::templates;
use super::text::Text;

const TEMPLATES: [(&str, &str); 8] = [
    ("against", include_str!("templates/against.txt")),
    ("baseline", include_str!("templates/baseline.txt")),
    ("check", include_str!("templates/check.txt")),
    ("lead", include_str!("templates/lead.txt")),
    ("list", include_str!("templates/list.txt")),
    ("metric", include_str!("templates/metric.txt")),
    ("problem", include_str!("templates/problem.txt")),
    ("run", include_str!("templates/run.txt")),
];

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let encode = |value: &str| utf8_percent_encode(value, NON_ALPHANUMERIC).to_string();
    templates::environment(&TEMPLATES, Some(encode))
});

/// What a macro, named as `template.macro`, says of a subject.
pub fn say(what: &str, subject: impl Serialize) -> Text {
    decode(&render(what, subject))
}

/// The same, a sentence at a time.
pub fn sentences(what: &str, subject: impl Serialize) -> Vec<Text> {
    let all = render(what, subject);
    let each = all.split_inclusive(". ").map(str::trim_end);
    each.map(|it| decode(it).capitalised()).collect()
}

/// What the reader should know about the runs of these problems, each note once.
pub fn run_notes(problems: &[ProblemResults]) -> Vec<Text> {
    let mut notes = Vec::new();
    for note in problems.iter().flat_map(|problem| &problem.run.notes) {
        let note = Text::of_note(note);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes
}

/// Lets the templates of a format call [`say`] and [`sentences`].
pub fn add_to(env: &mut Environment) {
    env.add_function("say", |what: &str, subject: Value| {
        Value::from_serialize(say(what, subject))
    });
    env.add_function("sentences", |what: &str, subject: Value| {
        Value::from_serialize(sentences(what, subject))
    });
}

fn render(what: &str, subject: impl Serialize) -> String {
    let (template, name) = what.split_once('.').expect("a template and its macro");
    let subject = Value::from_serialize(subject);
    let text = (ENVIRONMENT.get_template(template))
        .and_then(|template| template.render_captured(()))
        .and_then(|module| module.state().call_macro(name, &[subject]))
        .unwrap_or_else(|error| panic!("cannot say {what}: {error:#}"));
    let mut spaced = String::new();
    for word in text.split_whitespace() {
        let is_attached = word.starts_with(['.', ',', ':', ';', ')']) || spaced.ends_with('(');
        if !is_attached && !spaced.is_empty() {
            spaced.push(' ');
        }
        spaced.push_str(word);
    }
    spaced
}

fn decode(rendered: &str) -> Text {
    let parts = rendered.split('`').map(percent_decode_str);
    Text(parts.map(|part| part.decode_utf8_lossy().into()).collect())
}
