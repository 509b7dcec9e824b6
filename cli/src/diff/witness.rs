//! A finding as a change of the report, with a test that is seen to pass on the old build and to fail on the new.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use calls::Answer;
use protocol::text;
use results::{Change, Test};

use super::causes::Finding;
use super::changed::{NEW, OLD};
use super::compiling::{self, Goal, Target};
use super::driver::Driver;
use super::generate::views;
use super::printing;

/// A test that takes longer has failed.
const TIME: Duration = Duration::from_secs(2);

/// The most characters of an answer that a change shows.
const LONGEST_ANSWER: usize = 400;

/// The test of a change.
#[derive(Clone)]
pub struct Witness {
    /// The items that it needs beside its function.
    helpers: Vec<String>,
    statements: Vec<String>,
    /// What its panic has to say, if it should panic.
    panic: Option<String>,
}

/// Part of each answer, from a little before their first difference.
fn excerpts(texts: [&str; 2]) -> [String; 2] {
    let same = texts[0]
        .chars()
        .zip(texts[1].chars())
        .take_while(|(a, b)| a == b)
        .count();
    let skipped = if texts.iter().any(|it| it.chars().count() > LONGEST_ANSWER) {
        same.saturating_sub(LONGEST_ANSWER / 4)
    } else {
        0
    };
    texts.map(|it| {
        let mut rest = it.chars().skip(skipped);
        let shown = String::from_iter(rest.by_ref().take(LONGEST_ANSWER));
        format!(
            "{}{shown}{}",
            if skipped > 0 { "…" } else { "" },
            if rest.next().is_some() { "…" } else { "" }
        )
    })
}

pub fn change(finding: &Finding, driver: &Driver, package: &str) -> (Change, Witness) {
    let printed = printing::print(&finding.script, driver, false);
    let candidate = &driver.calls[finding.old.call];
    // An answer has its result, unless that is minor, and then its variables.
    let result = candidate.views[0].iter().map(|view| (None, view.clone()));
    let parts = Vec::from_iter(result.chain(printed.seen.iter().map(|it| (Some(it), it.clone()))));
    let new = finding.new.as_ref();
    let part = (0..parts.len())
        .find(|&it| new.is_ok_and(|new| new.parts.get(it) != finding.old.parts.get(it)))
        .unwrap_or(0);
    let shown = |it: &Answer| match &it.panic {
        Some(message) => format!("panics: {message}"),
        None => if finding.is_minor {
            it.minor.as_ref()
        } else {
            it.parts.get(part)
        }
        .or(it.minor.as_ref())
        .cloned()
        .unwrap_or_default(),
    };
    let texts = [shown(&finding.old), new.map_or_else(String::clone, shown)];
    let (variable, view) = match parts.get(part).filter(|_| !finding.is_minor) {
        Some((variable, view)) => (*variable, view.clone()),
        None => (None, candidate.views[1].clone().unwrap_or_default()),
    };
    let (mut code, mut statements) = (printed.statements.clone(), printed.statements);
    code.extend(variable.map(|_| format!("{};", printed.expression)));
    statements.push(format!(
        "let {} = {};",
        if variable.is_none() && finding.old.panic.is_none() {
            "result"
        } else {
            "_"
        },
        printed.expression
    ));
    if finding.old.panic.is_none() {
        let view = if view == "(&result)" { "result" } else { &view };
        statements.push(format!(
            "assert_eq!(format!(\"{{:?}}\", {view}), {:?});",
            texts[OLD]
        ));
    }
    let [old, new] = excerpts([&texts[OLD], &texts[NEW]]);
    let change = Change {
        package: package.to_owned(),
        item: finding.blame.item.clone(),
        also: finding.also.iter().cloned().collect(),
        calls: finding.blame.calls.iter().cloned().collect(),
        code,
        expression: variable.cloned().unwrap_or(printed.expression),
        old,
        new,
        minor: finding.is_minor,
        allowed: false,
        test: None,
        ran: Vec::new(),
    };
    let panic = finding
        .old
        .panic
        .clone()
        .map(|it| if finding.is_minor { it } else { String::new() });
    (
        change,
        Witness {
            helpers: helpers_of(&view, driver),
            statements,
            panic,
        },
    )
}

/// Those that a view calls, directly or not.
fn helpers_of(view: &str, driver: &Driver) -> Vec<String> {
    let (mut open, mut places) = (vec![view], BTreeSet::new());
    while let Some(code) = open.pop() {
        let named = code
            .split("show_")
            .skip(1)
            .filter_map(|it| it.split_once('(')?.0.parse::<usize>().ok());
        open.extend(
            named
                .filter(|&it| it < driver.helpers.len() && places.insert(it))
                .map(|it| &*driver.helpers[it]),
        );
    }
    let text = (view.contains("Text") || !places.is_empty()).then_some(views::TEXT);
    text.into_iter()
        .chain(places.iter().map(|&it| &*driver.helpers[it]))
        .map(String::from)
        .collect()
}

impl Witness {
    fn file(&self, change: &Change, sides: [&str; 2]) -> Test {
        let words = change
            .item
            .split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty());
        let name = format!("{:.60}", Vec::from_iter(words).join("_").to_lowercase());
        let attribute = match self.panic.as_deref() {
            None => String::new(),
            Some("") => "#[should_panic]\n".into(),
            Some(message) => format!("#[should_panic(expected = {message:?})]\n"),
        };
        let body = String::from_iter(self.statements.iter().map(|it| format!("    {it}\n")));
        let helpers = String::from_iter(self.helpers.iter().map(|it| format!("\n{it}\n")));
        let source = format!(
            "//! It passes on {:?}, and fails on {:?}.\n#![allow(warnings)]\n\n#[test]\n{attribute}fn same_{name}() {{\n{body}}}\n{helpers}",
            sides[OLD], sides[NEW]
        );
        Test {
            path: format!("tests/{name}_{:06x}.rs", text::hash(&body) >> 40),
            source,
        }
    }
}

/// Gives each change its test, if that does what it should.
pub fn add_tests(
    all: &mut [(Change, Witness)],
    both: &[Target; 2],
    is_sandboxed: bool,
) -> Result<(), String> {
    let shown = show_changes(
        &Vec::from_iter(all.iter().map(|it| &it.1)),
        both,
        is_sandboxed,
    )?;
    for ((change, witness), shows) in all.iter_mut().zip(shown) {
        change.test = (shows == Some(true))
            .then(|| witness.file(change, both.each_ref().map(|it| &*it.side.name)));
    }
    Ok(())
}

/// For each test that compiles against both, whether it passes on the old side and fails on the new. They run in the sandbox, as the calls did.
pub fn show_changes(
    all: &[&Witness],
    both: &[Target; 2],
    is_sandboxed: bool,
) -> Result<Vec<Option<bool>>, String> {
    let (scratch, mut shown) = (compiling::Scratch::new()?, vec![None; all.len()]);
    let plan = &scratch.plan();
    let mut left = Vec::from_iter(0..all.len());
    while !left.is_empty() {
        let module = |&it: &usize| {
            format!(
                "mod t{it} {{ {} pub fn test() {{ {} }} }}",
                all[it].helpers.join(" "),
                all[it].statements.join(" ")
            )
        };
        let arms = String::from_iter(left.iter().map(|it| format!("\"{it}\" => t{it}::test(), ")));
        let main = format!(
            "fn main() {{ bakeoff_calls::test({is_sandboxed}, |name| match name {{ {arms}_ => {{}} }}) }}"
        );
        let errors = compiling::compile(
            both,
            &Vec::from_iter(left.iter().map(module).chain([main])),
            Goal::Tests,
        )?;
        let (count, mut lines) = (left.len(), 0..);
        left.retain(|_| lines.next().is_some_and(|it| !errors.contains_key(&it)));
        if errors.is_empty() {
            break;
        } else if left.len() == count {
            return Err(format!(
                "the tests of the changes do not compile: {errors:?}"
            ));
        }
    }
    for place in left {
        let [old, new] = compiling::on_both(both, |it| {
            passes(it, plan, place, all[place])
                .map_err(|error| format!("a test cannot be run: {error}"))
        })?;
        shown[place] = Some(old && !new);
    }
    Ok(shown)
}

fn passes(target: &Target, plan: &Path, place: usize, witness: &Witness) -> std::io::Result<bool> {
    let (build, stderr) = (target.build(Goal::Tests, plan), tempfile::tempfile()?);
    let mut command = Command::new(&build.executable);
    build
        .surroundings
        .iter()
        .for_each(|it| it.give_to(&mut command));
    command.arg(place.to_string());
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let deadline = Instant::now() + TIME;
    while child.try_wait()?.is_none()
        && Instant::now() < deadline
        && sys::usage(child.id()).is_none_or(|it| it.1 < 1 << 30)
    {
        thread::sleep(Duration::from_millis(1));
    }
    let status = child.kill().and_then(|()| child.wait())?;
    std::io::Seek::rewind(&mut &stderr)?;
    let said = std::io::read_to_string(&stderr).unwrap_or_default();
    Ok(match &witness.panic {
        None => status.success(),
        Some(message) => status.code() == Some(101) && said.contains(message),
    })
}
