//! A call as a function of the driver. It takes its arguments in the order in which they were drawn.

use std::fmt::Write;

use calls::{Form, HOLE, Pass};

use super::Candidate;
use crate::diff::api::Ty;

/// It is one line, so that the line of an error tells whose it is. One that `is_timed` shows nothing.
pub fn function_of(candidate: &Candidate, number: usize, held: &[Ty], is_timed: bool) -> String {
    let call = &candidate.call;
    let (lets, code) = bound(&call.code, &call.arguments, held);
    let mut body = format!("let result = {code}; ");
    if is_timed {
        body = format!("let start = std::time::Instant::now(); {body}cx.took(&result, start); ");
    }
    for (view, show) in candidate
        .views
        .iter()
        .zip(["show", "show_minor"])
        .filter(|_| !is_timed)
    {
        body.extend(view.iter().map(|view| format!("cx.{show}(&{view}); ")));
    }
    if !call.outputs.is_empty() {
        body += "match cx.wanted() { ";
        for (place, output) in call.outputs.iter().enumerate() {
            let (ty, part) = (&held[output.ty], output.code.replace(HOLE, "result"));
            // With `'static` the compiler holds it to borrowing nothing that ends with this function.
            let _ = match output.pass {
                Pass::Owned => write!(
                    body,
                    "Some({place}) => cx.keep::<{ty}>((move || Some({part}))()), "
                ),
                Pass::Shared => write!(
                    body,
                    "Some({place}) => cx.keep_shared::<{ty}>((move || Some({part}))()), "
                ),
                Pass::Exclusive => write!(
                    body,
                    "Some({place}) => cx.keep_exclusive::<{ty}>((move || Some({part}))()), "
                ),
            };
        }
        body += "_ => {} } ";
    }
    let seen = call
        .arguments
        .iter()
        .enumerate()
        .filter(|it| matches!(it.1, Form::Variable { is_seen: true, .. }));
    let seen = String::from_iter(seen.map(|(place, _)| {
        format!(
            "{}(&a{place}); ",
            if is_timed {
                "std::hint::black_box"
            } else {
                "cx.show"
            }
        )
    }));
    format!("fn c{number}(cx: &mut Context) {{ {lets}{{ {body}}} {seen}}}")
}

/// The statements that make the parts of some code, and that code with their names in its holes.
fn bound(code: &str, parts: &[Form], held: &[Ty]) -> (String, String) {
    let (mut lets, mut pieces) = (String::new(), code.split(HOLE));
    let mut code = pieces.next().unwrap_or_default().to_owned();
    for ((place, part), after) in parts.iter().enumerate().zip(pieces) {
        let _ = write!(lets, "let mut a{place} = {}; ", value(part, held));
        let _ = match part {
            Form::Variable { is_seen: false, .. } => write!(code, "(*a{place}){after}"),
            _ => write!(code, "a{place}{after}"),
        };
    }
    (lets, code)
}

fn value(form: &Form, held: &[Ty]) -> String {
    match form {
        Form::Int { ty, .. } => format!("cx.int() as {ty}"),
        Form::Float { ty, .. } => format!("cx.float() as {ty}"),
        Form::Char => "cx.char()".into(),
        Form::Text => "cx.text()".into(),
        Form::Bytes => "cx.bytes()".into(),
        Form::List { of, .. } => format!("cx.list(|cx| {})", value(of, held)),
        Form::OneOf { options, .. } => {
            let arm = |(place, it)| match place + 1 < options.len() {
                true => format!("{place} => {}, ", value(it, held)),
                false => format!("_ => {}", value(it, held)),
            };
            format!(
                "match cx.index() {{ {} }}",
                String::from_iter(options.iter().enumerate().map(arm))
            )
        }
        Form::Code(code, parts) => {
            let (lets, code) = bound(code, parts, held);
            format!("{{ {lets}{code} }}")
        }
        Form::Variable {
            of, is_seen: true, ..
        } => value(of, held),
        Form::Variable { of, .. } => format!("Box::leak(Box::new({}))", value(of, held)),
        Form::Held { ty, pass, .. } => format!(
            "cx.{}::<{}>()",
            ["shared", "exclusive", "owned"][*pass as usize],
            held[*ty]
        ),
    }
}
