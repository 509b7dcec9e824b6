//! What a call of a program uses. It has no heap or stack that we can see.

use std::time::{Duration, Instant};

use protocol::{Profile, ProgramUse, Stop};

use super::{Subject, clock};
use crate::problem::{Calls, Receiver};
use crate::run::program::{Context, Purpose};

/// A start-up is the quickest of so many, or of as many as fit in this time.
const STARTUPS: usize = 7;
const STARTUPS_TIME: Duration = Duration::from_millis(300);

pub(in crate::run) fn profile(subject: Subject, context: &Context) -> Result<Profile, Stop> {
    let (mut profile, mut outcome, mut output) = (Profile::default(), Ok(()), None);
    let keep: Receiver = &mut |slot| output = slot.take();
    profile.time =
        clock::wall(&mut || outcome = subject.run(Calls::new(0, 1, 1), &mut |work| work(), keep));
    outcome?;
    subject.add_output_figures(&mut profile, output)?;

    let call = |purpose| {
        let usual = context.purpose.replace(purpose);
        let outcome = subject.run_unfinished(0, 1, &mut |work| work());
        context.purpose.set(usual);
        outcome
    };
    let (start, mut startups) = (Instant::now(), Vec::new());
    for _ in (0..STARTUPS).take_while(|_| start.elapsed() < STARTUPS_TIME) {
        let outcome = call(Purpose::StartUp);
        match context.startup.take() {
            Some(startup) => startups.push(startup),
            None => outcome?,
        }
    }
    call(Purpose::PeakMemory)?;
    profile.program = Some(ProgramUse {
        startup_ns: startups.iter().min().map(|it| it.as_nanos() as f64),
        peak_bytes: context.peak_bytes.take().map(|it| it as u64),
    });
    Ok(profile)
}
