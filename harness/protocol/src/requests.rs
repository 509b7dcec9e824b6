//! Everything that a runner can be asked, in one list.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::search::{Explored, Round, Trace};
use crate::{
    Answerer, Answers, Batch, Call, Carried, Case, CriterionJob, Digest, Excerpt, Judging, Lap,
    Output, Participant, Preview, Printing, Profile, Question, Relation, Repeat, Ruling, Runner,
    Shown, StepTimes, Stop, Tape, Turn, Universal,
};

/// Gives `$then` each request: what it borrows, what it takes, and its answer.
#[macro_export]
macro_rules! with_requests {
    ($then:ident) => {
        $then! {
            /// The choices that a case makes.
            tape(case: Case;) -> Option<Tape>,
            /// Makes the input of a case, and says how many choices that took. There is none past the end
            /// of a library's shrinking. A failure on this input gives back `position`.
            load(case: Case; position: usize) -> Option<usize>,
            /// Makes the input of a case anew, in place of the one that is loaded, and keeps the outputs.
            reload(case: Case;) -> (),
            /// The input that is loaded, as text.
            input_text(;) -> Excerpt,
            /// A hash of the start of the input that is loaded, to tell whether it changes.
            input_hash(;) -> u64,
            /// Until the next load, that hash covers all that can be seen of the input, which is `case`'s.
            watch_whole_input(case: Case;) -> (),
            /// A hash of a case's input that is the same in every process, unless it is too long to print.
            fingerprint(case: Case;) -> Option<u64>,
            /// A hash of a case's choices, of its input's text and of the heap that the input holds.
            digest(case: Case;) -> u64,
            /// Calls a contender on the input that is loaded, and shows its output to the checker.
            call(; contender: usize) -> Call,
            /// What the problem's comparison says of two outputs. Its known differences are between two
            /// contenders, on the input that is loaded.
            relate(; expected: Output, other: Output) -> Relation,
            /// The start of an output's text, of at most so many bytes.
            output_text(; output: Output, bytes: usize) -> String,
            /// The SVG document that one of the problem's pictures makes of an output.
            picture(; output: Output, picture: usize) -> String,
            /// Drops the outputs from this index on. A corrupt one may crash only now, which is its maker's failure.
            drop_outputs(; from: usize) -> (),
            /// Runs cases up to the first whose calls do not plainly agree, and leaves that one loaded.
            /// If it `watches`, it looks for changed inputs on a few of them, and for variety in the outputs.
            batch(cases: [Case], participants: [Participant]; watches: bool) -> Batch,
            /// Runs the cases with these indices, of a listed shape, in a quicker way than a batch does, if
            /// it has one. The first that does not pass is a failure, whose party may be the innocent one.
            sweep(participants: [Participant]; shape: usize, indices: Range<u64>) -> Option<Batch>,
            /// Every case of a shape at a size, unless there are more than `most`.
            enumerate(; shape: usize, size: usize, most: usize) -> Vec<Case>,
            /// For each of `cases`, whether it has an input.
            have_inputs(cases: [Case];) -> Vec<bool>,
            /// What each call's output prints, if that can be compared. It stops once they have taken `time`.
            answers_to(questions: [Question]; time: Duration) -> Vec<Vec<Option<Digest>>>,
            /// The same in a new process. Without processes there are no answers.
            answers_afresh(questions: [Question]; time: Duration) -> Vec<Vec<Option<Digest>>>,
            /// One of the outputs of `candidates` that the comparison takes to agree with every one of the
            /// `expected`, though those print differently.
            universal_output(candidates: [Answerer], expected: [Answerer];) -> Option<Universal>,
            /// Calls a contender on a case, with nothing else going on. If it `traces`, a panic has a backtrace.
            show(case: Case; contender: usize, traces: bool) -> Shown,
            /// That call in the process that is asked, after it has printed `mark`.
            marked_call(case: Case, mark: str; contender: usize, traces: bool) -> Option<String>,

            /// The answers to the first of `cases`, and to as many more as one reply should hold, for another build's to be held against.
            answers(cases: [Case], participants: [Participant]; printing: Printing) -> Vec<Answers>,
            /// The start of the text by which a contender's output for a case is compared, or what it did instead.
            printed(case: Case; contender: usize) -> String,
            /// That output, for another build to read.
            carried(case: Case; contender: usize) -> Option<Carried>,
            /// Whether a contender's answer to a case may differ from the one `before`.
            ruling(case: Case; contender: usize, before: Option<Carried>) -> Ruling,

            /// Does the jobs of a round of the search by coverage.
            explore(round: Round;) -> Vec<Explored>,
            /// What the participants run on these cases, where their answers are compared.
            trace(cases: [Case], participants: [Participant];) -> Trace,
            /// The marks of the first contender's output for each case.
            marks(cases: [Case];) -> Vec<Vec<u64>>,

            /// For as many of `cases` as a pool can afford, those of `contenders` that decline it.
            survey(cases: [Case], contenders: [usize];) -> Vec<Vec<usize>>,
            /// Those of `cases` whose inputs' texts differ.
            distinct(cases: [Case];) -> Vec<Case>,
            /// Makes the inputs that the requests below use. With `judging`, a wrong output of a `repeat` is a failure.
            load_pool(cases: [Case]; judging: Option<Judging>) -> (),
            /// Until the next pool, a contender with a set-up takes only so many of the first inputs.
            limit_states(; most: usize) -> (),
            /// How long one call on the first input takes, with its untimed stages.
            time_call(; contender: usize) -> Duration,
            /// What one call on the first input uses.
            profile(; contender: usize) -> Profile,
            /// For a contender with `steps`, what each kind of them takes on the first few inputs.
            step_times(; contender: usize) -> Vec<StepTimes>,
            /// The work in the inputs, and the first few of them with a contender's outputs.
            preview(; contender: usize) -> Preview,
            /// Calls a contender round and round the pool.
            repeat(; repeat: Repeat) -> Lap,
            /// Times a contender between two of its rivals' turns.
            turn(turn: Turn;) -> Lap,
            /// Has criterion time contenders, and write its files into `report`. One that leaks too much for
            /// that fails with the verdict `Skipped`.
            criterion(jobs: [CriterionJob], report: Path, group: str;) -> (),
            /// Makes the calls that callgrind counts, and says whether the contender takes all of `cases`.
            /// Without any, they are the last ones again. If they are `large`, callgrind looks away until then.
            counted_calls(cases: [Case]; contender: usize, large: bool) -> bool,
        }
    };
}

macro_rules! define {
    ($($(#[$doc:meta])* $name:ident($($lent:ident: $Lent:ty),*; $($own:ident: $Own:ty),*) -> $Answer:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        #[expect(non_camel_case_types, reason = "each is named after its method")]
        pub enum Request<'a> {
            $($name($(Cow<'a, $Lent>,)* $($Own),*),)*
        }

        /// Only the answer itself is sent, since the other side knows what it has asked.
        #[derive(Serialize)]
        #[serde(untagged)]
        #[expect(non_camel_case_types, reason = "each is named after its method")]
        pub enum Reply {
            $($name($Answer),)*
        }

        impl dyn Runner + '_ {$(
            $(#[$doc])*
            pub fn $name(&mut self, $($lent: &$Lent,)* $($own: $Own),*) -> Result<$Answer, Stop> {
                match self.ask(Request::$name($(Cow::Borrowed($lent),)* $($own),*))? {
                    Reply::$name(answer) => Ok(answer),
                    _ => unreachable!("a runner answers what it is asked"),
                }
            }
        )*}
    };
}

with_requests!(define);

impl dyn Runner + '_ {
    pub fn agree(&mut self, expected: Output, other: Output) -> Result<bool, Stop> {
        Ok(self.relate(expected, other)? != Relation::Different)
    }
}
