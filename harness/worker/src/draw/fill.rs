//! Where a tape's values come from.

use protocol::{Domain, Kind, Precision, Random, Tape};

use super::lean::Leaning;

/// The source of a [`Draw`](super::Draw)'s choices.
pub(crate) enum Fill {
    /// Evenly spread values, for measuring.
    Uniform(Random),
    /// Awkward values, for checking.
    Leaning(Box<Leaning>),
    /// Every value from this place in its range, of which 0 is the lowest and `u64::MAX` the highest.
    Constant(u64),
    /// Given values, moved into range if need be, then the simplest ones.
    Replay(std::vec::IntoIter<i128>),
    /// Given values, then the lowest ones, for counting through every case.
    Counting(std::vec::IntoIter<i128>),
    /// A fuzzer's bytes, then the values that another fill invents, or the simplest.
    Bytes(std::vec::IntoIter<u8>, Option<Box<Fill>>),
}

impl Fill {
    pub fn uniform(seed: u64) -> Self {
        Self::Uniform(Random::new(seed))
    }

    /// `plain` gives the words behind the values that do not lean.
    pub fn leaning(seed: u64, plain: Box<dyn FnMut() -> u64>) -> Self {
        Self::Leaning(Box::new(Leaning::new(seed, plain)))
    }

    /// The same, over words of its own.
    pub(super) fn leaning_from(seed: u64) -> Self {
        let mut words = Random::new(!seed);
        Self::leaning(seed, Box::new(move || words.word()))
    }

    /// Values that make lists out of earlier lists, or give their bytes an order.
    pub fn structured(seed: u64) -> Self {
        let mut fill = Self::leaning_from(seed);
        if let Self::Leaning(leaning) = &mut fill {
            leaning.make_structured();
        }
        fill
    }

    /// The next value that was given, if there is one left.
    #[cfg_attr(fuzzing, inline(always))]
    pub(super) fn given(&mut self, domain: Domain) -> Option<i128> {
        match self {
            Self::Uniform(random) => Some(random.uniform(domain)),
            Self::Leaning(_) | Self::Constant(_) => None,
            Self::Replay(values) | Self::Counting(values) => {
                values.next().map(|value| domain.clamp(value))
            }
            Self::Bytes(bytes, _) => (bytes.len() > 0).then(|| read(bytes, domain)),
        }
    }

    /// A value when none was given. These may be the same for ever.
    pub(super) fn invented(&mut self, domain: Domain, tape: Option<&Tape>) -> i128 {
        match self {
            Self::Leaning(leaning) => leaning.value(domain, tape.expect("leaning is recorded")),
            Self::Constant(u64::MAX) if !matches!(domain.kind, Kind::Float(_)) => domain.hi,
            Self::Constant(place) => protocol::uniform(domain, || *place),
            Self::Counting(_) => domain.lo,
            Self::Bytes(_, Some(rest)) => rest.invented(domain, tape),
            Self::Uniform(_) | Self::Replay(_) | Self::Bytes(_, None) => domain.simplest(),
        }
    }
}

/// Reads a value at its type's width, and keeps it if it is in range: libFuzzer finds a magic
/// number only if its bytes stand in the input as they are.
fn read(bytes: &mut impl Iterator<Item = u8>, domain: Domain) -> i128 {
    let width = width(domain);
    let mut raw = [0; 16];
    raw[..width].fill_with(|| bytes.next().unwrap_or(0));
    let raw = u128::from_le_bytes(raw);
    let unused = 128 - 8 * width;
    let signed = (raw as i128) << unused >> unused;
    let value = match domain.kind {
        // Sign and magnitude, where the tape has two's complement.
        Kind::Float(_) if signed < 0 => signed ^ (i128::MAX >> unused),
        _ if domain.lo < 0 => signed,
        _ => raw as i128,
    };
    if domain.contains(value) {
        value
    } else {
        domain.wrap(raw)
    }
}

/// Adds the bytes that are read as these choices.
#[cfg(any(fuzzing, test))]
#[cfg_attr(
    fuzzing,
    unsafe(export_name = "__sanitizer_bakeoff_write"),
    inline(never)
)]
pub(crate) fn write(bytes: &mut Vec<u8>, choices: &[protocol::Choice]) {
    for &protocol::Choice { value, domain } in choices {
        let width = width(domain);
        let raw = match domain.kind {
            Kind::Float(_) if value < 0 => value ^ (i128::MAX >> (128 - 8 * width)),
            _ => value,
        };
        let end = bytes.len() + width;
        bytes.extend(raw.to_le_bytes());
        bytes.truncate(end);
    }
}

#[inline]
fn width(domain: Domain) -> usize {
    match domain.kind {
        Kind::Int(_) if domain.lo >= 0 && domain.hi <= u8::MAX.into() => 1,
        Kind::Int(width) => width.into(),
        Kind::Char | Kind::Float(Precision::Single) => 4,
        Kind::Float(Precision::Double) => 8,
    }
}
