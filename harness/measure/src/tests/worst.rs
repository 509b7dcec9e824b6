//! The search for slow inputs.

use std::cell::Cell;
use std::time::Duration;

use results::{Checked, Verdict};
use worker::{Problem, fake};

use super::measure;

/// The check, after a search, of a contender whose call takes so many microseconds.
fn searched(micros: impl Fn(&[u32]) -> u64 + 'static) -> Checked {
    let problem = Problem::new("lists")
        .shape("any", |d, n| d.vec(n, |d| d.any::<u32>()))
        .sizes([64])
        .check_up_to(2)
        .reference("steady", |v| {
            fake::spend(Duration::from_micros(10));
            v.len()
        })
        .contender("uneven", move |v| {
            fake::spend(Duration::from_micros(micros(v)));
            v.len()
        });
    let mut meter = measure(problem);
    meter.meter().find_worst(Duration::from_secs(1)).unwrap();
    let checked = meter.check.checked();
    assert_eq!(checked.contenders[0].worst, None);
    checked
}

fn is_rising(values: &[u32]) -> bool {
    values.len() == 64 && values.is_sorted_by(|a, b| a < b)
}

#[test]
fn a_slowdown_is_reported_from_three_times_and_a_warning_from_ten() {
    for (micros, slowdown, warnings) in [(20, None, 0), (50, Some(5.0), 0), (200, Some(20.0), 1)] {
        let checked = searched(move |v| if is_rising(v) { micros } else { 10 });
        let worst = checked.contenders[1].worst.as_ref();
        assert_eq!(worst.map(|it| it.slowdown), slowdown);
        assert!(worst.is_none_or(|it| (&*it.shape, it.size, it.was_stopped) == ("any", 64, false)));
        assert_eq!((checked.passed(), checked.warnings.len()), (true, warnings));
    }
}

#[test]
fn a_call_that_is_delayed_a_few_times_is_not_confirmed() {
    // A time takes two calls.
    for (delayed_calls, micros) in [(2, 1_000), (4, 4_000), (12, 500), (12, 4_000)] {
        let calls = Cell::new(0);
        let is_delayed = move || calls.replace(calls.get() + 1) < delayed_calls;
        let checked = searched(move |v| match is_rising(v) && is_delayed() {
            true => micros,
            false => 10,
        });
        assert_eq!(checked.contenders[1].worst, None, "{delayed_calls} calls");
    }
}

#[test]
fn a_call_that_has_to_be_stopped_is_a_warning_and_a_crash_a_failure() {
    let checked = searched(|v| if is_rising(v) { 2_000_000 } else { 10 });
    assert!(checked.passed() && checked.contenders[1].worst.as_ref().unwrap().was_stopped);
    assert!(checked.warnings[0].contains("`uneven` takes over "));

    let checked = searched(|v| (is_rising(v).then(|| fake::crash(Verdict::Abort)), 10).1);
    assert_eq!(checked.contenders[1].verdict, Verdict::Abort);
}
