//! How far a run has come: the bar on stderr, and each step's share of the budget.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use measure::Effort;

use super::say;
use super::step::Step;

/// The length of the bar, in its own units.
const LENGTH: u64 = 1_000;

/// Without a terminal there is a line at most this often.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

/// How much work is taken to have gone just as guessed, so that the first steps do not sway the
/// estimate of the time left.
const PRIOR_SECONDS: f64 = 10.0;

pub struct Progress {
    bar: ProgressBar,
    quick: bool,
    start: Instant,
    deadline: Option<Instant>,
    last_line: Option<Instant>,
    hidden_since: Option<Instant>,
    label: String,
    prior_seconds: f64,
    // These four are in the units of `Step::weight`.
    total: f64,
    essential: f64,
    done: f64,
    current: f64,
}

impl Progress {
    pub fn new(steps: &[Step], quick: bool, deadline: Option<Instant>) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {percent:>3}%  {prefix}  {wide_msg}");
        let bar = ProgressBar::new(LENGTH).with_style(style.expect("the template is valid"));
        let essential = steps.iter().filter(|step| step.is_essential());
        Self {
            bar,
            quick,
            start: Instant::now(),
            deadline,
            last_line: None,
            hidden_since: None,
            label: String::new(),
            prior_seconds: PRIOR_SECONDS,
            total: steps.iter().map(|step| step.weight(quick)).sum(),
            essential: essential.map(|step| step.weight(quick)).sum(),
            done: 0.0,
            current: 0.0,
        }
    }

    /// That of a check alone, which may be of any length.
    pub fn of_check() -> Self {
        let mut progress = Self::new(&[Step::Check], false, None);
        progress.prior_seconds = PRIOR_SECONDS / 1_000.0;
        progress
    }

    /// Ends the step before, and says what this one may use.
    pub fn begin(&mut self, step: Step, label: &str) -> Effort {
        self.done += self.current;
        self.current = step.weight(self.quick);
        self.relabel(label);
        let part = match step.is_essential() {
            true => self.current / (self.essential - self.done).max(self.current),
            false => 1.0,
        };
        Effort {
            quick: self.quick,
            share: (self.budget_left()).map_or(Duration::MAX, |left| left.mul_f64(part)),
            left: self.budget_left().unwrap_or(Duration::MAX),
        }
    }

    /// Says what is being done, which may be no step of the plan.
    pub fn relabel(&mut self, label: &str) {
        self.relabel_at(0.0, label);
    }

    /// The same, where this share of the current step is done.
    pub fn relabel_at(&mut self, share: f64, label: &str) {
        self.label = label.escape_debug().to_string();
        self.advance(share);
    }

    /// Takes a step that will not be run off the plan.
    pub fn skip(&mut self, step: Step) {
        self.total -= step.weight(self.quick);
        if step.is_essential() {
            self.essential -= step.weight(self.quick);
        }
    }

    /// Shows that this share of the current step is done.
    pub fn advance(&mut self, share: f64) {
        let done = self.done + self.current * share;
        let pace =
            (self.start.elapsed().as_secs_f64() + self.prior_seconds) / (done + self.prior_seconds);
        let left = Duration::from_secs_f64((self.total - done).max(0.0) * pace);
        // A check alone gives no hint of its length until it is under way.
        let left = match done == 0.0 && self.prior_seconds < PRIOR_SECONDS {
            true => "starting".to_owned(),
            false => about(left.min(self.budget_left().unwrap_or(left))),
        };
        let part = done / self.total;
        if !self.bar.is_hidden() {
            self.bar.set_position((part * LENGTH as f64) as u64);
            self.bar.set_prefix(left);
            self.bar.set_message(self.label.clone());
        } else if (self.last_line).is_none_or(|at| at.elapsed() >= LINE_INTERVAL) {
            self.last_line = Some(Instant::now());
            say(&format!("{:3.0}%  {left}  {}", part * 100.0, self.label));
        }
    }

    /// Hides the bar while another `is_needed`. That one's time says nothing of the pace.
    pub fn make_way(&mut self, is_needed: bool) {
        match (is_needed, self.hidden_since) {
            (true, None) => {
                self.bar.finish_and_clear();
                self.hidden_since = Some(Instant::now());
            }
            (false, Some(since)) => {
                self.bar.reset();
                (self.start, self.hidden_since) = (self.start + since.elapsed(), None);
            }
            _ => {}
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// Prints above the bar.
    pub fn tell(&self, text: &str) {
        self.above(|| say(text));
    }

    pub fn above(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    fn budget_left(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn about(left: Duration) -> String {
    match left.as_secs() {
        seconds @ ..90 => format!("about {} s left", seconds + 1),
        seconds => format!("about {} min left", (seconds + 30) / 60),
    }
}
