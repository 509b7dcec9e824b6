//! Calling one contender over and over, in blocks of a fitting length.
//!
//! A block is prepared before the clock starts and dropped after it stops, and the clock's own time
//! is subtracted. Long calls start at the same input within a round.

use std::cell::{Cell, RefCell};
use std::hint::black_box;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::{Mode, Sample, Subject, Turn, allocator, clock};
use crate::problem::{Calls, Observer, Receiver, Stage, Started};
use crate::run::Stop;
use crate::sys;

// A block's prepared values and outputs all exist at once. These bounds keep them in the cache.
const MOST_CALLS: usize = 4_096;
const LONGEST_BLOCK: Duration = Duration::from_micros(100);
const MOST_HELD_BYTES: usize = 4 << 20;

/// A pass has blocks so short that its first costs no more memory than its last.
const CALLS_IN_A_PASS: usize = 64;

/// So much is written before a pass. Then the processor's own caches hold the inputs of none, and
/// the heap has pages to spare for the first.
const EVICTING_BYTES: usize = 4 << 20;

// Judging may take so many times a block's own time, and so much more a call. A `finish` or a
// checker that takes longer gets some of the outputs, and leaves the rounds time for timing.
const JUDGING_SHARE: u32 = 4;
const JUDGING_A_CALL: Duration = Duration::from_nanos(250);
const JUDGING_AHEAD: Duration = Duration::from_millis(5);

/// A turn ends when the process has kept this share of the memory limit, or at least so many bytes.
const MOST_KEPT: usize = 4;
const LEAST_KEPT_BYTES: usize = 32 << 20;

/// A program that stays alive is first called for so long, since it may compile itself as it runs.
const COMPILING: Duration = Duration::from_millis(100);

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
    /// How long the last block took to prepare and to call.
    span: Duration,
    /// The time that judging has taken beyond its share.
    pub(super) judging_excess: Duration,
    /// The calls since the first, and at how many the memory is next looked at.
    made: usize,
    next_look: usize,
    /// The memory in use once the first calls had set up whatever lasts.
    resting_bytes: Option<usize>,
    pub(super) has_kept_memory: bool,
    /// Those on the clock, while a pass counts them.
    page_faults: Option<u64>,
}

impl Pacer {
    pub fn take_turn(&mut self, subject: Subject, turn: &Turn) -> Result<Sample, Stop> {
        if let Mode::Pass {
            start,
            end,
            is_singly,
        } = turn.mode
        {
            return self.pass(subject, start..end, is_singly);
        }
        let start = Instant::now();
        let place = |offset: u64| (offset % subject.pool.len() as u64) as usize;
        if !turn.warm_up.is_zero() {
            self.next = place(turn.own_offset);
            self.warm(subject, turn.mode, turn.warm_up)?;
        }
        // So few calls pair well only on the same inputs, and are too long to be learnt.
        if self.has_long_calls() {
            self.next = place(turn.shared_offset);
        }
        let sample = self.sample(subject, turn.mode, turn.sample)?;
        let took = start.elapsed();
        Ok(Sample { took, ..sample })
    }

    /// Makes the first call, which pays for whatever the contender sets up once.
    pub fn start(&mut self, subject: Subject) -> Result<(), Stop> {
        if self.calls == 0 {
            self.block(subject, Mode::Singly, 1)?;
            self.calls = 1;
            if subject.problem.contenders[subject.contender].started() == Some(Started::Once) {
                self.fit(subject, Mode::Singly, COMPILING)?;
            }
        }
        Ok(())
    }

    /// Whether each call is a block by itself.
    pub(super) fn has_long_calls(&self) -> bool {
        self.call >= LONGEST_BLOCK
    }

    /// Calls for `slice` off the record, to warm the caches and to fit the length of a block.
    pub(super) fn warm(
        &mut self,
        subject: Subject,
        mode: Mode,
        slice: Duration,
    ) -> Result<(), Stop> {
        let before = sys::thread_usage();
        self.fit(subject, mode, slice)?;
        // Whoever took the core has emptied the caches again.
        if clock::cpu_if_preempted(before).is_some() && self.span < 2 * LONGEST_BLOCK {
            self.fit(subject, mode, slice)?;
        }
        Ok(())
    }

    fn fit(&mut self, subject: Subject, mode: Mode, slice: Duration) -> Result<(), Stop> {
        let start = Instant::now();
        loop {
            self.block(subject, mode, self.calls_in(mode))?;
            if mode == Mode::Blocks && self.span > LONGEST_BLOCK {
                self.calls = self.calls.div_ceil(2);
            } else if mode == Mode::Blocks && self.span < LONGEST_BLOCK / 2 {
                self.calls = (2 * self.calls).min(self.most_calls(subject)?);
            }
            if start.elapsed() >= slice || self.has_kept_memory {
                return Ok(());
            }
        }
    }

    pub(super) fn calls_in(&self, mode: Mode) -> usize {
        match mode {
            Mode::Singly | Mode::FirstOfBlock => 1,
            _ => self.calls,
        }
    }

    /// Calls for `slice`, and at least once.
    fn sample(&mut self, subject: Subject, mode: Mode, slice: Duration) -> Result<Sample, Stop> {
        // A long call answers for its own preemptions, and a short one can do without the block.
        let before = sys::thread_usage().filter(|_| !self.has_long_calls());
        let (start, calls) = (Instant::now(), self.calls_in(mode));
        let (mut time, mut last, mut blocks) = (Duration::ZERO, Duration::ZERO, 0);
        while blocks == 0 || (start.elapsed() < slice && !self.has_kept_memory) {
            if mode == Mode::FirstOfBlock {
                // So that there is an output to compare with.
                let place = self.next;
                self.block(subject, Mode::Singly, 1)?;
                self.next = place;
            }
            last = self.block(subject, mode, calls)?;
            (time, blocks) = (time + last, blocks + 1);
        }
        // A preemption outlasts the slice, so it is the last block that suffered.
        if blocks > 1 && clock::cpu_if_preempted(before).is_some() {
            (time, blocks) = (time - last, blocks - 1);
        }
        Ok(self.mean(time, blocks, blocks * calls))
    }

    /// Makes one call on each of `inputs`, and none on any other but the pool's first.
    fn pass(
        &mut self,
        subject: Subject,
        inputs: Range<usize>,
        is_singly: bool,
    ) -> Result<Sample, Stop> {
        subject.set_up()?;
        let most = match is_singly || inputs.len() == 1 {
            true => 1,
            false => self.most_calls(subject)?.min(CALLS_IN_A_PASS),
        };
        let mode = if is_singly {
            Mode::Singly
        } else {
            Mode::Blocks
        };
        (self.calls, self.judging_excess) = (most.min(inputs.len()), Duration::ZERO);
        let (mut time, mut blocks, mut calls) = (Duration::ZERO, 0, 0);
        self.next = inputs.start % subject.pool.len();
        // The first question about the processor takes a virtual machine tens of microseconds.
        #[cfg(target_arch = "x86_64")]
        black_box(is_x86_feature_detected!("tbm"));
        let mut evicting = vec![0_u8; EVICTING_BYTES];
        // Not a `fill`, which may bypass the caches.
        black_box(&mut evicting)
            .iter_mut()
            .step_by(64)
            .for_each(|byte| *byte += 1);
        drop(black_box(evicting));
        self.page_faults = Some(0);
        while calls < inputs.len() && (blocks == 0 || !self.has_kept_memory) {
            let count = if self.has_long_calls() {
                1
            } else {
                most.min(inputs.len() - calls)
            };
            time += self.block(subject, mode, count)?;
            (blocks, calls) = (blocks + 1, calls + count);
        }

        Ok(Sample {
            page_faults: self.page_faults.take(),
            ..self.mean(time, blocks, calls)
        })
    }

    fn mean(&self, time: Duration, blocks: usize, calls: usize) -> Sample {
        let error = clock::error_ns(time / blocks as u32, blocks);
        Sample {
            ns: time.as_nanos() as f64 / calls as f64,
            error_ns: error * blocks as f64 / calls as f64,
            took: time,
            page_faults: None,
            has_kept_memory: self.has_kept_memory,
        }
    }

    /// The time on the clock of so many calls in a row. It has their outputs judged.
    pub(super) fn block(
        &mut self,
        subject: Subject,
        mode: Mode,
        count: usize,
    ) -> Result<Duration, Stop> {
        let calls = self.plan(subject, mode, count);
        let read = match self.has_long_calls() {
            true => clock::steady,
            false => clock::wall,
        };
        let allowance = JUDGING_AHEAD.saturating_sub(self.judging_excess);
        let (start, mut time) = (Instant::now(), Duration::ZERO);
        let end = Cell::new(start);
        let observer: Observer = &mut |work| {
            let faults = || Some(sys::thread_usage()?.page_faults);
            let before = self.page_faults.and_then(|_| faults());
            time = read(work);
            end.set(Instant::now());
            self.page_faults =
                before.and_then(|before| Some(self.page_faults? + faults()? - before));
        };
        let mut outputs = subject.outputs.map(RefCell::borrow_mut);
        let mut place = (calls.first + count - calls.finished) % subject.pool.len();
        let (mut outcome, mut judged) = (Ok(()), 0_usize);
        let judge: Receiver = &mut |slot| {
            let Some(judge) = &mut outputs else { return };
            outcome = judge.judge(subject, place, slot);
            place = if place + 1 < subject.pool.len() {
                place + 1
            } else {
                0
            };
            judged += 1;
            // Reading the clock costs more than most comparisons.
            let is_late = || judged.is_power_of_two() && end.get().elapsed() > allowance;
            if outcome.is_err() || is_late() {
                outputs = None;
            }
        };
        subject.run(calls, observer, judge)?;
        outcome?;
        self.span = end.get() - start;
        let share = self.span * JUDGING_SHARE + JUDGING_A_CALL * count as u32;
        let judging = if judged > 0 {
            end.get().elapsed()
        } else {
            Duration::ZERO
        };
        self.judging_excess = (self.judging_excess + judging).saturating_sub(share);
        self.next = (self.next + count) % subject.pool.len();
        self.call = time / count as u32;
        self.watch_memory(subject, count + calls.only_prepared);
        Ok(time)
    }

    fn plan(&self, subject: Subject, mode: Mode, count: usize) -> Calls {
        let mut calls = Calls::new(self.next, count, 0);
        match mode {
            Mode::PreparedDrop => calls.observed = Stage::PreparedDrop,
            Mode::ResultDrop => calls.observed = Stage::ResultDrop,
            Mode::FirstOfBlock => (calls.finished, calls.only_prepared) = (1, self.calls - 1),
            Mode::Blocks if self.judging_excess >= JUDGING_AHEAD => {}
            _ if subject.problem.contenders[subject.contender].is_staged => calls.finished = 1,
            _ => calls.finished = count,
        }
        calls
    }

    /// It looks each time the calls have doubled, so a steady leak gets at most twice as far.
    fn watch_memory(&mut self, subject: Subject, calls: usize) {
        self.made += calls;
        if self.calls > 0 && self.made >= self.next_look {
            let now = sys::memory_in_use();
            let kept = now.saturating_sub(*self.resting_bytes.get_or_insert(now));
            let most = subject.problem.limits.memory_bytes / MOST_KEPT;
            self.has_kept_memory = kept > most.max(LEAST_KEPT_BYTES);
            self.next_look = 2 * self.made;
        }
    }

    fn most_calls(&mut self, subject: Subject) -> Result<usize, Stop> {
        if self.most_calls.is_none() {
            let mut held = 0;
            let observer: Observer = &mut |work| {
                work();
                held = allocator::held();
            };
            allocator::weigh(|| subject.run(Calls::new(0, 1, 1), observer, &mut |_| {})).0?;
            self.most_calls = Some((MOST_HELD_BYTES / held.max(1)).clamp(1, MOST_CALLS));
        }
        Ok(self.most_calls.unwrap_or(1))
    }
}
