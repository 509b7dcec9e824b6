//! The primitives under [`Draw`]'s methods: they take values from the fill and put them on the tape.
//!
//! A fuzzer's hooks would take most of the time of those that run for each choice. LLVM puts none into
//! a function whose name starts with `__sanitizer_`, or into what is inlined there.

use protocol::{Choice, Domain, List, Random, Tape};

use super::distinct::Remaining;
use super::repetition::Repetition;
use super::{Draw, Fill};

/// Once it has used this much stack, a generator gets uniform values. Leaning or constant ones
/// could make a recursive generator go down for ever.
const DEEPEST: usize = 128 << 10;

/// A list whose elements are being drawn.
pub(super) struct OpenList {
    list: List,
    repetition: Option<Repetition>,
}

impl Draw {
    /// A draw that records its choices.
    pub(crate) fn new(fill: Fill, size: usize) -> Self {
        Self {
            tape: Some(Tape::default()),
            ..Self::unrecorded(fill, size)
        }
    }

    /// A draw that keeps no tape. It makes the same input as one that does, from a uniform or a constant fill.
    pub(crate) fn unrecorded(fill: Fill, size: usize) -> Self {
        let draws_for_each = match fill {
            Fill::Constant(_) => 64,
            _ => size.clamp(64, 256),
        };
        Self {
            fill,
            size,
            cut_to: None,
            tape: None,
            // A generator that draws until it likes the value has to get a different one some time.
            patience: size.saturating_add(64).saturating_mul(draws_for_each),
            stack_base: stack_address(),
            spare: Random::new(0),
            then: None,
            suggested: Vec::new(),
        }
    }

    /// The same draw, in which a list whose length is the size, or a multiple, is only as long as at `size`.
    pub(crate) fn with_lists_of(self, size: usize) -> Self {
        let cut_to = Some(size);
        Self { cut_to, ..self }
    }

    /// A draw of these values, and then of leaning ones.
    pub(crate) fn continuing(values: Vec<i128>, size: usize, seed: u64) -> Self {
        let mut tape = Tape::default();
        tape.choices.reserve(values.len());
        Self {
            then: Some(seed),
            tape: Some(tape),
            ..Self::unrecorded(Fill::Replay(values.into_iter()), size)
        }
    }

    pub(crate) fn into_tape(self) -> Tape {
        self.tape.unwrap_or_default()
    }

    pub(super) fn position(&self) -> usize {
        self.tape.as_ref().map_or(0, |tape| tape.choices.len())
    }

    #[inline]
    pub(super) fn choose(&mut self, domain: Domain) -> i128 {
        match (&mut self.fill, &self.tape) {
            // Every worker makes a point's inputs anew, so this case is worth inlining.
            (Fill::Uniform(random), None) if !cfg!(fuzzing) && domain.is_narrow() => {
                random.narrow(domain)
            }
            _ => self.choose_any(domain),
        }
    }

    #[cfg_attr(
        fuzzing,
        unsafe(export_name = "__sanitizer_bakeoff_choose"),
        inline(never)
    )]
    fn choose_any(&mut self, domain: Domain) -> i128 {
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
        let len = match (length, self.cut_to) {
            (Some(_), _) => self.choose(Domain::indices(shortest, longest)) as usize,
            (None, Some(size)) if shortest.is_multiple_of(self.size) => shortest / self.size * size,
            (None, _) => shortest,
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
    pub(super) fn elements<T>(
        &mut self,
        length: Option<usize>,
        len: usize,
        mut element: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        if self.tape.is_none() {
            return (0..len).map(|_| element(self)).collect();
        }
        let (mut list, mut elements) = (self.begin_list(length, len), Vec::with_capacity(len));
        for _ in 0..len {
            self.begin_element(&mut list);
            elements.push(element(self));
        }
        self.end_list(list);
        elements
    }

    pub(super) fn begin_list(&mut self, length: Option<usize>, len: usize) -> OpenList {
        let repetition = match (&mut self.fill, &self.tape) {
            (Fill::Leaning(leaning), Some(tape)) => leaning.repetition(len, tape),
            _ => None,
        };
        let bounds = Vec::with_capacity(self.tape.as_ref().map_or(0, |_| len + 1));
        let list = List { length, bounds };
        OpenList { list, repetition }
    }

    #[cfg_attr(
        fuzzing,
        unsafe(export_name = "__sanitizer_bakeoff_begin_element"),
        inline(never)
    )]
    pub(super) fn begin_element(&mut self, OpenList { list, repetition }: &mut OpenList) {
        if let Some(tape) = &self.tape {
            list.bounds.push(tape.choices.len());
            if let (Some(repetition), Fill::Leaning(leaning)) = (repetition, &mut self.fill) {
                leaning.begin_element(repetition, &list.bounds, tape);
            }
        }
    }

    pub(super) fn end_list(&mut self, mut open: OpenList) {
        if let (Some(_), Fill::Leaning(leaning)) = (open.repetition, &mut self.fill) {
            (leaning.copying, leaning.columns) = (0..0, None);
        }
        if let Some(tape) = &mut self.tape {
            open.list.bounds.push(tape.choices.len());
            tape.lists.push(open.list);
        }
    }

    pub(super) fn end_group(&mut self, start: usize) {
        if let Some(tape) = &mut self.tape {
            tape.groups.push(start..tape.choices.len());
        }
    }

    /// A number up to `most`, which `steer` gives unless a tape does. So steering may go by
    /// chance, or by what came before, and a tape still keeps its meaning when it is edited.
    pub(super) fn steered(&mut self, most: usize, steer: impl FnOnce(&mut Self) -> usize) -> usize {
        let domain = Domain::indices(0, most);
        let value = match self.fill {
            Fill::Replay(_) | Fill::Counting(_) => self.propose(domain),
            _ => steer(self).min(most) as i128,
        };
        self.record(value, domain);
        value as usize
    }

    /// The fill's number up to `most`, off the tape.
    pub(super) fn suggest(&mut self, most: usize) -> usize {
        self.propose(Domain::indices(0, most)) as usize
    }

    /// Randomness that is off the tape, and may therefore only steer.
    pub(super) fn chance(&mut self) -> &mut Random {
        match &mut self.fill {
            Fill::Uniform(random) => random,
            Fill::Leaning(leaning) => &mut leaning.random,
            _ => &mut self.spare,
        }
    }

    #[cfg_attr(fuzzing, inline(always))]
    fn propose(&mut self, domain: Domain) -> i128 {
        if let Some(value) = self.fill.given(domain) {
            return value;
        }
        if let Some(value) = self.suggested.pop() {
            return domain.clamp(value);
        }
        if let Some(seed) = self.then.take() {
            self.fill = Fill::leaning_from(seed);
        }
        if self.patience == 0 || stack_address().abs_diff(self.stack_base) >= DEEPEST {
            return self.spare.uniform(domain);
        }
        self.patience -= 1;
        self.fill.invented(domain, self.tape.as_ref())
    }

    #[cfg_attr(fuzzing, inline(always))]
    pub(super) fn record(&mut self, value: i128, domain: Domain) {
        if let Some(tape) = &mut self.tape {
            tape.choices.push(Choice { value, domain });
        }
    }
}

/// Where a draw would invent its next values, has it take those of `suggest` instead. A tape still
/// has them as it has any others, and so keeps its meaning when it is edited.
pub fn suggest(draw: &mut Draw, suggest: impl FnOnce(&mut Random) -> Vec<i128>) {
    if matches!(&draw.fill, Fill::Replay(values) if values.len() == 0)
        && let Some(seed) = draw.then.take()
    {
        draw.fill = Fill::leaning_from(seed);
    }
    if let (Fill::Leaning(leaning), []) = (&mut draw.fill, &draw.suggested[..]) {
        draw.suggested = suggest(&mut leaning.random);
        draw.suggested.reverse();
    }
}

fn stack_address() -> usize {
    let local = 0u8;
    (&raw const local).addr()
}
