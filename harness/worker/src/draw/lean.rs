//! Random values that lean toward the ones that break code.
//!
//! Each case picks its own few leanings and follows them hard. A mix of all of them in every case
//! would never give a list that is all maxima, or a run of operations with no `pop`.

use std::ops::Range;

use protocol::{Domain, Kind, Random, Tape, derive_seed};

use super::awkward;
use super::columns::Columns;

#[derive(Clone, Copy)]
enum Lean {
    Plain,
    /// Either end of the range, or zero.
    Edge,
    /// The top of the range only, so that sums overflow.
    Top,
    /// Next to a power of two or ten.
    Power,
    /// Within this distance of the simplest value.
    Small(u8),
    /// Every number of digits equally often.
    Magnitude,
    /// An earlier value.
    Repeat,
    /// Almost an earlier value.
    Near,
    /// The previous value plus up to this much, so that a list is sorted.
    Step(i8),
}

/// Each as often as it is to be picked.
#[rustfmt::skip]
const LEANS: [Lean; 16] = {
    use Lean::*;
    [
        Edge, Edge, Edge, Top, Power, Power, Small(0), Small(0), Small(0),
        Magnitude, Magnitude, Repeat, Repeat, Near, Near, Step(0),
    ]
};

/// How one class of choices leans.
#[derive(Clone, Copy)]
struct Mix {
    /// Each choice takes one of these.
    leans: [Lean; 8],
    /// The bytes that integers keep.
    mask: u128,
    /// Whether some values of a short range are much rarer than others.
    skewed: bool,
}

impl Mix {
    const PLAIN: Self = Self {
        leans: [Lean::Plain; 8],
        mask: u128::MAX,
        skewed: false,
    };

    fn new(random: &mut Random) -> Self {
        let mut mix = Self {
            skewed: random.one_in(2),
            ..Self::PLAIN
        };
        let mut favourites = [Lean::Plain; 4];
        favourites.fill_with(|| match random.pick(&LEANS) {
            Lean::Small(_) => Lean::Small(random.pick(&[1, 2, 4, 8, 16, 64, 255])),
            Lean::Step(_) => Lean::Step(random.pick(&[1, -1, 2, -2, 100, -100])),
            lean => lean,
        });
        let variety = 1 + random.below(favourites.len());
        let leaning = random.pick(&[2, 4, 6, 8, 8, 8]);
        mix.leans[..leaning].fill_with(|| random.pick(&favourites[..variety]));
        if random.one_in(6) {
            let odds = random.pick(&[2, 5]);
            let bytes = std::array::from_fn(|_| if random.one_in(odds) { 0 } else { 0xff });
            mix.mask = u128::from_le_bytes(bytes);
        }
        mix
    }
}

pub(crate) struct Leaning {
    pub(super) random: Random,
    plain: Box<dyn FnMut() -> u64>,
    /// Ranges of different widths may take different mixes: tiny keys with huge values, say.
    mixes: [Mix; 2],
    /// Decides which mix a range takes.
    classes: u64,
    /// Decides which values of a short range are rare.
    skew: u64,
    /// The skew changes about once in this many choices, so that a structure fills, then drains.
    phase: Option<usize>,
    /// Whether lists copy from each other and from themselves.
    pub(super) repeats: bool,
    /// Earlier choices that the next ones copy.
    pub(super) copying: Range<usize>,
    /// Whether the next copy is to be slightly off.
    pub(super) spoil: bool,
    /// Whether lists are patchworks or have columns, in place of those copies.
    pub(super) is_structured: bool,
    /// Those of the list that is being drawn.
    pub(super) columns: Option<Columns>,
}

impl Leaning {
    pub(super) fn new(seed: u64, plain: Box<dyn FnMut() -> u64>) -> Self {
        let mut random = Random::new(seed);
        let mixes = match random.below(8) {
            0 => [Mix::PLAIN; 2],
            1..=2 => [Mix::PLAIN, Mix::new(&mut random)],
            3..=4 => [Mix::new(&mut random), Mix::new(&mut random)],
            _ => [Mix::new(&mut random); 2],
        };
        Self {
            plain,
            mixes,
            classes: random.word(),
            skew: random.word(),
            phase: random.pick(&[None, None, None, Some(16), Some(64), Some(512)]),
            repeats: random.one_in(2),
            copying: 0..0,
            spoil: false,
            is_structured: false,
            columns: None,
            random,
        }
    }

    /// Structure shows best among values that have no other.
    pub(super) fn make_structured(&mut self) {
        self.is_structured = true;
        if !self.random.one_in(4) {
            self.mixes = [Mix::PLAIN; 2];
        }
    }

    pub(super) fn value(&mut self, domain: Domain, tape: &Tape) -> i128 {
        if let Some(copy) = self.copy(tape).filter(|&copy| domain.contains(copy)) {
            return copy;
        }
        let span = domain.span();
        let mix = &self.mixes[(self.classes >> (span.leading_zeros() % 64)) as usize & 1];
        if mix.skewed && span < 64 {
            return self.skewed(domain);
        }
        let (lean, mask) = (mix.leans[self.random.below(mix.leans.len())], mix.mask);
        let value = match self.lean(lean, domain, tape) {
            Some(value) if domain.contains(value) => value,
            _ => protocol::uniform(domain, &mut self.plain),
        };
        let (Kind::Int(width), 256..) = (domain.kind, span) else {
            return value;
        };
        // A negative value keeps its sign, which lies in the bytes beyond its type's width.
        let unused = u32::from(domain.lo < 0) * (128 - 8 * u32::from(width));
        let masked = (value & mask as i128) << unused >> unused;
        let value = Some(masked)
            .filter(|&it| domain.contains(it))
            .unwrap_or(value);
        match &self.columns {
            Some(columns) => columns.imposed_on(value, domain),
            None => value,
        }
    }

    fn copy(&mut self, tape: &Tape) -> Option<i128> {
        let value = tape.choices[self.copying.next()?].value;
        if self.spoil && (self.copying.is_empty() || self.random.one_in(2)) {
            self.spoil = false;
            return awkward::near(&mut self.random, value);
        }
        Some(value)
    }

    fn lean(&mut self, lean: Lean, domain: Domain, tape: &Tape) -> Option<i128> {
        let random = &mut self.random;
        match lean {
            Lean::Plain => None,
            Lean::Edge => awkward::edge(random, domain),
            Lean::Top => Some(awkward::top(random, domain)),
            Lean::Power => Some(awkward::power(random, domain)),
            Lean::Small(reach) => Some(awkward::small(random, domain, reach)),
            Lean::Magnitude => Some(awkward::magnitude(random, domain)),
            Lean::Repeat => earlier(random, domain, tape),
            Lean::Near => {
                earlier(random, domain, tape).and_then(|value| awkward::near(random, value))
            }
            Lean::Step(step) => {
                let mut recent = tape.choices.iter().rev().take(8);
                let previous = recent.find(|choice| choice.domain == domain)?;
                let distance = 1 + random.below(step.unsigned_abs().into()) as i128;
                previous
                    .value
                    .checked_add(distance * i128::from(step.signum()))
            }
        }
    }

    /// A value of a short range, where this case has made some common, some rare and some absent.
    fn skewed(&mut self, domain: Domain) -> i128 {
        if self.phase.is_some_and(|length| self.random.one_in(length)) {
            self.skew = self.random.word();
        }
        let count = domain.span() as usize + 1;
        let favourite = derive_seed(self.skew, count as u64);
        for _ in 0..6 {
            let offset = self.random.below(count);
            let odds =
                [0, 0, 1, 4, 16, 16, 16, 16][favourite.rotate_left(3 * offset as u32) as usize & 7];
            if self.random.below(16) < odds {
                return domain.lo + offset as i128;
            }
        }
        domain.lo + ((favourite >> 32) as usize % count) as i128
    }
}

/// An earlier value, from the same range if one turns up, and half of the time a recent one.
fn earlier(random: &mut Random, domain: Domain, tape: &Tape) -> Option<i128> {
    let drawn = tape.choices.len();
    let mut found = None;
    for _ in 0..drawn.min(3) {
        let reach = drawn.min(if random.one_in(2) { 4 } else { drawn });
        let choice = &tape.choices[drawn - 1 - random.below(reach)];
        if choice.domain == domain {
            return Some(choice.value);
        }
        found = Some(choice.value);
    }
    found
}
