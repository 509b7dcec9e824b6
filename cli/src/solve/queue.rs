//! `bakeoff solve queue`

use bakeoff::internal::Listing;
use bakeoff_impls::queue::{self, MAX_BUILT_RING, Task, problem};

use super::call::{USUAL_STACK, call, refusal};
use super::{Answer, Input};

/// The longest expected run that starts without `--wait`, in seconds.
const LONGEST_RUN: f64 = 60.0;

pub fn solve(input: Input, contender: Option<Listing>, wait: bool) -> Answer {
    let list = input.parse_queue()?;
    let Some(contender) = contender else {
        let rotations = list.count_rotations();
        return Ok(rotations
            .map_err(|error| input.with_file_name(error))?
            .to_string());
    };
    let task = list
        .into_task()
        .map_err(|error| input.with_file_name(error))?;
    if let Some(work) = Work::of(&contender.name, &task)?
        && work.seconds() > LONGEST_RUN
        && !wait
    {
        let (count, what, time) = (work.count, work.what, roughly(work.seconds()));
        let why = format!("would need {count} {what}, roughly {time} (--wait runs it anyway)");
        return Err(refusal(&contender.name, &why).into());
    }
    let size = task.targets().len();
    Ok(call(problem::queue, &contender, task, size, USUAL_STACK)??.to_string())
}

fn best(task: &Task) -> Result<u128, queue::Error> {
    queue::count_rotations(task.ring(), task.targets())
}

/// What a quadratic contender has to do. It is counted and not timed, so that whether an input is
/// refused does not depend on the machine or its load.
struct Work {
    count: u128,
    what: &'static str,
    /// A round figure for an optimised build.
    per_second: f64,
}

impl Work {
    /// There is none for a contender that is fast at any size.
    fn of(name: &str, task: &Task) -> Result<Option<Self>, Box<dyn std::error::Error>> {
        let (ring, targets) = (task.ring(), task.targets().len() as u128);
        let (count, what, per_second) = match name {
            "linked-list" | "vecdeque" if ring > MAX_BUILT_RING => {
                let why = format!(
                    "builds the ring, so it takes N up to {MAX_BUILT_RING}, and this one is {ring}"
                );
                return Err(refusal(name, &why).into());
            }
            "linked-list" => (best(task)?, "rotations", 1e8),
            "vecdeque" => (best(task)?, "rotations", 5e8),
            "index-arithmetic" => (targets * targets.saturating_sub(1) / 2, "comparisons", 2e9),
            _ => return Ok(None),
        };
        Ok(Some(Self {
            count,
            what,
            per_second,
        }))
    }

    fn seconds(&self) -> f64 {
        self.count as f64 / self.per_second
    }
}

fn roughly(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3_600.0, "hours"), (60.0, "minutes")];
    let unit = units
        .into_iter()
        .find(|&(length, _)| seconds >= 2.0 * length);
    let (length, name) = unit.unwrap_or((1.0, "seconds"));
    format!("{:.0} {name}", seconds / length)
}
