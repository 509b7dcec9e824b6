//! How a contender's work grows with size.
//!
//! Caches bend times, so a class comes from instruction counts: `a + c * f(n)` is fitted to the
//! larger half of the sizes, and every other curve has to fit at least twice as badly. `O(1)` needs
//! counts that stay within `RESOLUTION` and do not end on a rise.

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

/// The classes that are reported, each `n^power * (log n)^logs` for its `[power, logs]`.
const CLASSES: [(&str, [f64; 2]); 5] = [
    ("log n", [0.0, 1.0]),
    ("n", [1.0, 0.0]),
    ("n log n", [1.0, 1.0]),
    ("n^2", [2.0, 0.0]),
    ("n^3", [3.0, 0.0]),
];

/// Powers of `n` that are never reported. They win when the truth lies between two classes.
const UNNAMED_POWERS: [f64; 10] = [0.25, 0.5, 0.75, 1.25, 1.5, 1.75, 2.5, 2.8, 3.5, 4.0];

/// The same for powers of `log n`: those that go with `n^0`, `n^1`, `n^2` and `n^3`.
const UNNAMED_LOGS: [&[f64]; 4] = [&[0.25, 2.0], &[-1.0, 0.25, 2.0], &[-1.0, 1.0], &[1.0]];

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

/// The class of instruction counts, sorted by size, if one fits and no other curve comes close.
pub fn class(counts: &[(usize, f64)]) -> Option<&'static str> {
    let counts = larger_half(counts, FEWEST_SIZES, WANTED_SPAN);
    let (&(largest, last), earlier) = counts.split_last()?;
    if counts.len() < FEWEST_SIZES || largest / counts[0].0 < NARROWEST_SPAN {
        return None;
    }
    let most_earlier = earlier.iter().map(|&(_, count)| count).fold(0.0, f64::max);
    let least = earlier.iter().map(|&(_, count)| count).fold(last, f64::min);
    // A count that still rises, however little, may be a large constant plus anything.
    if last <= most_earlier && most_earlier <= least * (1.0 + RESOLUTION) {
        return Some("1");
    }
    let mut fits = Vec::from(CLASSES.map(|(name, curve)| (error(curve, &counts), Some(name))));
    fits.extend(UNNAMED_POWERS.map(|power| (error([power, 0.0], &counts), None)));
    for (power, logs) in (0..).map(f64::from).zip(UNNAMED_LOGS) {
        fits.extend(logs.iter().map(|&it| (error([power, it], &counts), None)));
    }
    fits.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let ((error, name), (runner_up, _)) = (fits[0], fits[1]);
    name.filter(|_| error < TOLERANCE && runner_up >= 2.0 * error.max(RESOLUTION))
}

/// The largest relative error of the best fit of `a + c * curve(n)` with a positive `c`.
fn error([power, logs]: [f64; 2], counts: &[(f64, f64)]) -> f64 {
    let samples: Vec<_> = (counts.iter())
        .map(|&(n, count)| (n.powf(power) * n.ln().powf(logs), count))
        .collect();
    match fit_line(&samples, |count| count.powi(-2)) {
        Some((a, c)) if c > 0.0 => (samples.iter())
            .map(|(x, y)| ((a + c * x) / y - 1.0).abs())
            .fold(0.0, f64::max),
        _ => f64::INFINITY,
    }
}

/// The slope on log-log axes of times, sorted by size.
pub fn slope(times: &[(usize, f64)]) -> Option<f64> {
    let times = larger_half(times, 2, NARROWEST_SPAN);
    let logs: Vec<_> = times.iter().map(|(n, ns)| (n.ln(), ns.ln())).collect();
    fit_line(&logs, |_| 1.0).map(|(_, slope)| slope)
}

/// The intercept and slope of the least-squares line through samples `(x, y)`, each with the
/// `weight` of its `y`.
fn fit_line(samples: &[(f64, f64)], weight: fn(f64) -> f64) -> Option<(f64, f64)> {
    let total: f64 = samples.iter().map(|&(_, y)| weight(y)).sum();
    let mean = |of: &dyn Fn(f64, f64) -> f64| {
        let weighted = samples.iter().map(|&(x, y)| weight(y) * of(x, y));
        weighted.sum::<f64>() / total
    };
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let slope = mean(&|x, y| (x - mean_x) * (y - mean_y)) / mean(&|x, _| (x - mean_x).powi(2));
    slope
        .is_finite()
        .then_some((mean_y - slope * mean_x, slope))
}
