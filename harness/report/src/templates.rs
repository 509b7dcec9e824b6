//! What the templates of every format can rely on.

use analysis::grouped;
use minijinja::value::{Rest, ViaDeserialize};
use minijinja::{AutoEscape, Environment, Error, UndefinedBehavior, Value};
use wording::figure::{Unit, count, factor, rough_size};

use super::text::Text;

/// An environment of named templates. Every value that no macro or filter marked as safe is
/// written through `escape`, or without one as HTML.
pub fn environment(
    templates: &[(&'static str, &'static str)],
    escape: Option<fn(&str) -> String>,
) -> Environment<'static> {
    let mut env = Environment::new();
    // Before any template is added, because its escaping is fixed when it is compiled.
    if let Some(escape) = escape {
        env.set_auto_escape_callback(|_| AutoEscape::Custom("text"));
        env.set_formatter(move |out, _, value| match value.is_safe() {
            true => Ok(write!(out, "{value}")?),
            false => Ok(out.write_str(&escape(&value.to_string()))?),
        });
    }
    env.set_undefined_behavior(UndefinedBehavior::Strict);
    env.set_trim_blocks(true);
    env.set_lstrip_blocks(true);
    env.add_filter("count", |value: Value| count(value));
    env.add_filter("counted", counted);
    env.add_filter("factor", factor);
    env.add_filter("rough_size", rough_size);
    env.add_filter("in_unit", |value, unit: ViaDeserialize<Unit>| {
        unit.show(value)
    });
    env.add_filter("decimal", |value: f64| value.to_string());
    env.add_filter("signed", |value: f64| format!("{value:+.1}"));
    env.add_filter("note", |note: &str| {
        Value::from_serialize(Text::of_note(note))
    });
    env.add_filter("grouped", grouped_by);
    for (name, source) in templates {
        env.add_template(name, source).expect("our templates parse");
    }
    env
}

/// `1 case`, `1,200 cases`.
fn counted(value: u64, noun: &str) -> String {
    let plural = if value == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", count(value))
}

/// Lists of the items that are equal in these attributes. Unlike `groupby`, it keeps their order.
fn grouped_by(items: Vec<Value>, attributes: Rest<String>) -> Result<Vec<Vec<Value>>, Error> {
    let mut keyed = Vec::new();
    for item in items {
        let key = attributes.iter().map(|name| item.get_attr(name));
        keyed.push((key.collect::<Result<Vec<_>, _>>()?, item));
    }
    Ok(grouped(keyed).into_iter().map(|(_, items)| items).collect())
}
