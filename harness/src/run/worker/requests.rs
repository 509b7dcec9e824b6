//! What a parent asks of its worker: the methods of [`Runner`] that run the problem's code.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::wire::send;
use crate::problem::Case;
use crate::run::answers::Printing;
use crate::run::meant::Carried;
use crate::run::printed::CALL_BEGINS;
use crate::run::{
    Answerer, CriterionJob, InProcess, Judging, Output, Participant, Question, Repeat, Runner,
    Timer, Turn,
};
use crate::sys::Channel;

/// Gives `$then` each such method: what it borrows, what it takes, and its answer.
macro_rules! with_requests {
    ($then:ident) => {
        $then! {
            tape(case: Case;) -> Option<Tape>,
            load(case: Case; position: usize) -> Option<usize>,
            reload(case: Case;) -> (),
            input_text(;) -> Excerpt,
            input_hash(;) -> u64,
            watch_whole_input(case: Case;) -> (),
            fingerprint(case: Case;) -> Option<u64>,
            call(; contender: usize) -> Call,
            relate(; expected: Output, other: Output) -> Relation,
            output_text(; output: Output, bytes: usize) -> String,
            picture(; output: Output, picture: usize) -> String,
            drop_outputs(; from: usize) -> (),
            enumerate(; shape: usize, size: usize, most: usize) -> Vec<Case>,
            have_inputs(cases: [Case];) -> Vec<bool>,
            universal_output(candidates: [Answerer], expected: [Answerer];) -> Option<Universal>,
            digest(case: Case;) -> u64,
            survey(cases: [Case], contenders: [usize];) -> Vec<Vec<usize>>,
            distinct(cases: [Case];) -> Vec<Case>,
            load_pool(cases: [Case]; judging: Option<Judging>) -> (),
            limit_states(; most: usize) -> (),
            time_call(; contender: usize) -> Duration,
            profile(; contender: usize) -> Profile,
            preview(; contender: usize) -> Preview,
            repeat(; repeat: Repeat) -> Lap,
        }
    };
}

/// The parent's methods, each of which sends its request.
macro_rules! ask {
    ($($method:ident($($lent:ident: $Lent:ty),*; $($own:ident: $Own:ty),*) -> $Answer:ty,)*) => {$(
        fn $method(&mut self, $($lent: &$Lent,)* $($own: $Own),*) -> Result<$Answer, Stop> {
            self.ask(Request::$method($(std::borrow::Cow::Borrowed($lent),)* $($own),*))
        }
    )*};
}

macro_rules! define {
    ($($method:ident($($lent:ident: $Lent:ty),*; $($own:ident: $Own:ty),*) -> $Answer:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        #[expect(non_camel_case_types, reason = "each is named after its method")]
        pub(super) enum Request<'a> {
            $($method($(Cow<'a, $Lent>,)* $($Own),*),)*
            batch(Cow<'a, [Case]>, Cow<'a, [Participant]>, bool),
            turn(Cow<'a, Turn>),
            criterion(Vec<CriterionJob>, PathBuf, String),
            counted_calls(Vec<Case>, usize, bool),
            answers(Vec<Case>, Vec<Participant>, Printing),
            printed(Case, usize),
            carried(Case, usize),
            ruling(Case, usize, Option<Carried>),
            answers_to(Cow<'a, [Question]>, Duration),
            sweep(Vec<Participant>, usize, Range<u64>),
            marked_call(Case, usize, bool),
        }

        /// The worker's side: calls the method, and sends back what it returns.
        pub(super) fn answer(it: &mut InProcess, request: Request, to: &Channel) -> io::Result<()> {
            match request {
                $(Request::$method($($lent,)* $($own),*) => {
                    send(to, &it.$method($(&$lent,)* $($own),*))
                })*
                Request::batch(cases, who, watches) => send(to, &it.batch(&cases, &who, watches)),
                Request::turn(turn) => send(to, &it.take(&turn)),
                Request::criterion(jobs, report, group) => {
                    send(to, &it.criterion(&jobs, &report, &group))
                }
                Request::counted_calls(cases, who, large) => {
                    send(to, &it.counted_calls(&cases, who, large))
                }
                Request::answers(cases, who, how) => send(to, &it.answers(&cases, &who, how)),
                Request::answers_to(questions, time) => send(to, &it.answers_to(&questions, time)),
                Request::printed(case, who) => send(to, &it.printed(&case, who)),
                Request::carried(case, who) => send(to, &it.carried(&case, who)),
                Request::ruling(case, who, before) => send(to, &it.ruling(&case, who, before)),
                Request::sweep(who, shape, indices) => send(to, &it.sweep(shape, indices, &who)),
                Request::marked_call(case, who, traces) => {
                    send(to, &it.marked_call(&case, who, CALL_BEGINS, traces))
                }
            }
        }
    };
}

with_requests!(define);
pub(super) use {ask, with_requests};
