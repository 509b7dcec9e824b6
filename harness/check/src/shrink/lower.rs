//! Passes that make values simpler and leave the structure alone.

use std::collections::BTreeMap;

use protocol::Kind;

use super::candidate::{moved, rank};
use super::{Pass, Shrinker, with};

/// Every value this close to the simplest is tried, because failures need not be monotone.
const NEARBY: u128 = 32;

impl Shrinker<'_> {
    /// Sets ever shorter runs of choices to their simplest values.
    pub(super) fn zero_runs(&mut self) -> Pass {
        let mut runs = Vec::from_iter(Some(1..self.best.values.len()));
        while let Some(run) = runs.pop() {
            let run = run.start..run.end.min(self.best.values.len());
            let is_done = |place| self.best.is_length[place] || self.best.is_simplest(place);
            if !run.clone().all(is_done)
                && !self.attempt(self.best.zeroed(run.clone()))?
                && run.len() > 1
            {
                let middle = run.start + run.len() / 2;
                runs.extend([middle..run.end, run.start..middle]);
            }
        }
        Ok(())
    }

    pub(super) fn lower_each(&mut self) -> Pass {
        self.each_lowerable(|this, place| this.lower(&[place]))
    }

    /// Lowers equal values together, for failures that need them equal.
    pub(super) fn lower_equal_values(&mut self) -> Pass {
        let mut places_of = BTreeMap::<i128, Vec<usize>>::new();
        for (place, &value) in self.best.values.iter().enumerate() {
            if !self.best.is_length[place] && !self.best.is_simplest(place) {
                places_of.entry(value).or_default().push(place);
            }
        }
        places_of
            .values()
            .filter(|places| places.len() > 1)
            .try_for_each(|places| self.lower(places))
    }

    /// Lowers the equal values at `places`, which are in ascending order.
    pub(super) fn lower(&mut self, places: &[usize]) -> Pass {
        let first = places[0];
        if places[places.len() - 1] >= self.best.values.len() || self.best.is_simplest(first) {
            return Ok(());
        }
        let (value, domain) = (self.best.values[first], self.best.domains[first]);
        if let Kind::Float(precision) = domain.kind {
            return self.lower_float(places, precision);
        }
        let (slack, sign) = self.best.slack(first);
        let simplest = domain.simplest();
        let reach = if slack <= NEARBY { slack } else { 2 };
        let nearby = (0..=reach).chain([slack - 1, slack].into_iter().filter(|_| sign > 0));
        for other in nearby.flat_map(|distance| [1, -1].map(|side| moved(simplest, side, distance)))
        {
            let is_simpler = domain.contains(other) && rank(other, domain) < rank(value, domain);
            if is_simpler && self.attempt(with(&self.best.values, places, other))? {
                return Ok(());
            }
        }
        let base = self.best.values.clone();
        self.bisect(slack, |by| with(&base, places, moved(value, sign, by)))
    }

    /// Steps over values that pass, for failures that hang on a bit, a byte or a remainder.
    pub(super) fn lower_unevenly(&mut self) -> Pass {
        self.each_lowerable(|this, place| {
            let domain = this.best.domains[place];
            if let Kind::Float(_) = domain.kind {
                return Ok(());
            }
            let (slack, sign) = this.best.slack(place);
            let bits = u128::BITS - slack.leading_zeros();
            let powers = (0..bits).flat_map(|bit| [(1 << bit) - 1, 1 << bit]);
            let shifted = [8, 1].map(|shift| slack >> shift);
            let stepped = (0..bits).rev().map(|bit| 1 << bit).chain([100, 10, 3]);
            let distances = powers
                .chain(shifted)
                .chain(stepped.map(|step| slack.saturating_sub(step)));
            for distance in distances.filter(|&distance| distance < slack) {
                let value = moved(domain.simplest(), -sign, distance);
                if this.attempt(with(&this.best.values, &[place], value))? {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Takes an earlier branch of the generator, where the choices that follow mean something else.
    pub(super) fn lower_and_zero_the_rest(&mut self) -> Pass {
        self.each_lowerable(|this, place| {
            let (_, sign) = this.best.slack(place);
            let holders = (this.best.spans.iter().rev()).filter(|span| span.contains(&place));
            let candidates: Vec<_> = (holders.take(2).map(|span| {
                let mut values = this.best.zeroed(place + 1..span.end);
                values[place] += sign;
                values
            }))
            .collect();
            this.attempt_any(candidates).map(drop)
        })
    }
}
