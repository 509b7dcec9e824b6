//! Comparing two contenders' times, round by round.

use std::cmp::Ordering;

use results::Rounds;

use super::intervals::{FLOOR, Ratio, WIDEST, median, of_means, of_medians, weighted_mean};

/// One of the lists of times that a contender has at a point.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub samples: &'a [f64],
    rounds: &'a Rounds,
}

impl<'a> Series<'a> {
    /// Those of its calls.
    pub fn of(rounds: &'a Rounds) -> Self {
        let samples = &rounds.samples;
        Self { samples, rounds }
    }

    /// Those of its calls on inputs that it had not met.
    pub fn first(self) -> Self {
        match &self.rounds.first[..] {
            [] => self,
            samples => Self { samples, ..self },
        }
    }

    pub fn setups(self) -> Option<Self> {
        let samples = &self.rounds.setups[..];
        (!samples.is_empty()).then_some(Self { samples, ..self })
    }

    /// That of a set-up, with all that the first call takes beyond a later one.
    pub fn setup_ns(self) -> Option<f64> {
        Some(self.setups()?.ns() + (self.first().ns() - self.ns()).max(0.0))
    }

    pub fn gains(self) -> bool {
        self.rounds.gains
    }

    /// The time that it comes to.
    pub fn ns(self) -> f64 {
        match self.has_means() {
            true => weighted_mean(self.samples, &self.rounds.weights),
            false => median(self.samples),
        }
    }

    /// Stored results may have samples without weights, of which the median counts.
    pub(super) fn has_means(self) -> bool {
        !self.rounds.weights.is_empty()
    }

    /// At how many lengths it could have ended by what it showed. An interval holds at all of those
    /// at once, and so wherever it did end.
    fn looks(self) -> usize {
        self.rounds.looks.map_or(1, usize::from).max(1)
    }

    /// A file may hold any numbers, and none may narrow an interval.
    fn uncertainty(self) -> [f64; 2] {
        let [least, most] = self.rounds.uncertainty.unwrap_or([1.0; 2]);
        [least.clamp(WIDEST.recip(), 1.0), most.clamp(1.0, WIDEST)]
    }
}

impl Ratio {
    /// A contender against itself.
    pub(super) const ONE: Self = Self {
        estimate: 1.0,
        interval: Some([1.0, 1.0]),
    };

    /// The ratio of `a` to `b` by their samples alone, as one of `comparisons` that must hold together.
    pub fn of(a: Series, b: Series, comparisons: usize) -> Self {
        let ratio = match a.has_means() && b.has_means() {
            true => of_means(
                [a, b].map(|it| (it.samples, &*it.rounds.weights)),
                comparisons,
            ),
            false => of_medians(a.samples, b.samples, comparisons),
        };
        let finite = |ends: [f64; 2]| ends.map(|it| it.clamp(WIDEST.powi(-3), WIDEST.powi(3)));
        Self {
            interval: ratio.interval.map(finite),
            ..ratio
        }
    }

    /// The same, with an interval that takes in the looks and the uncertainty of both.
    pub fn between(a: Series, b: Series, comparisons: usize) -> Self {
        let ratio = Self::of(a, b, comparisons * a.looks().min(b.looks()));
        let ([a_least, a_most], [b_least, b_most]) = (a.uncertainty(), b.uncertainty());
        let widen = |[low, high]: [f64; 2]| [low * a_least / b_most, high * a_most / b_least];
        Self {
            interval: ratio.interval.map(widen),
            ..ratio
        }
    }

    /// The same for rivals. If the quicker gains by meeting an input again, the interval covers the
    /// first meeting too, so a lead has to hold in both.
    pub fn of_rivals(a: Series, b: Series, comparisons: usize) -> Self {
        let later = Self::between(a, b, comparisons);
        match later.order() {
            Some(Ordering::Less) if a.gains() => {}
            Some(Ordering::Greater) if b.gains() => {}
            _ => return later,
        }
        let first = Self::between(a.first(), b.first(), comparisons);
        let cover = |([a, b], [c, d]): ([f64; 2], [f64; 2])| [a.min(c), b.max(d)];
        Self {
            interval: later.interval.zip(first.interval).map(cover),
            ..later
        }
    }

    /// Whether the first time is shown to be less, equal or greater: the whole interval lies
    /// below, within or above the floor. If it straddles the floor, or there is none, nothing is.
    pub fn order(self) -> Option<Ordering> {
        match self.interval? {
            [low, _] if low > FLOOR => Some(Ordering::Greater),
            [_, high] if high < FLOOR.recip() => Some(Ordering::Less),
            [low, high] if low >= FLOOR.recip() && high <= FLOOR => Some(Ordering::Equal),
            _ => None,
        }
    }
}

/// The comparisons to correct for. The best is picked after seeing the data, so any pair could
/// have been the one reported.
pub fn pairs(contenders: usize) -> usize {
    (contenders * contenders.saturating_sub(1) / 2).max(1)
}
