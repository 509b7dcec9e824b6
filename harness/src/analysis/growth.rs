//! How a contender's work grows with size.

/// A class is named only if it misses no count by more than this fraction.
const TOLERANCE: f64 = 0.05;
/// Fits closer than this are all equally good: the counts vary as much with the input.
const RESOLUTION: f64 = 0.0025;

/// A fit has two parameters, so it takes three sizes to test one.
const FEWEST_SIZES: usize = 3;
/// The least factor between the smallest and the largest size of a fit.
const NARROWEST_SPAN: f64 = 8.0;
/// A fit takes in smaller sizes until it spans this factor. Over less, noise can pass for a `log n`.
const WANTED_SPAN: f64 = 16.0;

/// `n^power * (log n)^logs`.
struct Curve {
    name: Option<&'static str>,
    power: f64,
    logs: f64,
}

const fn named(name: &'static str, power: f64, logs: f64) -> Curve {
    Curve {
        name: Some(name),
        power,
        logs,
    }
}

/// A curve that is never reported. It is there to win when the truth lies between two classes.
const fn decoy(power: f64, logs: f64) -> Curve {
    Curve {
        name: None,
        power,
        logs,
    }
}

const CURVES: [Curve; 23] = [
    decoy(0.0, 0.25),
    named("log n", 0.0, 1.0),
    decoy(0.0, 2.0),
    decoy(0.25, 0.0),
    decoy(0.5, 0.0),
    decoy(0.75, 0.0),
    decoy(1.0, -1.0),
    named("n", 1.0, 0.0),
    decoy(1.0, 0.25),
    named("n log n", 1.0, 1.0),
    decoy(1.0, 2.0),
    decoy(1.25, 0.0),
    decoy(1.5, 0.0),
    decoy(1.75, 0.0),
    decoy(2.0, -1.0),
    named("n^2", 2.0, 0.0),
    decoy(2.0, 1.0),
    decoy(2.5, 0.0),
    decoy(2.8, 0.0),
    named("n^3", 3.0, 0.0),
    decoy(3.0, 1.0),
    decoy(3.5, 0.0),
    decoy(4.0, 0.0),
];

/// What can be said of one contender on one shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Growth {
    /// The class of its instruction counts, if one fits and no other comes close.
    pub class: Option<&'static str>,
    /// The slope of its time against size on log-log axes. Caches bend it, so it names no class.
    pub slope: Option<f64>,
}

impl Growth {
    /// Both series are sorted by size.
    pub fn new(instructions: &[(usize, f64)], times: &[(usize, f64)]) -> Self {
        Self {
            class: class(&larger_half(instructions, FEWEST_SIZES, WANTED_SPAN)),
            slope: slope(&larger_half(times, 2, NARROWEST_SPAN)),
        }
    }
}

/// Small sizes are mostly overhead. Sizes under 2 have no useful logarithm.
fn larger_half(series: &[(usize, f64)], at_least: usize, span: f64) -> Vec<(f64, f64)> {
    let usable = series
        .iter()
        .filter(|&&(size, value)| size >= 2 && value > 0.0);
    let mut usable: Vec<_> = usable.map(|&(size, value)| (size as f64, value)).collect();
    let largest = usable.last().map_or(0.0, |&(size, _)| size);
    let too_close = usable
        .iter()
        .filter(|&&(size, _)| size * span > largest)
        .count();
    let kept = usable.len().div_ceil(2).max(at_least).max(too_close + 1);
    usable.split_off(usable.len().saturating_sub(kept))
}

fn class(counts: &[(f64, f64)]) -> Option<&'static str> {
    let (&(largest, last), earlier) = counts.split_last()?;
    if counts.len() < FEWEST_SIZES || largest / counts[0].0 < NARROWEST_SPAN {
        return None;
    }
    let most_earlier = earlier.iter().map(|&(_, count)| count).fold(0.0, f64::max);
    let least = counts
        .iter()
        .map(|&(_, count)| count)
        .fold(f64::INFINITY, f64::min);
    // A count that still rises, however little, may be a large constant plus anything.
    if last <= most_earlier && most_earlier <= least * (1.0 + RESOLUTION) {
        return Some("1");
    }
    let mut fits: Vec<_> = CURVES
        .iter()
        .map(|curve| (curve.error(counts), curve.name))
        .collect();
    fits.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let ((error, name), (runner_up, _)) = (fits[0], fits[1]);
    name.filter(|_| error < TOLERANCE && runner_up >= 2.0 * error.max(RESOLUTION))
}

impl Curve {
    /// The largest relative error of the best fit of `a + c * self(n)` with a positive `c`.
    fn error(&self, counts: &[(f64, f64)]) -> f64 {
        let at = |n: f64| n.powf(self.power) * n.ln().powf(self.logs);
        let samples: Vec<_> = (counts.iter())
            .map(|&(n, count)| Sample {
                x: at(n),
                y: count,
                weight: count.powi(-2),
            })
            .collect();
        match fit_line(&samples) {
            Some((a, c)) if c > 0.0 => samples
                .iter()
                .map(|s| ((a + c * s.x) / s.y - 1.0).abs())
                .fold(0.0, f64::max),
            _ => f64::INFINITY,
        }
    }
}

fn slope(times: &[(f64, f64)]) -> Option<f64> {
    let samples = times.iter().map(|&(n, ns)| Sample {
        x: n.ln(),
        y: ns.ln(),
        weight: 1.0,
    });
    fit_line(&samples.collect::<Vec<_>>()).map(|(_, slope)| slope)
}

struct Sample {
    x: f64,
    y: f64,
    weight: f64,
}

/// The intercept and slope of the weighted least-squares line.
fn fit_line(samples: &[Sample]) -> Option<(f64, f64)> {
    let total: f64 = samples.iter().map(|s| s.weight).sum();
    let mean =
        |of: &dyn Fn(&Sample) -> f64| samples.iter().map(|s| s.weight * of(s)).sum::<f64>() / total;
    let (x, y) = (mean(&|s| s.x), mean(&|s| s.y));
    let slope = mean(&|s| (s.x - x) * (s.y - y)) / mean(&|s| (s.x - x).powi(2));
    slope.is_finite().then_some((y - slope * x, slope))
}
