//! Whether a point's inputs come again, so that the first meeting with one has to be timed by itself.

use std::rc::Rc;

use protocol::{Case, Recipe, Stop};

use super::{Meter, TimedPoint, Variety};

pub(super) const MOST_INPUTS: usize = 16_384;

impl Meter<'_> {
    pub(super) fn variety(&mut self, point: &TimedPoint) -> Result<Variety, Stop> {
        let (shape, size) = point.place();
        if self.problem.shapes[shape].is_fixed() {
            return Ok(Variety::One(self.unlike(point)?));
        }
        let count = MOST_INPUTS.min(4 * point.pool.len());
        self.own.loaded = match point.is_sifted {
            true => self.sift(point, 0, count)?,
            false => self.cases(shape, size).take(count).collect(),
        };
        let (runner, cases) = (&mut self.referee.runner_mut(), &self.own.loaded);
        let distinct = runner.distinct(cases)?;
        Ok(match distinct.len() {
            count if count == cases.len() => Variety::Endless,
            // A `Debug` may hide what differs, and then the choices have to tell. Those of a larger
            // input may not fit in memory.
            1 if size <= 1 << 20 && runner.digest(&cases[0])? != runner.digest(&cases[1])? => {
                Variety::Endless
            }
            1 => Variety::One(self.unlike(point)?),
            count => Variety::Few(distinct, 2 * count <= cases.len()),
        })
    }

    /// An input that all take, and that is not the point's only one. None is larger, which might take too long.
    fn unlike(&mut self, point: &TimedPoint) -> Result<Option<Case>, Stop> {
        let (problem, only) = (Rc::clone(&self.problem), &point.pool[0]);
        for shape in std::iter::once(only.shape).chain(0..problem.shapes.len()) {
            let sizes = problem.checked_sizes(&problem.shapes[shape]);
            let size = match shape == only.shape {
                true => (only.size / 2).max(*sizes.start()),
                false => (only.size.min(8)).clamp(*sizes.start(), *sizes.end()),
            };
            if size > only.size || (shape, size) == point.place() {
                continue;
            }
            self.own.loaded = vec![Case::new(shape, size, Recipe::Uniform(0)), only.clone()];
            let runner = &mut self.referee.runner_mut();
            if runner.distinct(&self.own.loaded)?.len() == 2
                && runner.survey(&self.own.loaded[..1], &point.contenders())? == [[0; 0]]
            {
                return Ok(Some(self.own.loaded[0].clone()));
            }
        }
        Ok(None)
    }
}
