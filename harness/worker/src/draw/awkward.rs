//! The awkward values of each kind of choice. A value may fall outside the domain; callers check.

use protocol::{AWKWARD_CHARS, Domain, Kind, Precision, Random};

const FLOATS: [f64; 8] = [
    0.0,
    0.0,
    1.0,
    0.5,
    0.1,
    f64::INFINITY,
    f64::NAN,
    f64::EPSILON,
];

pub(crate) fn edge(random: &mut Random, domain: Domain) -> Option<i128> {
    let inward = random.pick(&[0, 0, 0, 1, 1, 2]);
    match domain.kind {
        Kind::Char => {
            let character = AWKWARD_CHARS
                .chars()
                .nth(random.below(AWKWARD_CHARS.chars().count()))?;
            Some(u32::from(character).into())
        }
        Kind::Float(precision) if !random.one_in(4) => {
            let magnitude = match random.below(5) {
                0 => random.pick(&extremes(precision)),
                _ => random.pick(&FLOATS),
            };
            Some(precision.encode(signed(random, domain, magnitude)))
        }
        _ => match random.below(8) {
            0..=2 => domain.lo.checked_add(inward),
            3..=5 => domain.hi.checked_sub(inward),
            6 if domain.lo >= 0 => Some(domain.hi / 2 + inward),
            _ => Some(random.pick(&[0, 0, -1, 1])),
        },
    }
}

/// The largest finite float, the smallest normal one and the smallest of all.
fn extremes(precision: Precision) -> [f64; 3] {
    let normal = match precision {
        Precision::Single => f32::MIN_POSITIVE.into(),
        Precision::Double => f64::MIN_POSITIVE,
    };
    let [largest, smallest] = [precision.largest(), 1].map(|it| precision.decode(it));
    [largest, normal, smallest]
}

pub(crate) fn top(random: &mut Random, domain: Domain) -> i128 {
    let hi = match domain.kind {
        Kind::Float(precision) => domain.hi.min(precision.largest()),
        _ => domain.hi,
    };
    hi.saturating_sub(random.pick(&[0, 0, 0, 1, 2]))
}

pub(crate) fn power(random: &mut Random, domain: Domain) -> i128 {
    let nudge = random.pick(&[-1, 0, 1]);
    if let Kind::Float(precision) = domain.kind {
        let magnitude = 2f64.powi(random.below(70) as i32 - 4);
        return precision.encode(signed(random, domain, magnitude)) + nudge;
    }
    let bits = bits(domain);
    let power = match random.below(4) {
        0 => 10i128.pow(random.below(bits * 3 / 10 + 1) as u32),
        _ => 1 << random.below(bits),
    };
    signed(random, domain, power) + nudge
}

pub(crate) fn small(random: &mut Random, domain: Domain, reach: u8) -> i128 {
    let magnitude = random.below(usize::from(reach) + 1) as i128;
    match domain.kind {
        Kind::Char if reach < 26 => i128::from(b'a') + magnitude,
        Kind::Char => i128::from(b' ') + magnitude,
        Kind::Float(precision) => {
            let unit = random.pick(&[1.0, 1.0, 0.5, 0.1]);
            precision.encode(signed(random, domain, magnitude as f64 * unit))
        }
        Kind::Int(_) => from_simplest(random, domain, magnitude),
    }
}

pub(crate) fn magnitude(random: &mut Random, domain: Domain) -> i128 {
    let raw = u128::from(random.word()) << 64 | u128::from(random.word());
    if let Kind::Float(_) = domain.kind {
        return domain.wrap(raw);
    }
    let bits = (128 - domain.span().leading_zeros() as usize).clamp(1, 127);
    let magnitude = (raw >> (127 - random.below(bits))) as i128;
    from_simplest(random, domain, magnitude)
}

/// `value` moved a little, negated, or with one bit flipped.
pub(crate) fn near(random: &mut Random, value: i128) -> Option<i128> {
    match random.below(8) {
        0 => value.checked_neg(),
        1 => Some(value ^ 1 << random.below(8)),
        2 => Some(value ^ 1 << random.below(64)),
        _ => value.checked_add(random.pick(&[1, -1, 1, -1, 1, -1, 2, -2, 3, -4])),
    }
}

/// The bits in the largest magnitude of the domain, at least 1 and at most 127.
fn bits(domain: Domain) -> usize {
    let largest = domain.lo.unsigned_abs().max(domain.hi.unsigned_abs());
    (128 - largest.leading_zeros() as usize).clamp(1, 127)
}

fn from_simplest(random: &mut Random, domain: Domain, magnitude: i128) -> i128 {
    (domain.simplest()).saturating_add(signed(random, domain, magnitude))
}

/// `magnitude`, with a sign that the domain allows.
fn signed<T: std::ops::Neg<Output = T>>(random: &mut Random, domain: Domain, magnitude: T) -> T {
    let is_negative = domain.lo < 0 && (domain.hi <= 0 || random.one_in(2));
    if is_negative { -magnitude } else { magnitude }
}
