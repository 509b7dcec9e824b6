//! A problem whose input is a text, and whose output is one.

use std::path::Path;
use std::rc::Rc;

use bakeoff::Problem;
use worker::program::{self, Program, ProgramError};

use super::built_in;
use super::command::Command;
use super::failure::Texts;
use super::files::{self, CaseFiles};
use super::job::{Job, Source};
use super::judge::Judge;
use super::reading::read_text;
use super::run::Evidence;
use super::streams::{Input, Output};

pub fn problem(job: &Job) -> Result<Problem<Input, Output>, String> {
    let needs_answers = !job.judge.is_checker();
    let problem = match (&job.source, job.replayed()) {
        (Source::Problem { problem, is_wide }, _) => built_in::inputs(job, *problem, *is_wide)?,
        (Source::Generator(generator), None) => generated(generator, job.min_size)
            .sizes(job.sizes_from((1..10).map(|it| 10_usize.pow(it)))),
        (Source::Generator(_), Some(file)) => of_files(vec![files::alone(file)?]),
        (Source::Cases(folder), None) => {
            of_files(files::in_folder(Path::new(folder), needs_answers)?)
        }
        (Source::Cases(_), Some(file)) => of_files(files::of_input(file, needs_answers)?),
    };
    Ok(judged(job.with_programs(problem, call), job))
}

fn call(program: &Program, input: &Input) -> Result<Output, ProgramError> {
    Ok(Output {
        text: program.run(&input.text)?,
        input: Rc::clone(&input.text),
    })
}

fn generated(generator: &Command, min_size: usize) -> Problem<Input, Output> {
    let (program, name) = (generator.program(), generator.name.clone());
    let generate = move |seed: u64, size: usize| {
        // It fits whichever integer a generator reads it as.
        let arguments = [seed % i32::MAX as u64, size as u64].map(|it| it.to_string());
        let told = |what: &str| format!("ran `{name} {}`, which {what}", arguments.join(" "));
        let text = program.with_arguments(&arguments).run(b"");
        Input {
            text: text.unwrap_or_else(|error| error.told(told).raise()).into(),
            answer: None,
        }
    };
    program::with_generator(
        Problem::new("stress").min_size(min_size),
        generator.name.clone(),
        generate,
    )
}

fn of_files(cases: Vec<CaseFiles>) -> Problem<Input, Output> {
    let read = |path: &Path| {
        read_text(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
    };
    cases
        .into_iter()
        .fold(Problem::new("stress"), |problem, case| {
            program::with_file(problem, ["cases", &case.name], case.bytes, move || {
                let mut text = read(&case.input);
                // A judge's input ends its last line, and a program may count on that.
                text.extend(text.last().is_some_and(|&it| it != b'\n').then_some(b'\n'));
                Input {
                    text: text.into(),
                    answer: case.answer.as_deref().map(read),
                }
            })
        })
}

fn judged(mut problem: Problem<Input, Output>, job: &Job) -> Problem<Input, Output> {
    let objection = |judge: &Judge, texts: [&[u8]; 3]| {
        judge.objection(texts).unwrap_or_else(|error| error.raise())
    };
    let (judge, has_reference) = (job.judge.clone(), job.has_reference());
    if has_reference {
        let judge = judge.clone();
        problem = problem.compare(move |expected, got| {
            objection(&judge, [&got.input, &got.text, &expected.text]).is_none()
        });
    }
    // Beside a reference, a checker is asked whether each output is an answer at all: the reference's too.
    if !has_reference || judge.is_checker() {
        problem = problem.checker(move |input, output| {
            let answer = if has_reference {
                &output.text
            } else {
                input.answer.as_deref().unwrap_or_default()
            };
            let objection = match judge.objection([&input.text, &output.text, answer]) {
                // Testlib calls a bad answer a fault. The comparison will show whose it is.
                Err(ProgramError { code: Some(3), .. }) if has_reference => None,
                outcome => outcome.unwrap_or_else(|error| error.raise()),
            };
            objection.map_or(Ok(()), |why| Err(why.into()))
        });
    }
    problem
}

pub fn texts(job: &Job, evidence: &Evidence<Input, Output>) -> Texts {
    let input = &evidence.input.text;
    let expected = evidence
        .expected
        .map(|it| &it.text)
        .or(evidence.input.answer.as_ref());
    let wrong = evidence.got.and_then(|got| {
        let own = if job.has_reference() {
            &got.text[..]
        } else {
            &[]
        };
        let objection = job
            .judge
            .objection([input, &got.text, expected.map_or(own, |it| it)]);
        Some((got.text.clone(), objection.ok()??))
    });
    Texts {
        input: input.to_vec(),
        expected: expected.cloned(),
        wrong,
    }
}
