//! Timing the last steps of some scripts, in a driver that is neither instrumented nor shows its results.

use std::io::{BufRead, BufReader, Write};
use std::time::Duration;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::{Form, Function, PLAN_VARIABLE, Pass, Plan, Script, Step, Token, running, sandbox};

/// A large text or list has so many elements. A large number is this one, and a step is repeated so often.
const LARGE: usize = 8_192;
const REPEATS: usize = 2_000;

const MOST_MEMORY: usize = 1 << 30;

#[derive(Clone, Serialize, Deserialize)]
pub struct Subject {
    pub script: Script,
    /// How many of its last steps are timed. If they are several, each is the one before with its numbers one greater.
    pub timed: usize,
}

/// A way to make an input large.
#[derive(Clone, Copy, PartialEq)]
enum Growth {
    /// Each text and each list is repeated.
    Repeat,
    /// The middle of each text is.
    Stretch,
    /// Each small `usize` becomes a large one.
    Count,
}

impl Subject {
    /// The same calls with large inputs, in each way in which they can have those.
    pub fn enlarged(&self, plan: &Plan) -> Vec<Self> {
        let grown = |growth| {
            let step = |it: &Step| {
                let (mut tokens, mut old) = (Vec::new(), it.tokens.iter());
                (plan.calls[it.call].arguments.iter())
                    .for_each(|form| grow(form, &mut old, Some(growth), 0, &mut tokens));
                Step {
                    tokens,
                    ..it.clone()
                }
            };
            Some(Vec::from_iter(self.script.steps.iter().map(step)))
                .filter(|it| *it != self.script.steps)
                .map(|it| (it, 1))
        };
        let repeated = self
            .script
            .steps
            .split_last()
            .filter(|it| it.0.values().any(|it| it.1 == Pass::Exclusive))
            .map(|(last, before)| {
                let step = |turn| {
                    let (mut tokens, mut old) = (Vec::new(), last.tokens.iter());
                    (plan.calls[last.call].arguments.iter())
                        .for_each(|form| grow(form, &mut old, None, turn, &mut tokens));
                    Step {
                        tokens,
                        ..last.clone()
                    }
                };
                (
                    before
                        .iter()
                        .cloned()
                        .chain((0..REPEATS as i128).map(step))
                        .collect(),
                    REPEATS,
                )
            });
        let all = [Growth::Repeat, Growth::Stretch, Growth::Count]
            .into_iter()
            .filter_map(grown)
            .chain(repeated);
        all.filter_map(|(steps, timed)| {
            Some(Self {
                script: Script::of(plan, steps)?,
                timed,
            })
        })
        .collect()
    }

    /// There is none if it panics, or ends early.
    fn time(&self, plan: &Plan, functions: &[Function]) -> Option<Duration> {
        let answers = running::run(&self.script, plan, functions).0;
        let is_whole =
            answers.len() == self.script.steps.len() && answers.iter().all(|it| it.panic.is_none());
        is_whole.then(|| {
            answers
                .iter()
                .rev()
                .take(self.timed)
                .map(|it| it.took)
                .sum()
        })
    }
}

/// Moves the tokens of one form from `old` to `new`, with a `growth`, and with `more` added to each integer.
fn grow<'a>(
    form: &Form,
    old: &mut std::slice::Iter<'a, Token>,
    growth: Option<Growth>,
    more: i128,
    new: &mut Vec<Token>,
) {
    fn long<T: Clone>(all: &[T], growth: Option<Growth>) -> Vec<T> {
        let (start, end) = all.split_at(all.len() / 2);
        match growth {
            Some(Growth::Repeat) => all
                .iter()
                .cycle()
                .take(LARGE.max(all.len()))
                .cloned()
                .collect(),
            Some(Growth::Stretch) if all.len() > 1 => {
                [start, &vec![end[0].clone(); LARGE], end].concat()
            }
            _ => all.to_vec(),
        }
    }
    let token = match form {
        Form::Code(_, parts) => {
            return parts.iter().for_each(|it| grow(it, old, growth, more, new));
        }
        Form::Variable { of, .. } => return grow(of, old, growth, more, new),
        _ => old.next().expect("a step has a token for each form"),
    };
    match (form, token) {
        (Form::Int { ty, hi, .. }, Token::Int(1..))
            if growth == Some(Growth::Count) && ty == "usize" =>
        {
            new.push(Token::Int((REPEATS as i128).min(*hi)))
        }
        (&Form::Int { lo, hi, .. }, &Token::Int(value)) => {
            let span = hi.abs_diff(lo).saturating_add(1);
            new.push(Token::Int(if more == 0 {
                value
            } else {
                lo.wrapping_add_unsigned(value.abs_diff(lo).wrapping_add(more as u128) % span)
            }));
        }
        (Form::Text, Token::Text(text)) => new.push(Token::Text(
            long(&Vec::from_iter(text.chars()), growth)
                .into_iter()
                .collect(),
        )),
        (_, Token::Bytes(bytes)) => new.push(Token::Bytes(long(bytes, growth))),
        (Form::OneOf { options, .. }, &Token::Index(place)) => {
            new.push(token.clone());
            grow(&options[place], old, growth, more, new);
        }
        (Form::List { of, len, .. }, &Token::Index(count)) => {
            let times = if growth == Some(Growth::Repeat) && len.is_none() {
                LARGE.div_ceil(count.max(1))
            } else {
                1
            };
            new.push(Token::Index(count * times));
            let start = old.clone();
            for turn in 0..times as i128 {
                *old = start.clone();
                // Scattered numbers, as a set or a sort would meet.
                (0..count).for_each(|_| grow(of, old, None, more + turn * 7_919 % 10_007, new));
            }
        }
        _ => new.push(token.clone()),
    }
}

/// The whole of the `main` of a driver for timing.
///
/// It speaks in lines. It says the number of a subject, and is then told a number of iterations, and perhaps
/// a core. It answers with their nanoseconds. After 0 it goes on to the next subject.
pub fn time(functions: &'static [Function]) {
    let bytes = env::var_os(PLAN_VARIABLE).and_then(|it| fs::read(it).ok());
    let (plan, subjects): (Plan, Vec<Subject>) =
        postcard::from_bytes(&bytes.expect("the plan can be read")).expect("the plan is ours");
    let channel = sys::take_channel().expect("stdin is a socket");
    let mut channel = BufReader::new(&channel);
    sys::limit_own_data(MOST_MEMORY);
    sandbox::enter_if(plan.is_sandboxed);
    for (number, subject) in subjects.iter().enumerate() {
        let mut said = number.to_string();
        loop {
            let mut asked = String::new();
            let _ = channel
                .get_mut()
                .write_all((said + "\n").as_bytes())
                .and_then(|()| channel.read_line(&mut asked));
            let mut numbers = asked.split_whitespace().flat_map(str::parse::<u64>);
            let Some(count @ 1..) = numbers.next() else {
                break;
            };
            numbers.for_each(|it| sys::move_to_core(it as usize));
            let total =
                bakeoff_counted_calls(&|| (0..count).map(|_| subject.time(&plan, functions)).sum());
            said = total.map_or("it panics".into(), |it| it.as_nanos().to_string());
        }
    }
}

/// Callgrind counts only within it.
#[unsafe(no_mangle)]
#[inline(never)]
fn bakeoff_counted_calls(code: &dyn Fn() -> Option<Duration>) -> Option<Duration> {
    std::hint::black_box(code())
}
