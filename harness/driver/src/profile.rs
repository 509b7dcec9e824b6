//! `--profile`: one contender in a loop, in this process, for a profiler to watch.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::rc::Rc;
use std::time::Duration;
use std::{env, fs};

use check::{Check, Settings};
use measure::Measurements;
use protocol::{Description, Stop, text};
use remote::symbols::{is_a_loop_of_std, readable};
use sys::files;
use wording::figure;

use super::flags::Flags;
use super::selection::path;
use super::{Host, print, say};

/// It is set in the copy of the executable that has the contender's symbol.
const IS_RENAMED: &str = "BAKEOFF_PROFILED";

/// So many of a filter's matches are named, if it has too many.
const MOST_NAMED: usize = 12;

/// `problems` are those that the filter matches anything of.
pub(super) fn run(
    host: &Host,
    problems: Vec<(usize, Rc<Description>)>,
    flags: &Flags,
    time: Duration,
    settings: Settings,
    folder: &Path,
) -> Result<ExitCode, String> {
    let mut matches = Vec::new();
    for (index, problem) in problems {
        problem.require_runnable()?;
        for shape in (0..problem.shapes.len()).filter(|&it| problem.measures(&problem.shapes[it])) {
            let is_picked = |&it: &usize| {
                problem.is_real(it)
                    && flags
                        .libtest
                        .selects(&flags.filters, &path(&problem, shape, it))
            };
            matches.extend(
                (0..problem.contenders.len())
                    .filter(is_picked)
                    .map(|it| (Rc::clone(&problem), shape, it, index)),
            );
        }
    }
    let is_one = |(problem, _, contender, _): &(Rc<_>, _, _, _)| {
        Rc::ptr_eq(problem, &matches[0].0) && *contender == matches[0].2
    };
    let Some((problem, shape, contender, index)) = matches
        .first()
        .filter(|_| matches.iter().all(is_one))
        .cloned()
    else {
        let named = matches
            .iter()
            .take(MOST_NAMED)
            .map(|(problem, shape, it, _)| format!("\n  {}", path(problem, *shape, *it)));
        return Err(format!(
            "--profile needs a filter that picks one contender, and this picks {} measured paths. Give one in full, with --exact if it is part of another:{}",
            matches.len(),
            String::from_iter(named)
        ));
    };
    let name = &problem.contenders[contender].name;
    let mut runner = host.runner(Rc::clone(&problem), index, true);
    if sys::LINKS_ELF && env::var_os(IS_RENAMED).is_none() {
        let copy = renamed_copy(host, name, &folder.join("profile"))?;
        if host.build.is_none() {
            let mut command = Command::new(&copy);
            command.args(env::args_os().skip(1)).env(IS_RENAMED, "1");
            return Err(format!(
                "cannot run {}: {}",
                copy.display(),
                sys::become_program(command)
            ));
        }
        let mut worker = host.worker(Rc::clone(&problem), index);
        worker.restart_from(&copy, 0);
        runner = Box::new(worker);
    }

    let mut sizes = problem.shapes[shape]
        .fixed_size()
        .map_or_else(|| problem.sizes(), |size| vec![size]);
    sizes.truncate(if flags.quick { 2 } else { usize::MAX });
    let takes = |&size: &usize| {
        size <= problem.contenders[contender]
            .max_size
            .min(problem.contenders[contender].may_run_out_above)
    };
    let size = sizes
        .into_iter()
        .rfind(takes)
        .ok_or_else(|| format!("`{name}` takes none of the measured sizes"))?;
    let seed = settings.seed;
    let (mut check, mut measured) = (Check::new(runner, settings), Measurements::new(seed));
    let mut meter = measured.meter(&mut check);
    let place = meter.label(shape, size);
    say(&format!(
        "Running `{name}` on {place} for {time:?}, as {}process {}",
        if host.build.is_some() {
            "a child of "
        } else {
            ""
        },
        std::process::id()
    ));
    match meter.call_for(time, (shape, size), contender) {
        Ok(Some(ns)) => print(&format!("{name} on {place}: {} a call\n", figure::time(ns)))
            .map(|()| ExitCode::SUCCESS),
        Ok(None) => Err(format!(
            "{place} has no input that `{name}` and any parser take"
        )),
        Err(Stop::Failed(failure)) => {
            say(&format!(
                "error: on {place}, the problem's code {}. Run without --profile to find out more.",
                failure.detail
            ));
            Ok(ExitCode::FAILURE)
        }
        Err(stop) => Err(format!("{stop:?}")),
    }
}

/// Makes a copy of the executable in which the contender has a symbol of its own.
fn renamed_copy(host: &Host, contender: &str, folder: &Path) -> Result<PathBuf, String> {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    // A symbol's name cannot start with a digit.
    let start = contender
        .starts_with(|c: char| c.is_ascii_digit())
        .then_some('_');
    let name = String::from_iter(
        start
            .into_iter()
            .chain(contender.chars().map(safe))
            .take(24),
    );
    let copy = folder.join(&name);
    let written = host.executable().and_then(|own| {
        let mut bytes = fs::read(&own)?;
        rename_symbols(&mut bytes, &name);
        files::replace(&copy, bytes)?;
        fs::set_permissions(&copy, fs::metadata(own)?.permissions())
    });
    written.map_err(|error| format!("cannot write {}: {error}", copy.display()))?;
    Ok(copy)
}

/// A contender is inlined into a loop of ours or of the standard library's, and Rust gives all of its
/// copies one name. Only one contender will run, so all become `contender::NAME`. No code moves.
fn rename_symbols(executable: &mut [u8], name: &str) {
    // A profiler caches symbols by the GNU build id, which follows this header near the start.
    let id = executable
        .windows(8)
        .take(4_096)
        .position(|it| it == b"\x03\0\0\0GNU\0");
    let id = id.map(|it| &mut executable[it + 8..]).into_iter().flatten();
    id.zip(text::hash(name).to_le_bytes())
        .for_each(|(byte, salt)| *byte ^= salt);

    let new = format!("_ZN9contender{}{name}E\0", name.len());
    let is_of_rust = |it: &[u8]| it.starts_with(b"_ZN") || it.starts_with(b"_R");
    let symbols = executable.split_mut(|&byte| byte == 0);
    for symbol in symbols.filter(|it| it.len() >= new.len() && is_of_rust(it)) {
        let path = format!(
            "{:#}",
            rustc_demangle::demangle(&String::from_utf8_lossy(symbol))
        );
        if readable(&path, "").starts_with("bakeoff_worker::problem::staged")
            || is_a_loop_of_std(&path)
        {
            symbol[..new.len()].copy_from_slice(new.as_bytes());
        }
    }
}
