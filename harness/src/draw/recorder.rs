//! The primitives under [`Draw`]'s methods: they take values from the fill and put them on the tape.

use super::distinct::Remaining;
use super::{Choice, Domain, Draw, Fill, List, Random, Tape};

/// Once it has used this much stack, a generator gets uniform values. Leaning or constant ones
/// could make a recursive generator go down for ever.
const DEEPEST: usize = 128 << 10;

impl Draw {
    /// A draw that records its choices.
    pub(crate) fn new(fill: Fill, size: usize) -> Self {
        Self {
            tape: Some(Tape::default()),
            ..Self::unrecorded(fill, size)
        }
    }

    /// A draw that keeps no tape. It makes the same input as one that does, from a uniform fill.
    pub(crate) fn unrecorded(fill: Fill, size: usize) -> Self {
        Self {
            fill,
            size,
            tape: None,
            // A generator that draws until it likes the value has to get a different one some time.
            patience: size.saturating_add(64).saturating_mul(size.clamp(64, 256)),
            stack_base: stack_address(),
            spare: Random::new(0),
        }
    }

    pub(crate) fn into_tape(self) -> Tape {
        self.tape.unwrap_or_default()
    }

    pub(super) fn position(&self) -> usize {
        self.tape.as_ref().map_or(0, |tape| tape.choices.len())
    }

    pub(super) fn choose(&mut self, domain: Domain) -> i128 {
        let value = self.propose(domain);
        self.record(value, domain);
        value
    }

    /// Chooses a value that `remaining` still has, and returns its offset in the domain.
    pub(super) fn choose_unused(&mut self, mut domain: Domain, remaining: &mut Remaining) -> u128 {
        let offset = if let Fill::Uniform(random) = &mut self.fill {
            remaining.deal(random)
        } else {
            if let Fill::Counting(_) = self.fill {
                // Counting stops at the top of the domain, so that has to be a free value.
                domain.hi = domain.lo.wrapping_add_unsigned(remaining.highest_free());
            }
            let wanted = self.propose(domain).abs_diff(domain.lo);
            let offset = match &mut self.fill {
                Fill::Leaning(leaning) if remaining.is_taken(wanted) => {
                    remaining.random_free(&mut leaning.random)
                }
                _ => remaining.next_free(wanted),
            };
            remaining.take(offset);
            offset
        };
        self.record(domain.lo.wrapping_add_unsigned(offset), domain);
        offset
    }

    pub(super) fn list<T>(
        &mut self,
        shortest: usize,
        longest: usize,
        element: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let length = (shortest < longest).then(|| self.position());
        let len = match length {
            Some(_) => self.choose(Domain::indices(shortest, longest)) as usize,
            None => shortest,
        };
        self.elements(length, len, element)
    }

    /// A list that only the size bounds. While measuring, it is as long as it may be.
    pub(super) fn list_up_to<T>(
        &mut self,
        longest: usize,
        element: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        if longest == 0 || !matches!(self.fill, Fill::Uniform(_)) {
            return self.list(0, longest, element);
        }
        // On the tape all the same, or a replay would read the first element as the length.
        let length = self.position();
        self.record(longest as i128, Domain::indices(0, longest));
        self.elements(Some(length), longest, element)
    }

    /// `length` is the place of the choice that gave `len`.
    fn elements<T>(
        &mut self,
        length: Option<usize>,
        len: usize,
        mut element: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let Some(tape) = &self.tape else {
            return (0..len).map(|_| element(self)).collect();
        };
        let repetition = match &mut self.fill {
            Fill::Leaning(leaning) => leaning.repetition(len, tape),
            _ => None,
        };
        let mut elements = Vec::with_capacity(len);
        let mut bounds = Vec::with_capacity(len + 1);
        bounds.push(self.position());
        for _ in 0..len {
            if let (Some(repetition), Fill::Leaning(leaning), Some(tape)) =
                (&repetition, &mut self.fill, &self.tape)
            {
                leaning.begin_element(repetition, &bounds, tape);
            }
            elements.push(element(self));
            bounds.push(self.position());
        }
        if let (Some(_), Fill::Leaning(leaning)) = (repetition, &mut self.fill) {
            leaning.copying = 0..0;
        }
        if let Some(tape) = &mut self.tape {
            tape.lists.push(List { length, bounds });
        }
        elements
    }

    fn propose(&mut self, domain: Domain) -> i128 {
        if let Some(value) = self.fill.given(domain) {
            return value;
        }
        match &self.tape {
            Some(tape)
                if self.patience > 0 && stack_address().abs_diff(self.stack_base) < DEEPEST =>
            {
                self.patience -= 1;
                self.fill.invented(domain, tape)
            }
            _ => self.spare.uniform(domain),
        }
    }

    fn record(&mut self, value: i128, domain: Domain) {
        if let Some(tape) = &mut self.tape {
            tape.choices.push(Choice { value, domain });
        }
    }
}

fn stack_address() -> usize {
    let local = 0u8;
    (&raw const local).addr()
}
