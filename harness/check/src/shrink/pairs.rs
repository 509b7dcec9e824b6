//! Passes that change several integers at once, for failures that hang on their difference or sum.

use protocol::Kind;

use super::candidate::moved;
use super::{Pass, Shrinker};

/// How many later choices each one is paired with.
const PARTNERS: usize = 8;

impl Shrinker<'_> {
    /// Moves two values by the same amount.
    pub(super) fn lower_pairs(&mut self) -> Pass {
        self.each_pair(|this, first, second| match this.best.is_simplest(second) {
            true => Ok(()),
            false => this.shift(first, second, 1),
        })
    }

    /// Moves value from one choice to a later one, or swaps the two.
    pub(super) fn transfer_values(&mut self) -> Pass {
        self.each_pair(|this, first, second| {
            let best = &this.best;
            if best.domains[first] == best.domains[second]
                && best.rank_at(second) < best.rank_at(first)
            {
                let mut values = best.values.clone();
                values.swap(first, second);
                if this.attempt(values)? {
                    return Ok(());
                }
            }
            this.shift(first, second, -1)
        })
    }

    /// Keeps a list's sum, and puts it in as few elements as can hold it. Moving value pair by pair
    /// would take as many steps as a bubble sort.
    pub(super) fn pile_up_sums(&mut self) -> Pass {
        self.each_list(|this, index| {
            let (best, list) = (&this.best, &this.best.lists[index]);
            let places = list.choices(0..list.len());
            let is_number = |place: usize| {
                matches!(best.domains[place].kind, Kind::Int(_)) && !best.is_length[place]
            };
            let sum = places.clone().try_fold(0i128, |sum, place| {
                let above = best.values[place].checked_sub(best.domains[place].simplest());
                sum.checked_add(above.filter(|_| is_number(place))?)
            });
            let Some(mut left) = sum else { return Ok(()) };
            let mut values = best.values.clone();
            for place in places.rev() {
                let (domain, simplest) = (best.domains[place], best.domains[place].simplest());
                values[place] = domain.clamp(simplest.saturating_add(left));
                left -= values[place] - simplest;
            }
            this.attempt(values).map(drop)
        })
    }

    /// Lowers `first` as far as it goes, while `second` moves as much: the same way if `relation`
    /// is 1, the other way if it is -1.
    fn shift(&mut self, first: usize, second: usize, relation: i128) -> Pass {
        let (slack, sign) = self.best.slack(first);
        let (base, domain) = (self.best.values.clone(), self.best.domains[second]);
        let edit = |amount| {
            let mut values = base.clone();
            values[first] = moved(base[first], sign, amount);
            // Wrapping keeps a sum that has overflowed.
            let value = moved(base[second], sign * relation, amount);
            let beyond = |end: i128| (value.abs_diff(end) - 1) % domain.span().saturating_add(1);
            values[second] = match value {
                _ if value > domain.hi => moved(domain.lo, 1, beyond(domain.hi)),
                _ if value < domain.lo => moved(domain.hi, -1, beyond(domain.lo)),
                _ => value,
            };
            values
        };
        // Most pairs have nothing to do with each other, and the two ends show that cheaply.
        if self.attempt(edit(slack))? || !self.attempt(edit(1))? {
            return Ok(());
        }
        self.bisect(slack - 1, |amount| edit(amount + 1))
    }

    fn each_pair(&mut self, mut visit: impl FnMut(&mut Self, usize, usize) -> Pass) -> Pass {
        self.each_lowerable(|this, first| {
            let is_number = |this: &Self, place: usize| {
                let kind = this.best.domains.get(place).map(|domain| domain.kind);
                matches!(kind, Some(Kind::Int(_) | Kind::Char)) && !this.best.is_length[place]
            };
            let later = (first + 1..this.best.values.len()).filter(|&place| is_number(this, place));
            // In a long tape that is mostly zeros, the few that are not belong together.
            let mut partners: Vec<_> = later.clone().take(PARTNERS).collect();
            let far = (later.skip(PARTNERS)).filter(|&place| !this.best.is_simplest(place));
            partners.extend(far.take(PARTNERS));
            for second in partners {
                if is_number(this, first)
                    && is_number(this, second)
                    && !this.best.is_simplest(first)
                {
                    visit(this, first, second)?;
                }
            }
            Ok(())
        })
    }
}
