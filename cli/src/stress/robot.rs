//! The robot as a dialogue: a program writes commands, and reads whether each move succeeded.

use std::collections::VecDeque;
use std::fmt::{self, Debug};

use bakeoff::{Draw, Problem};
use bakeoff_impls::robot::{self, Cell, Cleaning, Robot, Room, Simulator, shapes, text};
use worker::program::{Program, ProgramError, Running};

use super::failure::Texts;
use super::job::Job;
use super::run::Evidence;
use crate::solve;

/// The rows that the judge allows. It allows twice as many columns.
const JUDGED_HEIGHT: usize = 100;

/// So many of the last commands are shown, and so many characters of an unknown one.
const TRANSCRIPT: usize = 12;
const LONGEST_COMMAND: usize = 40;

/// A room that prints in the judge's format.
#[derive(Clone)]
pub struct Input(Room);

#[derive(PartialEq)]
pub struct Output {
    cleaning: Cleaning,
    /// How it broke the rules, if it did.
    breach: Option<String>,
    transcript: String,
}

impl Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (room, start) = (&self.0, self.0.start());
        let row = |row| {
            let cell = |col| {
                if room.is_open(Cell::new(row, col)) {
                    "1"
                } else {
                    "0"
                }
            };
            Vec::from_iter((0..room.width()).map(cell)).join(",")
        };
        let rows = Vec::from_iter((0..room.height()).map(row)).join("],\n        [");
        write!(
            f,
            "room = [[{rows}]], row = {}, col = {}",
            start.row(),
            start.col()
        )
    }
}

impl Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} cleaned. {}",
            self.cleaning.cleaned(),
            self.transcript
        )
    }
}

pub fn problem(job: &Job, is_wide: bool) -> Result<Problem<Input, Output>, String> {
    let problem = Problem::new("robot").min_size(1).size_unit("cells");
    let problem = match job.replayed() {
        Some(file) => {
            let room = Input(solve::Input::new(Some(file)).parse(text::parse)?);
            problem.input("replayed", room.0.size(), move || room.clone())
        }
        None if is_wide => with_rooms::<{ Room::MAX_SIDE }>(problem),
        None => with_rooms::<JUDGED_HEIGHT>(problem),
    };
    let problem = (problem.sizes(job.sizes_from([100, 2_000])))
        .checker(|room, output| objection(room, output).map_or(Ok(()), |why| Err(why.into())))
        .cost("commands", |_, output| output.cleaning.commands() as f64);
    Ok(job.with_programs(problem, drive))
}

fn with_rooms<const HEIGHT: usize>(problem: Problem<Input, Output>) -> Problem<Input, Output> {
    let of = |shape: fn(&mut Draw, usize) -> Room| move |d: &mut Draw, size| Input(shape(d, size));
    problem
        .check_shape("empty", of(shapes::empty::<HEIGHT>))
        .shape("obstacles", of(shapes::obstacles::<HEIGHT>))
        .check_shape("maze", of(shapes::maze::<HEIGHT>))
        .check_shape("serpentine", of(shapes::serpentine::<HEIGHT>))
        .check_shape("any", of(shapes::any::<HEIGHT>))
}

fn objection(Input(room): &Input, output: &Output) -> Option<String> {
    let missed = || {
        let cell = output.cleaning.first_missed(room)?;
        Some(format!(
            "the cell at {cell} can be reached, and was not cleaned"
        ))
    };
    output.breach.clone().or_else(missed)
}

fn drive(program: &Program, Input(room): &Input) -> Result<Output, ProgramError> {
    let (mut running, mut simulator, mut last) =
        (program.start()?, Simulator::new(room), VecDeque::new());
    let mut outcome = Ok(Some(
        "it was still going when its budget of commands ran out".to_owned(),
    ));
    simulator.run(|robot| outcome = obey(&mut running, robot, &mut last));
    let transcript = match Vec::from(last).join(", ") {
        commands if commands.is_empty() => "No command was read.".to_owned(),
        commands => format!("The transcript ends: {commands}"),
    };
    Ok(Output {
        breach: outcome.map_err(|error| error.told(|what| format!("{what}. {transcript}")))?,
        cleaning: simulator.finish(),
        transcript,
    })
}

/// Carries out commands until `done`, and gives any breach of the rules.
fn obey(
    running: &mut Running,
    robot: &mut Simulator,
    last: &mut VecDeque<&str>,
) -> Result<Option<String>, ProgramError> {
    loop {
        let Some(line) = running.read_line()? else {
            return Ok(Some("it ended without `done`".to_owned()));
        };
        let (shown, answer) = match line.trim_ascii() {
            b"" => continue,
            b"move" if robot.step() => ("move → 1", "1\n"),
            b"move" => ("move → 0", "0\n"),
            b"left" => ("left", ""),
            b"right" => ("right", ""),
            b"clean" => ("clean", ""),
            b"done" => ("done", ""),
            unknown => {
                let start = String::from_iter(
                    String::from_utf8_lossy(unknown)
                        .chars()
                        .take(LONGEST_COMMAND),
                );
                return Ok(Some(format!(
                    "{start:?} is an unknown command: there are move, left, right, clean and done"
                )));
            }
        };
        last.drain(..last.len().saturating_sub(TRANSCRIPT - 1));
        last.push_back(shown);
        match shown {
            "left" => robot.turn_left(),
            "right" => robot.turn_right(),
            "clean" => robot.clean(),
            "done" => return running.finish().map(|_| None),
            _ => running.write(answer.as_bytes()),
        }
    }
}

pub fn texts(evidence: &Evidence<Input, Output>) -> Texts {
    let (input, room) = (evidence.input, &evidence.input.0);
    let mut simulator = Simulator::new(room);
    simulator.run(robot::clean_room);
    let wrong = evidence.got.and_then(|got| {
        let text = format!("{}\n{}", text::answer(room, &got.cleaning), got.transcript);
        Some((text.into(), objection(input, got)?))
    });
    Texts {
        input: format!("{input:?}\n").into(),
        expected: Some((text::answer(room, &simulator.finish()) + "\n").into()),
        wrong,
    }
}
