//! The worker's side of measuring.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::clock::Clock;
use super::inputs::{self, Inputs, Survey};
use super::pacer::{Pacer, Subject};
use super::rounds::{Lap, SLICE, Turn};
use super::stack::PaintedStack;
use super::{Blame, Profile, allocator, blamed, criterion};
use crate::problem::{AnyProblem, Block, Value};
use crate::worker::{Beacon, Party, Service};

/// Room for our own frames, so that a call that fits the worker's stack fits the painted one.
pub(super) const STACK_SLACK: usize = 256 << 10;

/// Each is answered with the type that its method of [`Measuring`] returns.
#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    IgnoresSize { shape: usize },
    Survey(Inputs, Vec<usize>),
    Call(Inputs, usize),
    Profile(Inputs, usize),
    Round(Inputs, Vec<Turn>),
    Criterion(Inputs, Vec<usize>, PathBuf),
    Picture(Inputs, usize, usize),
}

pub(crate) struct Measuring {
    problem: Rc<AnyProblem>,
    clock: Clock,
    /// The recipe of `pool`.
    loaded: Option<Inputs>,
    pool: Vec<Value>,
    pacers: HashMap<usize, Pacer>,
}

impl Service for Measuring {
    const NAME: &'static str = "measure";
    type Request = Request;
    type Reply = Result<Vec<u8>, Blame>;

    fn new(problem: Rc<AnyProblem>) -> Self {
        allocator::keep_freed_memory();
        Self {
            problem,
            clock: Clock::new(),
            loaded: None,
            pool: Vec::new(),
            pacers: HashMap::new(),
        }
    }

    fn handle(&mut self, request: Request, beacon: &Beacon) -> Self::Reply {
        match request {
            Request::IgnoresSize { shape } => encode(blamed(beacon, Party::Generator, || {
                inputs::ignores_size(&self.problem, shape)
            })),
            Request::Survey(inputs, contenders) => {
                encode(Survey::take(&self.problem, &inputs, &contenders, beacon))
            }
            Request::Call(inputs, contender) => {
                encode(self.load(inputs, beacon)?.call(contender, beacon))
            }
            Request::Profile(inputs, contender) => {
                encode(self.load(inputs, beacon)?.profile(contender, beacon))
            }
            Request::Round(inputs, turns) => {
                encode(self.load(inputs, beacon)?.round(&turns, beacon))
            }
            Request::Criterion(inputs, contenders, report) => {
                let group = criterion::group(&self.problem, &inputs);
                self.load(inputs, beacon)?;
                let subjects: Vec<_> = contenders
                    .iter()
                    .map(|&c| self.subject(c, beacon))
                    .collect();
                let stack_bytes = self.problem.limits.stack_bytes;
                encode(blamed(beacon, Party::Harness, || {
                    criterion::run(&report, &group, &subjects, self.clock, stack_bytes);
                }))
            }
            Request::Picture(inputs, contender, picture) => encode(
                self.load(inputs, beacon)?
                    .picture(contender, picture, beacon),
            ),
        }
    }
}

fn encode(answer: Result<impl Serialize, Blame>) -> Result<Vec<u8>, Blame> {
    Ok(postcard::to_stdvec(&answer?).expect("an answer is plain data"))
}

impl Measuring {
    fn load(&mut self, inputs: Inputs, beacon: &Beacon) -> Result<&mut Self, Blame> {
        if self.loaded.take().is_none_or(|loaded| loaded != inputs) {
            self.pacers.clear();
            self.pool = Vec::with_capacity(inputs.len());
            let mut generated = inputs.generate(&self.problem);
            while let Some(input) = blamed(beacon, Party::Generator, || generated.next())? {
                self.pool.push(input);
            }
        }
        self.loaded = Some(inputs);
        Ok(self)
    }

    fn subject<'a>(&'a self, contender: usize, beacon: &'a Beacon) -> Subject<'a> {
        Subject {
            contender: &self.problem.contenders[contender],
            pool: &self.pool,
            beacon,
        }
    }

    /// How long one call takes with its `prepare`.
    fn call(&self, contender: usize, beacon: &Beacon) -> Result<Duration, Blame> {
        let mut call = || self.subject(contender, beacon).run(0, 1, |work| work());
        blamed(beacon, Party::Contender(contender), || {
            self.clock.steady(&mut call)
        })
    }

    fn profile(&self, contender: usize, beacon: &Beacon) -> Result<Profile, Blame> {
        let stack_bytes = self.problem.limits.stack_bytes.saturating_add(STACK_SLACK);
        let mut stack = PaintedStack::new(stack_bytes).ok();
        let (mut heap, mut output) = (None, None);
        let mut observer = |work: &mut dyn FnMut()| {
            heap = allocator::count(|| match &mut stack {
                Some(stack) => stack.run(work),
                None => work(),
            });
        };
        let mut call = || {
            output = self.problem.contenders[contender].run(Block {
                inputs: &self.pool,
                first: 0,
                calls: 1,
                observer: &mut observer,
                keep_output: true,
            });
        };
        let time = blamed(beacon, Party::Contender(contender), || {
            self.clock.steady(&mut call)
        })?;
        let output = output.expect("a block of one call has an output");
        let costs = blamed(beacon, Party::Describer, || {
            (self.problem.costs.iter())
                .map(|cost| (cost.name.clone(), (cost.of)(&self.pool[0], &output)))
                .collect()
        })?;
        Ok(Profile {
            time,
            heap,
            stack_bytes: stack.map(|mut stack| stack.depth() as u64),
            costs,
        })
    }

    fn round(&mut self, turns: &[Turn], beacon: &Beacon) -> Result<Vec<Lap>, Blame> {
        let take = |turn: &Turn| {
            let party = Party::Contender(turn.contender);
            let subject = Subject {
                contender: &self.problem.contenders[turn.contender],
                pool: &self.pool,
                beacon,
            };
            let pacer = match self.pacers.entry(turn.contender) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(blamed(beacon, party, || Pacer::new(self.clock, subject))?)
                }
            };
            let start = Instant::now();
            if turn.warms {
                pacer.seek(subject, turn.own_offset);
                blamed(beacon, party, || pacer.warm(subject, SLICE))?;
            }
            // So few calls pair well only on the same inputs, and are too long to be learnt.
            if pacer.has_long_calls() {
                pacer.seek(subject, turn.shared_offset);
            }
            let ns = blamed(beacon, party, || pacer.sample(subject, SLICE))?;
            let spent = start.elapsed();
            Ok(Lap { ns, spent })
        };
        turns.iter().map(take).collect()
    }

    /// An SVG document, if the contender accepts the input.
    fn picture(
        &self,
        index: usize,
        picture: usize,
        beacon: &Beacon,
    ) -> Result<Option<String>, Blame> {
        let (contender, input) = (&self.problem.contenders[index], &self.pool[0]);
        if !blamed(beacon, Party::Condition(index), || contender.accepts(input))? {
            return Ok(None);
        }
        let output = blamed(beacon, Party::Contender(index), || contender.call(input))?;
        let svg = &self.problem.pictures[picture].svg;
        blamed(beacon, Party::Describer, || Some(svg(input, &output)))
    }
}
