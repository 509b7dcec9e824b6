//! Calling closures in this process. It survives only panics, and holds only programs to a limit.

mod answering;
mod history;
mod survey;
mod turns;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use protocol::activity::Activity;
use protocol::{
    Call, Case, Excerpt, Folder, Judging, Lap, Output, Party, Profile, Relation, Repeat, Shown,
    Stop, Tape, Verdict, catch, go_on, text,
};

use super::known::Known;
use super::program::{Context, Purpose};
use super::strict;
use super::timing::{self, Outputs, Pacer, Subject};
use crate::problem::{AnyProblem, States, Value};

/// The usual look for a change in an input stops after this much of its text, so that it is cheap.
const WATCHED_BYTES: usize = 4 << 10;
const FINGERPRINTED_BYTES: usize = 1 << 20;

pub struct InProcess {
    pub(super) problem: Rc<AnyProblem>,
    pub(super) activity: Activity,
    pub(super) inputs: Vec<Value>,
    /// The cases that a contender meets before the input that is loaded.
    earlier: Vec<Case>,
    /// How much of the first input's text its hash covers. A second input is a copy to compare with.
    watched_bytes: usize,
    /// Each with the contender that made it.
    pub(super) outputs: Vec<(usize, Value)>,
    /// By contender, for the pool in `inputs`.
    pacers: HashMap<usize, Pacer>,
    /// Likewise, those of the contenders that have a set-up.
    states: RefCell<HashMap<usize, States>>,
    most_states: usize,
    /// The shape and size of the inputs that turns have made.
    weighed: Option<(usize, usize)>,
    /// Whether the input that is loaded is from a file, and so may be of any length.
    is_file: bool,
    /// Those of the calls that are timed on that pool.
    timed_outputs: Option<RefCell<Outputs>>,
    /// The memory that this process had before its first case.
    resting_bytes: usize,
    /// It times the calls of the check.
    pub(super) clock: fn() -> Duration,
    #[allow(dead_code, reason = "most builds search nothing")]
    pub(super) known: Known,
    /// In a test, it says how long each call took, or how that ended its process.
    pub(super) script: Option<Box<dyn Fn() -> Result<Duration, Verdict>>>,
    /// If the problem has any.
    programs: Option<Rc<Context>>,
    /// Where they remember answers, if this process owns that.
    _folder: Option<Arc<Folder>>,
}

impl InProcess {
    pub fn new(problem: Rc<AnyProblem>) -> Self {
        Self::showing(problem, Activity::private(), None)
    }

    /// One that shares the answers that programs have given with this process's other runners.
    pub fn remembering(problem: Rc<AnyProblem>) -> Self {
        let folder = Folder::shared_for(&problem);
        let path = folder.as_ref().map(|it| it.path().to_owned());
        Self {
            _folder: folder,
            ..Self::showing(problem, Activity::private(), path)
        }
    }

    /// One that shows in `activity` what it is doing, and remembers programs' answers in `folder`.
    pub(super) fn showing(
        problem: Rc<AnyProblem>,
        activity: Activity,
        folder: Option<PathBuf>,
    ) -> Self {
        let context = || Rc::new(Context::new(&problem, activity.clone(), folder));
        let programs = problem.has_programs().then(context);
        programs
            .iter()
            .for_each(|it| it.enter(&problem.links, Purpose::Checking));
        Self {
            programs,
            _folder: None,
            problem,
            activity,
            inputs: Vec::new(),
            earlier: Vec::new(),
            watched_bytes: WATCHED_BYTES,
            outputs: Vec::new(),
            pacers: HashMap::new(),
            states: RefCell::default(),
            most_states: usize::MAX,
            weighed: None,
            is_file: false,
            timed_outputs: None,
            resting_bytes: sys::memory_in_use(),
            clock: sys::now,
            known: Known::default(),
            script: None,
        }
    }

    fn subject(&self, contender: usize) -> Subject<'_> {
        let has_setup = self.problem.contenders[contender].has_setup;
        let count = if has_setup {
            self.most_states
        } else {
            usize::MAX
        };
        Subject {
            problem: &self.problem,
            contender,
            pool: &self.inputs[..count.min(self.inputs.len())],
            states: &self.states,
            activity: &self.activity,
            outputs: self.timed_outputs.as_ref(),
        }
    }

    pub(super) fn counted_calls(
        &mut self,
        cases: &[Case],
        index: usize,
        large: bool,
    ) -> Result<bool, Stop> {
        if large {
            sys::set_instrumented(false);
        }
        // Making an input under valgrind may take longer than all the calls.
        if !cases.is_empty() {
            self.load_pool(cases, None)?;
        }
        for input in &self.inputs {
            if !self.accepts(index, input)? {
                return Ok(false);
            }
        }
        timing::counted_calls(self.subject(index)).map(|()| true)
    }

    /// A case's input, and how many choices it took.
    fn generate(&self, case: &Case) -> Result<Option<(Value, usize)>, Stop> {
        let shape = &self.problem.generators[case.shape];
        strict::place(case.placement);
        (self.activity).guard(Party::Generator, || shape.input(case.size, &case.recipe))
    }

    pub(super) fn accepts(&self, contender: usize, input: &Value) -> Result<bool, Stop> {
        let own = &self.problem.functions[contender];
        match self.problem.contenders[contender].has_conditions {
            true => (self.activity).guard(Party::Condition(contender), || own.accepts(input)),
            false => Ok(true),
        }
    }

    /// The input of a case, and for each of `contenders` that is wanted and has one, its output.
    pub fn values<I: 'static, O: 'static>(
        &mut self,
        case: &Case,
        contenders: [Option<usize>; 2],
    ) -> Option<(&I, [Option<&O>; 2])> {
        self.load(case, 0).ok()??;
        let outputs = contenders.map(|it| self.call(it?).ok()?.output);
        Some((
            self.inputs[0].get(),
            outputs.map(|it| Some(self.output(it?).get())),
        ))
    }

    pub(super) fn call_programs_for(&self, purpose: Purpose) {
        self.programs
            .iter()
            .for_each(|it| it.enter(&self.problem.links, purpose));
    }

    pub(crate) fn output(&self, output: Output) -> &Value {
        &self.outputs[output.index].1
    }

    fn extent(&self, bytes: usize) -> text::Extent {
        text::Extent::new(bytes, self.problem.limits)
    }

    fn drop_states(&mut self) -> Result<(), Stop> {
        for (owner, states) in self.states.take() {
            (self.activity).guard(Party::Contender(owner), || drop(states))?;
        }
        Ok(())
    }

    /// Drops all that it holds, so that an input never has to fit beside the one before.
    fn unload(&mut self) -> Result<(), Stop> {
        self.call_programs_for(Purpose::Checking);
        self.drop_outputs(0)?;
        if let Some(outputs) = self.timed_outputs.take() {
            outputs.into_inner().clear(&self.activity)?;
        }
        self.drop_states()?;
        self.inputs.clear();
        self.earlier.clear();
        self.weighed = None;
        self.watched_bytes = WATCHED_BYTES;
        self.pacers.clear();
        self.most_states = usize::MAX;
        go_on()
    }
}

impl InProcess {
    pub(crate) fn forget(&mut self) {
        // A panic here comes from a failure that has been dealt with.
        let _ = self.unload();
        let _ = self.forget_scratch();
        self.resting_bytes = sys::memory_in_use();
    }

    pub(crate) fn kept_bytes(&self) -> usize {
        // Tests share their process.
        let kept = || sys::memory_in_use().saturating_sub(self.resting_bytes);
        self.script.as_ref().map_or_else(kept, |_| 0)
    }

    pub(crate) fn tape(&mut self, case: &Case) -> Result<Option<Tape>, Stop> {
        self.unload()?;
        let shape = &self.problem.generators[case.shape];
        let tape = || Some(shape.generate(case.size, &case.recipe)?.1);
        self.activity.guard(Party::Generator, tape)
    }

    pub(crate) fn load(&mut self, case: &Case, position: usize) -> Result<Option<usize>, Stop> {
        self.unload()?;
        self.activity.set_inputs(position..position + 1);
        self.keep_earlier_of(case);
        self.is_file = self.problem.shapes[case.shape].file().is_some();
        Ok(self.generate(case)?.map(|(input, draws)| {
            self.inputs.push(input);
            draws
        }))
    }

    pub(crate) fn reload(&mut self, case: &Case) -> Result<(), Stop> {
        self.inputs.clear();
        self.keep_earlier_of(case);
        self.call_programs_for(Purpose::Checking);
        let made = self.generate(case)?;
        self.inputs.extend(made.map(|(input, _)| input));
        go_on()
    }

    pub(crate) fn input_text(&mut self) -> Result<Excerpt, Stop> {
        let excerpt = || match self.is_file {
            true => Excerpt::new(&text::start(&self.inputs[0], self.extent(FINGERPRINTED_BYTES)).0),
            false => Excerpt::new(&format!("{:?}", self.inputs[0])),
        };
        self.activity.guard(Party::Describer, excerpt)
    }

    pub(crate) fn input_hash(&mut self) -> Result<u64, Stop> {
        let (input, copy) = (&self.inputs[0], self.inputs.get(1));
        let hash = || text::hash_of_start(input, self.extent(self.watched_bytes));
        let is_as_made = || copy.is_some_and(|copy| self.problem.agree(copy, input));
        // A panic in either is a fault only where the input has to be shown, or outputs compared.
        let hash = self.activity.guard(Party::Describer, hash).unwrap_or(0);
        let is_as_made = self.activity.guard(Party::Comparison, is_as_made);
        Ok(hash ^ u64::from(is_as_made.unwrap_or(false)))
    }

    pub(crate) fn watch_whole_input(&mut self, case: &Case) -> Result<(), Stop> {
        self.watched_bytes = text::LONGEST;
        // A copy of a large input would take the room that the outputs need.
        let has_room = || self.kept_bytes() < self.problem.limits.memory_bytes / 16;
        if self.problem.compares_inputs && has_room() {
            let copy = self.generate(case)?;
            self.inputs.extend(copy.map(|(input, _)| input));
        }
        Ok(())
    }

    pub(crate) fn fingerprint(&mut self, case: &Case) -> Result<Option<u64>, Stop> {
        self.load(case, 0)?;
        let fingerprint = || {
            let (text, is_whole) =
                text::start(self.inputs.first()?, self.extent(FINGERPRINTED_BYTES));
            is_whole.then(|| text::fingerprint(&text))
        };
        self.activity.guard(Party::Describer, fingerprint)
    }

    pub(crate) fn call(&mut self, contender: usize) -> Result<Call, Stop> {
        let (problem, input) = (&self.problem, &self.inputs[0]);
        let mut call = Call {
            contender,
            ..Call::default()
        };
        if !self.accepts(contender, input)? {
            return Ok(call);
        }
        let remembered_time = || {
            (self.programs.iter())
                .map(|it| it.remembered_time.take())
                .sum::<Duration>()
        };
        remembered_time();
        let start = (self.clock)();
        self.meet_earlier(contender)?;
        strict::begin_call();
        let result = self.output_of(contender);
        call.took = (self.clock)() - start + remembered_time();
        if let Some(script) = &self.script {
            let party = Party::Contender(contender);
            call.took =
                script().map_err(|verdict| self.activity.failure(party, verdict, "was ended"))?;
        }
        match catch(result)? {
            Err(it) if (it.party, it.verdict) == (Party::Contender(contender), Verdict::Panic) => {
                call.panic = Some(it.detail);
            }
            Err(failure) => return Err(failure.into()),
            Ok(output) => {
                if let Some(checker) = &problem.checker {
                    let objection = || {
                        checker(input.into(), (&output).into())
                            .err()
                            .map(|why| why.to_string())
                    };
                    call.objection = self.activity.guard(Party::Checker(contender), objection)?;
                }
                let index = self.outputs.len();
                call.output = Some(Output { contender, index });
                self.outputs.push((contender, output));
            }
        }
        Ok(call)
    }

    pub(crate) fn relate(&mut self, expected: Output, other: Output) -> Result<Relation, Stop> {
        let sides = [expected, other].map(|it| (it.contender, self.output(it).into()));
        let relate = || {
            self.problem
                .relation(self.inputs.first().map(Into::into), sides)
        };
        self.activity.guard(Party::Comparison, relate)
    }

    pub(crate) fn output_text(&mut self, output: Output, bytes: usize) -> Result<String, Stop> {
        (self.activity).guard(Party::Describer, || {
            text::start(self.output(output), self.extent(bytes)).0
        })
    }

    pub(crate) fn picture(&mut self, output: Output, picture: usize) -> Result<String, Stop> {
        let svg = || self.problem.svgs[picture](&self.inputs[0], self.output(output));
        self.activity.guard(Party::Describer, svg)
    }

    pub(crate) fn drop_outputs(&mut self, from: usize) -> Result<(), Stop> {
        while self.outputs.len() > from
            && let Some((maker, output)) = self.outputs.pop()
        {
            (self.activity).guard(Party::Contender(maker), || drop(output))?;
        }
        Ok(())
    }

    /// What it prints goes wherever this process's output does.
    pub(crate) fn show(
        &mut self,
        case: &Case,
        contender: usize,
        traces: bool,
    ) -> Result<Shown, Stop> {
        let traced = traces.then(|| catch(self.marked_call(case, "", contender, true)));
        Ok(Shown {
            backtrace: traced.transpose()?.and_then(Result::ok).flatten(),
            ..Shown::default()
        })
    }

    pub(crate) fn load_pool(
        &mut self,
        cases: &[Case],
        judging: Option<Judging>,
    ) -> Result<(), Stop> {
        self.unload()?;
        self.call_programs_for(Purpose::Timing);
        self.inputs.reserve(cases.len());
        for case in cases {
            let made = self.generate(case)?;
            self.inputs.extend(made.map(|(input, _)| input));
        }
        self.timed_outputs = judging.map(|it| Outputs::new(it, self.inputs.len()).into());
        Ok(())
    }

    pub(crate) fn limit_states(&mut self, most: usize) -> Result<(), Stop> {
        self.most_states = most;
        Ok(())
    }

    pub(crate) fn time_call(&mut self, contender: usize) -> Result<Duration, Stop> {
        timing::time_call(self.subject(contender))
    }

    pub(crate) fn step_times(
        &mut self,
        contender: usize,
    ) -> Result<Vec<protocol::StepTimes>, Stop> {
        timing::steps::time(self.subject(contender))
    }

    pub(crate) fn profile(&mut self, contender: usize) -> Result<Profile, Stop> {
        match (&self.programs, self.problem.contenders[contender].started) {
            (Some(context), Some(_)) => timing::profile_program(self.subject(contender), context),
            _ => timing::profile(self.subject(contender)),
        }
    }

    pub(crate) fn repeat(&mut self, repeat: Repeat) -> Result<Lap, Stop> {
        go_on()?;
        self.paced(repeat.contender, |pacer, it| pacer.repeat(it, repeat))
    }
}
