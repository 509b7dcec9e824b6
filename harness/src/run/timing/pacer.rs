//! Calling one contender over and over, in blocks of a fitting length.

use std::time::{Duration, Instant};

use super::{Subject, Turn, allocator, clock};
use crate::run::Stop;
use crate::sys;

// A block's prepared values and outputs all exist at once. These bounds keep them in the cache.
const MOST_CALLS: usize = 4_096;
const LONGEST_BLOCK: Duration = Duration::from_micros(100);
const MOST_HELD_BYTES: usize = 4 << 20;

/// What has been learnt of a contender's pace on a pool.
#[derive(Default)]
pub(in crate::run) struct Pacer {
    /// The input of the next call.
    next: usize,
    /// Calls in a block, or 0 before the first.
    pub(super) calls: usize,
    /// The most that memory allows, once more than one has been wanted.
    most_calls: Option<usize>,
    /// How long the last call was on the clock.
    call: Duration,
}

impl Pacer {
    /// The nanoseconds of a call, and the time of the whole turn.
    pub fn take_turn(&mut self, subject: Subject, turn: &Turn) -> Result<(f64, Duration), Stop> {
        self.start(subject)?;
        let start = Instant::now();
        let place = |offset: u64| (offset % subject.pool.len() as u64) as usize;
        if !turn.warm_up.is_zero() {
            self.next = place(turn.own_offset);
            self.warm(subject, turn.warm_up)?;
        }
        // So few calls pair well only on the same inputs, and are too long to be learnt.
        if self.has_long_calls() {
            self.next = place(turn.shared_offset);
        }
        Ok((self.sample(subject, turn.sample)?, start.elapsed()))
    }

    /// Makes the first call, which pays for whatever the contender sets up once.
    pub(super) fn start(&mut self, subject: Subject) -> Result<(), Stop> {
        if self.calls == 0 {
            self.calls = 1;
            self.block(subject, 1)?;
        }
        Ok(())
    }

    /// Whether each call is a block by itself.
    pub(super) fn has_long_calls(&self) -> bool {
        self.call >= LONGEST_BLOCK
    }

    /// Calls for `slice` off the record, to warm the caches and to fit the length of a block.
    pub(super) fn warm(&mut self, subject: Subject, slice: Duration) -> Result<(), Stop> {
        let before = sys::thread_usage();
        self.fit(subject, slice)?;
        // Whoever took the core has emptied the caches again.
        if clock::cpu_if_preempted(before).is_some() && self.calls > 1 {
            self.fit(subject, slice)?;
        }
        Ok(())
    }

    fn fit(&mut self, subject: Subject, slice: Duration) -> Result<(), Stop> {
        let start = Instant::now();
        loop {
            let block = Instant::now();
            self.block(subject, self.calls)?;
            match block.elapsed() {
                long if long > LONGEST_BLOCK => self.calls = self.calls.div_ceil(2),
                short if short < LONGEST_BLOCK / 2 => {
                    self.calls = (2 * self.calls).min(self.most_calls(subject)?);
                }
                _ => {}
            }
            if start.elapsed() >= slice {
                return Ok(());
            }
        }
    }

    /// Calls for `slice`, and at least once. Returns the nanoseconds of a call.
    fn sample(&mut self, subject: Subject, slice: Duration) -> Result<f64, Stop> {
        // A long call answers for its own preemptions, and a short one can do without the block.
        let before = sys::thread_usage().filter(|_| !self.has_long_calls());
        let start = Instant::now();
        let (mut time, mut last, mut blocks) = (Duration::ZERO, Duration::ZERO, 0);
        while blocks == 0 || start.elapsed() < slice {
            last = self.block(subject, self.calls)?;
            (time, blocks) = (time + last, blocks + 1);
        }
        // A preemption outlasts the slice, so it is the last block that suffered.
        if blocks > 1 && clock::cpu_if_preempted(before).is_some() {
            (time, blocks) = (time - last, blocks - 1);
        }
        Ok(time.as_nanos() as f64 / (blocks * self.calls) as f64)
    }

    /// The time on the clock of so many calls in a row.
    pub(super) fn block(&mut self, subject: Subject, calls: usize) -> Result<Duration, Stop> {
        let read = match self.has_long_calls() {
            true => clock::steady,
            false => clock::wall,
        };
        let mut time = Duration::ZERO;
        subject.run(self.next, calls, false, |work| time = read(work))?;
        self.next = (self.next + calls) % subject.pool.len();
        self.call = time / calls as u32;
        Ok(time)
    }

    fn most_calls(&mut self, subject: Subject) -> Result<usize, Stop> {
        if self.most_calls.is_none() {
            let mut held = 0;
            let observer = |work: &mut dyn FnMut()| {
                work();
                held = allocator::held();
            };
            allocator::weigh(|| subject.run(0, 1, false, observer)).0?;
            self.most_calls = Some((MOST_HELD_BYTES / held.max(1)).clamp(1, MOST_CALLS));
        }
        Ok(self.most_calls.unwrap_or(1))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::*;
    use crate::Problem;
    use crate::problem::Value;
    use crate::run::activity::Activity;

    #[test]
    fn blocks_make_the_calls_asked_for_and_go_round_the_pool() {
        let seen = Rc::new(RefCell::new(Vec::new()));
        let log = Rc::clone(&seen);
        let problem = Problem::new("log").reference("log", move |&n: &u8| log.borrow_mut().push(n));
        let (pool, activity) = ([0_u8, 1, 2].map(Value::new), Activity::private());
        let subject = Subject::new(&problem.erased, 0, &pool, &activity);
        let mut pacer = Pacer::default();
        for calls in [1, 4, 2] {
            pacer.block(subject, calls).unwrap();
        }
        assert_eq!(*seen.borrow(), [0, 1, 2, 0, 1, 2, 0]);
    }
}
