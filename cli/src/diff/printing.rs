//! A script as the Rust that a person would write.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use calls::{Form, HOLE, Pass, Script, Subject, Token};

use super::driver::Driver;

pub struct Printed {
    /// All but its last step.
    pub statements: Vec<String>,
    pub expression: String,
    /// The variables that are part of that step's answer, after its result.
    pub seen: Vec<String>,
}

const LONGEST_LITERAL: usize = 1_000;

struct Printer<'a> {
    driver: &'a Driver,
    is_brief: bool,
    statements: Vec<String>,
    names: BTreeSet<String>,
    /// How many names have been tried with each stem. A long list has thousands of one.
    stems: BTreeMap<String, usize>,
    /// By number: each value's name, or its whole expression if it is used only once, and whether it is a reference.
    values: BTreeMap<usize, (String, bool)>,
    /// How each value is passed, each time that it is.
    uses: BTreeMap<usize, Vec<Pass>>,
    seen: Vec<String>,
}

/// The lines of a call that is timed. Large inputs are written by how they are made.
pub fn timed(subject: &Subject, driver: &Driver) -> Vec<String> {
    let steps = &subject.script.steps;
    let printed = print(
        &Script {
            steps: steps[..=steps.len() - subject.timed].to_vec(),
        },
        driver,
        true,
    );
    let repeats = (subject.timed > 1).then(|| {
        format!(
            "// {} times, with each number one greater each time:",
            subject.timed
        )
    });
    printed
        .statements
        .into_iter()
        .chain(repeats)
        .chain([printed.expression])
        .collect()
}

/// A long text as a repeated part between two short ones, if it is that.
fn repeated<T: PartialEq>(all: &[T], write: fn(&[T]) -> String) -> Option<String> {
    let period = (1..all.len().min(600) / 2)
        .find(|&it| all[it..] == all[..all.len() - it])
        .filter(|_| all.len() > LONGEST_LITERAL);
    if let Some(period) = period {
        return Some(format!(
            "{}.repeat({})",
            write(&all[..period]),
            all.len().div_ceil(period)
        ));
    }
    let middle = all
        .get(all.len() / 2)
        .filter(|_| all.len() > LONGEST_LITERAL)?;
    let start = all[..all.len() / 2]
        .iter()
        .rposition(|it| it != middle)
        .map_or(0, |it| it + 1);
    let end = start + all[start..].iter().take_while(|it| *it == middle).count();
    let run = format!("{}.repeat({})", write(&all[start..=start]), end - start);
    (end - start > LONGEST_LITERAL).then(|| {
        format!(
            "[&{}[..], &{run}, {}].concat()",
            write(&all[..start]),
            write(&all[end..])
        )
    })
}

/// Where it `is_brief`, a long literal is not written out.
pub fn print(script: &Script, driver: &Driver, is_brief: bool) -> Printed {
    let mut printer = Printer {
        driver,
        is_brief,
        statements: Vec::new(),
        names: BTreeSet::new(),
        stems: BTreeMap::new(),
        values: BTreeMap::new(),
        uses: BTreeMap::new(),
        seen: Vec::new(),
    };
    // The first time only counts the uses.
    printer.steps(script, &BTreeMap::new());
    let uses = std::mem::take(&mut printer.uses);
    (printer.statements, printer.names, printer.stems) = Default::default();
    let expression = printer.steps(script, &uses);
    Printed {
        statements: printer.statements,
        expression,
        seen: printer.seen,
    }
}

/// `Url` gives `url`, and `ByteSize` gives `byte_size`.
fn variable_for(ty: &str) -> String {
    let name = ty
        .split('<')
        .next()
        .and_then(|it| it.rsplit("::").next())
        .unwrap_or_default();
    let mut snake = String::new();
    for (place, letter) in name.char_indices() {
        snake.extend(
            (letter.is_uppercase() && name[..place].ends_with(char::is_lowercase)).then_some('_'),
        );
        snake.extend(letter.to_lowercase());
    }
    if syn::parse_str::<syn::Ident>(&snake).is_ok() && !["result", "gen"].contains(&&*snake) {
        snake
    } else {
        "value".into()
    }
}

fn float(value: f64, ty: &str, is_typed: bool) -> String {
    let (sign, digits) = (
        if value.is_sign_negative() { "-" } else { "" },
        if ty == "f32" {
            format!("{:?}", value as f32)
        } else {
            format!("{value:?}")
        },
    );
    match value {
        _ if value.is_nan() => format!("{sign}{ty}::NAN"),
        _ if value.is_infinite() => format!("{sign}{ty}::INFINITY"),
        _ if is_typed => format!("{digits}_{ty}"),
        _ => digits,
    }
}

impl Printer<'_> {
    fn name(&mut self, stem: &str) -> String {
        let count = self.stems.entry(stem.to_owned()).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 {
                stem.to_owned()
            } else {
                format!("{stem}_{count}")
            };
            if self.names.insert(name.clone()) {
                return name;
            }
        }
    }

    /// Gives the last one's expression.
    fn steps(&mut self, script: &Script, uses: &BTreeMap<usize, Vec<Pass>>) -> String {
        let mut last = String::new();
        for (place, step) in script.steps.iter().enumerate() {
            let candidate = &self.driver.calls[step.call];
            let lasting = step
                .drops
                .iter()
                .filter_map(|it| self.values.get(it))
                .filter(|it| !it.1 && self.names.contains(&it.0));
            self.statements
                .extend(Vec::from_iter(lasting.map(|it| format!("drop({});", it.0))));
            self.seen.clear();
            last = self.code(
                &candidate.call.code,
                &candidate.call.arguments,
                &mut step.tokens.iter(),
            );
            // It can no longer be moved, and needs no `drop`.
            let spent = step.values().next().filter(|_| candidate.call.spends);
            spent.map(|it| self.values.remove(&it.0));
            if place + 1 == script.steps.len() {
                break;
            }
            let Some((output, value)) = step
                .keeps
                .filter(|it| uses.is_empty() || uses.contains_key(&it.1))
            else {
                self.statements.push(format!(
                    "{}{last};",
                    if candidate.gives_nothing {
                        ""
                    } else {
                        "let _ = "
                    }
                ));
                step.keeps.map(|it| self.values.remove(&it.1));
                continue;
            };
            let (output, passes) = (
                &candidate.call.outputs[output],
                uses.get(&value).map_or(&[][..], Vec::as_slice),
            );
            let is_simple = output.code.len() == HOLE.len_utf8()
                || !last.starts_with(['&', '-', '!', '*', '{']);
            let unwrapped = output
                .code
                .replace(".ok()?", ".unwrap()")
                .replace('?', ".unwrap()");
            let made = unwrapped.replace(
                HOLE,
                &if is_simple {
                    last.clone()
                } else {
                    format!("({last})")
                },
            );
            let is_reference = output.pass < Pass::Owned;
            if candidate.item.is_none()
                && candidate.call.arguments.is_empty()
                && passes == [Pass::Owned]
            {
                self.values.insert(value, (made, false));
                continue;
            }
            let name = self.name(&variable_for(&self.driver.held[output.ty].to_string()));
            let is_mut = !is_reference && passes.contains(&Pass::Exclusive);
            self.statements.push(format!(
                "let {}{name} = {made};",
                if is_mut { "mut " } else { "" }
            ));
            self.values.insert(value, (name, is_reference));
        }
        last
    }

    fn code(&mut self, code: &str, parts: &[Form], tokens: &mut slice::Iter<Token>) -> String {
        let mut pieces = code.split(HOLE);
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (part, after) in parts.iter().zip(pieces) {
            let part = self.form(part, tokens);
            match part.strip_prefix("&mut ").filter(|_| text == "*") {
                Some(place) => text = place.to_owned() + after,
                None => text += &(part + after),
            }
        }
        text
    }

    fn literal<T: PartialEq>(&self, all: &[T], write: fn(&[T]) -> String, before: &str) -> String {
        let brief = self.is_brief.then(|| repeated(all, write)).flatten();
        brief.map_or_else(|| write(all), |it| before.to_owned() + &it)
    }

    fn form(&mut self, form: &Form, tokens: &mut slice::Iter<Token>) -> String {
        match form {
            Form::Code(code, parts) => return self.code(code, parts, tokens),
            Form::Variable {
                of,
                is_mut,
                is_seen,
            } => {
                let (value, name) = (
                    self.form(of, tokens),
                    self.name(if *is_mut { "out" } else { "input" }),
                );
                self.statements.push(format!(
                    "let {}{name} = {value};",
                    if *is_mut { "mut " } else { "" }
                ));
                self.seen.extend(is_seen.then(|| name.clone()));
                return name;
            }
            _ => {}
        }
        match (
            form,
            tokens.next().expect("a step has a token for each form"),
        ) {
            (
                Form::Int {
                    ty, is_typed: true, ..
                },
                Token::Int(it),
            ) => format!("{it}_{ty}"),
            (_, Token::Int(it)) => it.to_string(),
            (Form::Float { ty, is_typed }, &Token::Float(it)) => float(it, ty, *is_typed),
            (Form::Char, Token::Text(it)) => format!("{:?}", it.chars().next().unwrap_or_default()),
            (_, Token::Text(it)) => self.literal(
                &Vec::from_iter(it.chars()),
                |it| format!("{:?}", String::from_iter(it)),
                "&",
            ),
            (_, Token::Bytes(it)) => {
                self.literal(it, |it| format!("b\"{}\"", it.escape_ascii()), "")
            }
            (Form::OneOf { options, .. }, &Token::Index(it)) => self.form(&options[it], tokens),
            (Form::List { empty, .. }, Token::Index(0)) => empty.clone(),
            (Form::List { of, .. }, &Token::Index(len)) => {
                let mut all = Vec::from_iter((0..len.min(8)).map(|_| self.form(of, tokens)));
                let statements = self.statements.len();
                all.extend((8..len).map(|_| self.form(of, tokens)));
                if self.is_brief && len > LONGEST_LITERAL {
                    self.statements.truncate(statements);

                    all.splice(8.., [format!("/* and {} more like these */", len - 8)]);
                }
                format!("vec![{}]", all.join(", "))
            }
            (&Form::Held { is_receiver, .. }, &Token::Value(value, pass)) => {
                self.uses.entry(value).or_default().push(pass);
                let (name, is_reference) = self.values.get(&value).cloned().unwrap_or_default();
                match pass {
                    _ if is_receiver => name,
                    Pass::Shared => format!("&{}{name}", if is_reference { "*" } else { "" }),
                    Pass::Exclusive => {
                        format!("&mut {}{name}", if is_reference { "*" } else { "" })
                    }
                    Pass::Owned => name,
                }
            }
            _ => unreachable!("a step's tokens are those of its forms"),
        }
    }
}
