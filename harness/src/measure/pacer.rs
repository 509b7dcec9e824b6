//! Calling one contender over and over, in blocks of a fitting length.

use std::time::{Duration, Instant};

use super::allocator;
use super::clock::{Clock, Watch};
use crate::problem::{AnyContender, Block, Value};
use crate::worker::{Beacon, Death};

// A block's prepared values and outputs all exist at once. These bounds keep them in the cache.
const MOST_CALLS: usize = 4_096;
const LONGEST_BLOCK: Duration = Duration::from_micros(100);
const MOST_HELD_BYTES: usize = 4 << 20;

/// A contender, and the inputs that it takes in turn.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub contender: &'a AnyContender,
    pub pool: &'a [Value],
    pub beacon: &'a Beacon,
}

impl Subject<'_> {
    /// Runs a block whose outputs are dropped.
    pub fn run(self, first: usize, calls: usize, mut observer: impl FnMut(&mut dyn FnMut())) {
        self.beacon.set_case((first as u64) << 32 | calls as u64);
        self.contender.run(Block {
            inputs: self.pool,
            first,
            calls,
            observer: &mut observer,
            keep_output: false,
        });
    }
}

/// The first input and the calls of the block that a worker died in.
pub(super) fn fatal_block(death: &Death) -> (usize, usize) {
    ((death.case >> 32) as usize, death.case as u32 as usize)
}

/// What has been learnt of a contender's pace on a pool.
pub(super) struct Pacer {
    clock: Clock,
    /// The input of the next call.
    next: usize,
    /// Calls in a block.
    calls: usize,
    /// The most that memory allows, once more than one has been wanted.
    most_calls: Option<usize>,
    /// How long the last call was on the clock.
    call: Duration,
}

impl Pacer {
    /// Makes the first call, which pays for whatever the contender sets up once.
    pub fn new(clock: Clock, subject: Subject) -> Self {
        let mut pacer = Self {
            clock,
            next: 0,
            calls: 1,
            most_calls: None,
            call: Duration::ZERO,
        };
        pacer.block(subject, 1);
        pacer
    }

    /// Whether each call is a block by itself.
    pub fn has_long_calls(&self) -> bool {
        self.call >= LONGEST_BLOCK
    }

    /// Carries on from the input that `offset` falls on.
    pub fn seek(&mut self, subject: Subject, offset: u64) {
        self.next = (offset % subject.pool.len() as u64) as usize;
    }

    /// Calls for `slice` off the record, to warm the caches and to fit the length of a block.
    pub fn warm(&mut self, subject: Subject, slice: Duration) {
        let watch = Watch::start();
        self.fit(subject, slice);
        // Whoever took the core has emptied the caches again.
        if watch.cpu_if_preempted().is_some() && self.calls > 1 {
            self.fit(subject, slice);
        }
    }

    fn fit(&mut self, subject: Subject, slice: Duration) {
        let start = Instant::now();
        loop {
            let block = Instant::now();
            self.block(subject, self.calls);
            match block.elapsed() {
                long if long > LONGEST_BLOCK => self.calls = self.calls.div_ceil(2),
                short if short < LONGEST_BLOCK / 2 => {
                    self.calls = (2 * self.calls).min(self.most_calls(subject));
                }
                _ => {}
            }
            if start.elapsed() >= slice {
                return;
            }
        }
    }

    /// Calls for `slice`, and at least once. Returns the nanoseconds of a call.
    pub fn sample(&mut self, subject: Subject, slice: Duration) -> f64 {
        // A long call answers for its own preemptions, and a short one can do without the block.
        let watch = (!self.has_long_calls()).then(Watch::start);
        let start = Instant::now();
        let (mut time, mut last, mut blocks) = (Duration::ZERO, Duration::ZERO, 0);
        while blocks == 0 || start.elapsed() < slice {
            last = self.block(subject, self.calls);
            (time, blocks) = (time + last, blocks + 1);
        }
        // A preemption outlasts the slice, so it is the last block that suffered.
        if blocks > 1 && watch.is_some_and(|watch| watch.cpu_if_preempted().is_some()) {
            (time, blocks) = (time - last, blocks - 1);
        }
        time.as_nanos() as f64 / (blocks * self.calls) as f64
    }

    /// The time on the clock of exactly this many calls.
    pub fn time(&mut self, subject: Subject, mut calls: u64) -> Duration {
        let mut time = Duration::ZERO;
        while calls > 0 {
            let block = calls.min(self.calls as u64);
            time += self.block(subject, block as usize);
            calls -= block;
        }
        time
    }

    fn block(&mut self, subject: Subject, calls: usize) -> Duration {
        let read = match self.has_long_calls() {
            true => Clock::steady,
            false => Clock::wall,
        };
        let mut time = Duration::ZERO;
        subject.run(self.next, calls, |work| time = read(self.clock, work));
        self.next = (self.next + calls) % subject.pool.len();
        self.call = time / calls as u32;
        time
    }

    fn most_calls(&mut self, subject: Subject) -> usize {
        *self.most_calls.get_or_insert_with(|| {
            let mut held = 0;
            allocator::count(|| {
                subject.run(0, 1, |work| {
                    work();
                    held = allocator::held();
                });
            });
            (MOST_HELD_BYTES / held.max(1)).clamp(1, MOST_CALLS)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::*;
    use crate::Problem;

    #[test]
    fn blocks_make_the_calls_asked_for_and_go_round_the_pool() {
        let seen = Rc::new(RefCell::new(Vec::new()));
        let log = Rc::clone(&seen);
        let problem = Problem::new("log").reference("log", move |&n: &u8| log.borrow_mut().push(n));
        let subject = Subject {
            contender: &problem.erased.contenders[0],
            pool: &[0_u8, 1, 2].map(Value::new),
            beacon: &Beacon::private(),
        };
        let mut pacer = Pacer::new(Clock::new(), subject);
        pacer.calls = 4;
        pacer.seek(subject, 5);
        pacer.time(subject, 9);
        assert_eq!(*seen.borrow(), [0, 2, 0, 1, 2, 0, 1, 2, 0, 1]);
    }
}
