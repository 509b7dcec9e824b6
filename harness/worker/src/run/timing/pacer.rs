//! Timing one contender's calls, in blocks that memory can hold.
//!
//! A block is prepared before the clock starts. Each result is dropped on the clock, before the next
//! call, as in a caller's own loop.

use std::cell::RefCell;
use std::hint::black_box;
use std::time::{Duration, Instant};

use protocol::{Lap, Repeat, Stop};

use super::{Subject, allocator, clock};
use crate::problem::{Calls, Observer, Receiver, Stage};

// A block's inputs and prepared values all exist at once. These bounds keep them in the cache.
const MOST_CALLS: usize = 4_096;
const MOST_HELD_BYTES: usize = 512 << 10;

/// An input is met again for as long as it took to make, and no longer than this.
const LONGEST_REPEATS: Duration = Duration::from_millis(5);

/// Calls end when the process has kept this share of the memory limit, or at least so many bytes.
const MOST_KEPT: usize = 4;
const LEAST_KEPT_BYTES: usize = 32 << 20;

/// So much heap and stack has been used in any process that has run for a while.
const USED_BYTES: usize = 32 << 10;

/// What has been learnt of the memory that a contender's calls take.
#[derive(Default)]
pub(in crate::run) struct Pacer {
    /// The heap of an input, and of what is prepared for a call on it.
    input_bytes: usize,
    prepared_bytes: usize,
    /// The calls so far, and at how many the memory is next looked at.
    made: usize,
    next_look: usize,
    /// The memory in use once the first call had set up whatever lasts.
    resting_bytes: Option<usize>,
    pub has_kept_memory: bool,
}

impl Pacer {
    /// Spares a process's first call what any new process would pay for, whatever it called.
    pub fn warm_process() {
        sys::map_in_code();
        black_box((vec![1_u8; USED_BYTES], [1_u8; USED_BYTES / 4]));
        // The first question about the processor takes a virtual machine tens of microseconds.
        #[cfg(target_arch = "x86_64")]
        black_box(is_x86_feature_detected!("tbm"));
        clock::error(clock::steady(&mut || {}));
    }

    /// Takes the subject's first input, which holds `input_bytes`, as typical. It makes no call.
    pub fn weigh(&mut self, subject: Subject, input_bytes: usize) -> Result<(), Stop> {
        self.input_bytes = input_bytes;
        if subject.problem.contenders[subject.contender].has_setup {
            return Ok(());
        }
        let calls = Calls {
            only_prepared: 1,
            ..Calls::default()
        };
        let observer: Observer = &mut |_| self.prepared_bytes = allocator::held();
        allocator::weigh(|| subject.run(calls, observer, &mut |_| {})).0
    }

    /// How many new inputs the next block may have.
    pub fn most_inputs(&self) -> usize {
        self.most_calls(self.input_bytes + self.prepared_bytes)
    }

    /// A block is no longer than all before it, so a steady leak is seen before it has doubled twice.
    fn most_calls(&self, bytes: usize) -> usize {
        (MOST_HELD_BYTES / bytes.max(1)).clamp(1, MOST_CALLS.min(self.made + 1))
    }

    /// Sets up and meets each of the subject's inputs, whose making began at `start`. If it `repeats`,
    /// it then meets each again equally often.
    pub fn meet(&mut self, subject: Subject, start: Instant, repeats: bool) -> Result<Lap, Stop> {
        let (setup, count) = (subject.time_set_up()?, subject.pool.len());
        let (making, start) = (start.elapsed(), Instant::now());
        let first = self.block(subject, 0, count)?;
        let mut lap = first;
        if repeats {
            let sweeps = making
                .min(LONGEST_REPEATS)
                .div_duration_f64(start.elapsed()) as usize;
            let has_setup = subject.problem.contenders[subject.contender].has_setup;
            let block = if has_setup { MOST_CALLS } else { count };
            lap = self.again(subject, count * sweeps.max(1), block)?;
        }
        let share = count as f64 / lap.calls as f64;
        Ok(Lap {
            inputs: count as u64,
            ns: lap.ns * share,
            error_ns: lap.error_ns * share,
            first_ns: first.ns,
            setup_ns: setup.as_nanos() as f64,
            ..lap
        })
    }

    /// Makes so many calls round the subject's inputs, at most `block` at a time.
    pub fn again(&mut self, subject: Subject, calls: usize, block: usize) -> Result<Lap, Stop> {
        let (mut lap, mut done) = (Lap::default(), 0);
        while done < calls && !lap.has_kept_memory {
            let count = (self.most_calls(self.prepared_bytes).min(block)).min(calls - done);
            lap += self.block(subject, done % subject.pool.len(), count)?;
            done += count;
        }
        Ok(lap)
    }

    /// If the subject's outputs are judged, the times that this gives lack their drops.
    pub fn repeat(&mut self, subject: Subject, repeat: Repeat) -> Result<Lap, Stop> {
        subject.set_up()?;
        if self.made == 0 && repeat.calls > 1 {
            self.weigh(subject, 0)?;
        }
        let (start, mut lap, mut done, mut count) = (Instant::now(), Lap::default(), 0, 1);
        loop {
            let (first, before) = (done % subject.pool.len(), Instant::now());
            lap += match subject.outputs {
                Some(_) => self.judged(subject, first, count, repeat.only_prepared)?,
                None => self.block(subject, first, count)?,
            };
            done += count;
            if done >= repeat.calls || start.elapsed() >= repeat.time || lap.has_kept_memory {
                return Ok(lap);
            }
            let growth = 1 + usize::from(before.elapsed() < repeat.time / 8);
            let most = self.most_calls(self.prepared_bytes).min(repeat.block);
            count = (growth * count).min(most).min(repeat.calls - done);
        }
    }

    /// Has `observer` make so many calls round the subject's inputs, one at a time.
    #[cfg(feature = "criterion")]
    pub fn lend(&mut self, subject: Subject, count: usize, observer: Observer) -> Result<(), Stop> {
        let calls = Calls {
            observed: Stage::EachCall,
            ..Calls::new(self.made % subject.pool.len(), count, 0)
        };
        subject.run(calls, observer, &mut |_| {})?;
        self.lap(subject, count, Duration::ZERO);
        Ok(())
    }

    /// Times so many calls in a row, from the input at `first`.
    fn block(&mut self, subject: Subject, first: usize, count: usize) -> Result<Lap, Stop> {
        let is_program = subject.problem.contenders[subject.contender]
            .started
            .is_some();
        let mut is_by_wall = false;
        let mut read = |work: &mut dyn FnMut()| {
            let (wall, cpu) = clock::wall_and_cpu(work);
            // A program that answers at once may take our core, and that time is its own.
            let cpu = cpu.filter(|_| !is_program);
            is_by_wall |= cpu.is_none();
            cpu.unwrap_or(wall)
        };
        let mut time = |observed| {
            let (mut readings, mut taken) = ([Duration::ZERO; 2], 0);
            let observer: Observer = &mut |work| (readings[taken], taken) = (read(work), taken + 1);
            let calls = Calls {
                observed,
                ..Calls::new(first, count, 0)
            };
            subject.run(calls, observer, &mut |_| {}).map(|()| readings)
        };
        let [calls, mut drops] = time(Stage::CallsAndDrops)?;
        if calls.is_zero() {
            let name = &subject.problem.contenders[subject.contender].name;
            return Err(Stop::Unavailable(format!("there is no contender `{name}`")));
        } else if !drops.is_zero() {
            // The results may hold the prepared values, whose drop is no part of a call.
            drops = drops.saturating_sub(time(Stage::PreparedDrops)?[0]);
        }
        Ok(Lap {
            is_by_wall,
            ..self.lap(subject, count, calls + drops)
        })
    }

    /// The same, with the outputs kept and judged. A staged contender can finish only its last call.
    pub(super) fn judged(
        &mut self,
        subject: Subject,
        first: usize,
        count: usize,
        only_prepared: usize,
    ) -> Result<Lap, Stop> {
        let is_staged = subject.problem.contenders[subject.contender].is_staged;
        let calls = Calls {
            only_prepared,
            ..Calls::new(first, count, if is_staged { 1 } else { count })
        };
        let mut outputs = subject.outputs.map(RefCell::borrow_mut);
        let mut places = (first + count - calls.finished..).map(|it| it % subject.pool.len());
        let (mut outcome, mut time) = (Ok(()), Duration::ZERO);
        let judge: Receiver = &mut |slot| {
            if let (Some(outputs), Some(place), Ok(())) = (&mut outputs, places.next(), &outcome) {
                outcome = outputs.judge(subject.caller(), place, slot);
            }
        };
        subject.run(calls, &mut |work| time = clock::wall(work), judge)?;
        outcome.map(|()| self.lap(subject, count, time))
    }

    /// That of so many calls. It looks at the memory each time that all calls have doubled.
    fn lap(&mut self, subject: Subject, calls: usize, time: Duration) -> Lap {
        self.made += calls;
        if self.made >= self.next_look {
            // This has glibc merge the small blocks that the first calls freed. Otherwise we might be
            // given the topmost, keep the heap from shrinking, and so spare later calls their page faults.
            black_box(Vec::<u8>::with_capacity(USED_BYTES / 8));
            let now = sys::memory_in_use();
            let kept = now.saturating_sub(*self.resting_bytes.get_or_insert(now));
            let most = subject.problem.limits.memory_bytes / MOST_KEPT;
            self.has_kept_memory = kept > most.max(LEAST_KEPT_BYTES);
            self.next_look = 2 * self.made;
        }
        Lap {
            inputs: calls as u64,
            calls: calls as u64,
            ns: time.as_nanos() as f64,
            error_ns: clock::error(time).as_nanos() as f64,
            has_kept_memory: self.has_kept_memory,
            ..Lap::default()
        }
    }
}
