//! Showing a failure as the programs' own texts, and saving those.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use results::FailureReport;

use super::flags::Flags;
use super::job::Job;
use super::{build, shell};

/// Where failures are saved, unless there is a folder for the report.
const FOLDER: &str = "bakeoff-failures";

/// A text of more lines than the first is cut to the second. The files have all of it.
const MOST_LINES: usize = 30;
const SHOWN_LINES: usize = 8;
const SHOWN_CHARACTERS: usize = 200;

pub struct Texts {
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
    /// The output, and why it is wrong, if that is the failure.
    pub wrong: Option<(Vec<u8>, String)>,
}

/// Puts the texts into the report on the program at this `place`, with a command that replays it.
pub fn present(texts: &Texts, place: usize, job: &Job, flags: &Flags, report: &mut FailureReport) {
    report.case.input = shown(&texts.input);
    if let Some((got, why)) = &texts.wrong {
        (report.expected, report.got) = (texts.expected.as_deref().map(shown), shown(got));
        report
            .notes
            .retain(|note| !note.starts_with("The outputs "));
        report
            .notes
            .insert(0, format!("Wrong, because {}.", why.trim_end_matches('.')));
    } else if report.expected.is_none() {
        report.expected = texts.expected.as_deref().map(shown);
    }
    if report.got.contains("SIGSEGV") {
        report.notes.push(
            "If its recursion is deep, its stack may be full. `ulimit -s` raises that.".to_owned(),
        );
    }
    let saved = match &flags.replay {
        Some(file) => Ok(file.clone()),
        None => save(texts, &job.programs[place].name, flags),
    };
    match saved {
        Ok(file) => {
            // Where the reference has no answer, it was a rival's that showed the failure.
            let is_past_reference = job.has_reference() && place > 0 && texts.expected.is_none();
            report.case.replay = match is_past_reference {
                true => shell::own_command(),
                false => replay_command(&file, place, job, flags),
            };
            report.saved = flags.replay.is_none().then(|| file.display().to_string());
        }
        Err(error) => {
            report.case.replay = shell::own_command();
            report
                .notes
                .push(format!("It could not be saved: {error}."));
        }
    }
}

fn shown(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text.trim_ascii_end());
    let line = |line: &str| {
        let mut shown = String::new();
        for character in line.chars().take(SHOWN_CHARACTERS) {
            match character.is_control() && character != '\t' {
                true => shown.extend(character.escape_debug()),
                false => shown.push(character),
            }
        }
        shown
            + if line.chars().nth(SHOWN_CHARACTERS).is_some() {
                "…"
            } else {
                ""
            }
    };
    let mut lines = Vec::from_iter(text.lines().take(MOST_LINES).map(line));
    match text.lines().count() {
        0 => lines.push("(nothing)".to_owned()),
        count if count > MOST_LINES => {
            lines.truncate(SHOWN_LINES);
            lines.push(format!("… and {} more lines", count - SHOWN_LINES));
        }

        _ => {}
    }
    lines.join("\n")
}

/// Gives the input's file. The answer goes into `.out`, so that the folder serves for `--cases`.
fn save(texts: &Texts, program: &str, flags: &Flags) -> io::Result<PathBuf> {
    let folder = flags.out.as_deref().unwrap_or(Path::new(FOLDER));
    let stem = Path::new(program)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let stem = String::from_iter(
        stem.chars()
            .take(40)
            .map(|it| if it.is_alphanumeric() { it } else { '_' }),
    );
    let file = folder.join(format!("{stem}-{:.8}.in", build::hash(&texts.input)));
    let write = |extension, text: Option<&Vec<u8>>| {
        text.map_or(Ok(()), |it| fs::write(file.with_extension(extension), it))
    };
    let saved = fs::create_dir_all(folder)
        .and_then(|()| write("in", Some(&texts.input)))
        .and_then(|()| write("out", texts.expected.as_ref()))
        .and_then(|()| write("got", texts.wrong.as_ref().map(|it| &it.0)));
    saved.map_err(|error| io::Error::other(format!("{}: {error}", folder.display())))?;
    Ok(file)
}

/// The flags that bear on a verdict, and only the programs that it takes.
fn replay_command(file: &Path, place: usize, job: &Job, flags: &Flags) -> String {
    let mut words: Vec<OsString> = Vec::new();
    let mut add = |flag: &str, value: Option<&OsStr>| match value {
        Some(value) if value.as_encoded_bytes().starts_with(b"-") => {
            words.push([flag.as_ref(), value].join("=".as_ref()));
        }
        Some(value) => words.extend([flag.into(), value.to_owned()]),
        None => {}
    };
    add("--problem", flags.problem.as_ref().map(AsRef::as_ref));
    add("--generator", flags.generator.as_deref());
    add("--cases", flags.cases.as_ref().map(AsRef::as_ref));
    add("--replay", Some(file.as_ref()));
    add("--checker", flags.checker.as_deref());
    let numbers = [
        ("--tolerance", flags.tolerance),
        (
            "--time-limit",
            Some(flags.time_limit.as_secs_f64()).filter(|&it| it != 3.0),
        ),
        (
            "--memory-limit",
            Some(flags.memory_limit as f64 / 1_048_576.0).filter(|&it| it != 1_024.0),
        ),
    ];
    for (flag, number) in numbers {
        add(
            flag,
            number.map(|it| OsString::from(it.to_string())).as_deref(),
        );
    }
    for (flag, all) in [("--flags", &flags.flags), ("--compiler", &flags.compiler)] {
        for (language, words) in all {
            add(
                flag,
                Some(format!("{}={}", language.name(), shell::quoted(words)).as_ref()),
            );
        }
    }
    // A reference that has failed still needs a rival.
    let places = if job.has_reference() {
        vec![0, place.max(1)]
    } else {
        vec![place]
    };
    let programs = Vec::from_iter(places.into_iter().map(|it| flags.programs[it].clone()));
    words.extend(
        programs
            .iter()
            .any(|it| it.as_encoded_bytes().starts_with(b"-"))
            .then(|| "--".into()),
    );
    format!(
        "bakeoff stress {}",
        shell::quoted(&[words, programs].concat())
    )
}
