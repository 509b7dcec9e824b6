//! Timing the executables that a baseline keeps, in the same rounds as today's.

use protocol::{Case, Runner, Stop};
use results::{Point, Purpose};

use super::lane::Lane;
use super::{Meter, TimedPoint};

/// One of a baseline's runs of a problem, and what calls the executable that made it.
pub struct Baseline {
    pub points: Vec<Point>,
    /// The name of that executable.
    pub file: String,
    pub runner: Box<dyn Runner>,
}

impl Baseline {
    /// Whether it timed a contender at a declared point like this, if it has that row.
    fn has_timed(&self, like: &Point, contender: &str) -> Option<bool> {
        let place = |it: &Point| (it.shape.clone(), it.size, it.purpose == Purpose::Declared);
        let point = self.points.iter().find(|it| place(it) == place(like))?;
        let row = point.rows.iter().find(|it| it.contender == contender)?;
        Some(row.status.is_timed() && like.purpose == Purpose::Declared)
    }

    fn require_input(&mut self, case: &Case, fingerprint: Option<u64>) -> Result<(), Stop> {
        let own = self.runner.fingerprint(case);
        self.runner.restart();
        let other = || Stop::Unavailable("its shape makes other inputs than today's".into());
        (own? == fingerprint).then_some(()).ok_or_else(other)
    }
}

impl Meter<'_> {
    /// One for each contender that a baseline has timed at this point, on the same inputs.
    pub(super) fn lanes_of_baselines(&mut self, point: &TimedPoint) -> Result<Vec<Lane>, Stop> {
        let mut lanes = Vec::new();
        // Both builds would start today's files.
        for &timed in point.timed.iter().filter(|it| it.started.is_none()) {
            let (name, like) = (
                &self.problem.contenders[timed.contender].name,
                &self.own.points[point.index],
            );
            let mut all = self.own.baselines.iter().enumerate();
            if let Some((place, true)) =
                all.find_map(|(at, it)| Some((at, it.has_timed(like, name)?)))
            {
                let today = self.referee.runner_mut().fingerprint(&point.pool[0])?;
                match self.own.baselines[place].require_input(&point.pool[0], today) {
                    Ok(()) => lanes.push(Lane::new(point, timed, Some(place))),
                    Err(stop) => self.note_lost_baseline(stop)?,
                }
            }
        }
        Ok(lanes)
    }

    pub(super) fn note_lost_baseline(&mut self, stop: Stop) -> Result<(), Stop> {
        let cause = match stop {
            Stop::Failed(failure) => format!("it {}", failure.detail),
            Stop::Unavailable(cause) => cause,
            Stop::Interrupted => return Err(stop),
        };
        let (name, cause) = (&self.problem.name, cause.trim_end_matches('.'));
        self.own.note(format!(
            "In {name}, the baseline's executable could not be timed everywhere: {cause}."
        ));
        Ok(())
    }
}
