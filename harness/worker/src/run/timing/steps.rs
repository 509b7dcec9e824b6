//! Timing a data structure's operations one by one.
//!
//! Each input is run several times, and a step takes the median of its own times. So a pause that
//! recurs at one step, such as a table's growth, counts, and one that does not is noise.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Write};
use std::time::{Duration, Instant};

use protocol::{Party, StepTimes, Stop};

use super::{Subject, clock};

const REPEATS: usize = 5;

/// Inputs are taken until they have this many steps, or have taken this long.
const STEPS: usize = 20_000;
const TIME: Duration = Duration::from_millis(10);

/// The name that a value's text begins with. An operation that is a number or a tuple has none.
fn kind_of(op: &dyn Debug) -> String {
    struct Name(String);
    impl Write for Name {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let end = text.find(|it: char| !it.is_alphanumeric() && it != '_');
            self.0.push_str(&text[..end.unwrap_or(text.len())]);
            end.map_or(Ok(()), |_| Err(fmt::Error))
        }
    }
    let mut name = Name(String::new());
    // It fails once the name has ended.
    let _ = write!(name, "{op:?}");
    if name.0.starts_with(char::is_uppercase) {
        name.0
    } else {
        "step".into()
    }
}

pub(in crate::run) fn time(subject: Subject) -> Result<Vec<StepTimes>, Stop> {
    let Some(call) = &subject.problem.functions[subject.contender].steps else {
        return Ok(Vec::new());
    };
    let run = |place: usize, visit: &mut dyn FnMut(Duration, &dyn Debug)| {
        subject.activity.set_inputs(place..place + 1);
        (subject.activity).guard(Party::Contender(subject.contender), || {
            call(&subject.pool[place], visit)
        })
    };
    // The first pass names the steps, and warms up.
    let (start, mut kinds, mut inputs) = (Instant::now(), Vec::new(), 0);
    while inputs < subject.pool.len() && kinds.len() < STEPS && start.elapsed() < TIME {
        run(inputs, &mut |_, op| kinds.push(kind_of(op)))?;
        inputs += 1;
    }
    let mut times = vec![[Duration::ZERO; REPEATS]; kinds.len()];
    for repeat in 0..REPEATS {
        let mut steps = times.iter_mut();
        (0..inputs).try_for_each(|it| {
            run(it, &mut |took, _| {
                steps.next().into_iter().for_each(|it| it[repeat] = took)
            })
        })?;
    }
    Ok(by_kind(kinds.into_iter().zip(times), *clock::OVERHEAD))
}

fn by_kind(
    steps: impl Iterator<Item = (String, [Duration; REPEATS])>,
    overhead: Duration,
) -> Vec<StepTimes> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (kind, mut times) in steps {
        times.sort_unstable();
        all.entry(kind).or_default().push(
            times[REPEATS / 2]
                .saturating_sub(overhead)
                .as_nanos()
                .max(1) as f64,
        );
    }
    let of_kind = |(kind, mut times): (String, Vec<f64>)| {
        times.sort_unstable_by(f64::total_cmp);
        let count = times.len();
        StepTimes {
            kind,
            ns: times.iter().sum::<f64>() / count as f64,
            p99_ns: times[(99 * count).div_ceil(100) - 1],
            max_ns: times[count - 1],
        }
    };
    all.into_iter().map(of_kind).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_counts_only_if_it_recurs_at_its_step() {
        let step = |place| {
            let times = match place {
                7 => [5_010; REPEATS],
                8 => [110, 9_000_000, 110, 110, 110],
                _ => [110; REPEATS],
            };
            (
                kind_of(&Some(place).filter(|&it| it < 200)),
                times.map(Duration::from_nanos),
            )
        };
        let all = by_kind((0..201).map(step), Duration::from_nanos(10));
        let figures = Vec::from_iter(
            all.iter()
                .map(|it| (&*it.kind, it.ns, it.p99_ns, it.max_ns)),
        );
        assert_eq!(
            figures,
            [
                ("None", 100.0, 100.0, 100.0),
                ("Some", 124.5, 100.0, 5_000.0)
            ]
        );
        assert_eq!(kind_of(&(1, 2)), "step");
    }
}
