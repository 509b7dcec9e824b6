//! The problem's pictures of its contenders' outputs.

use protocol::{Case, Failure, Party, Stop, catch};
use results::{Picture, Verdict};

use super::Meter;

impl Meter<'_> {
    /// Adds one of the problem's pictures, of those `contenders` that are right on its input.
    /// Contenders whose pictures are equal share one.
    pub fn add_pictures(
        &mut self,
        picture: usize,
        shape: usize,
        contenders: &[usize],
    ) -> Result<(), Stop> {
        let size = self.problem.pictures[picture].size;
        let case: Vec<_> = self.cases(shape, size).take(1).collect();
        let mut contenders = contenders.to_vec();
        contenders.retain(|&it| {
            self.referee.verdict(it).passes() && size <= self.problem.contenders[it].max_size
        });
        let statuses = self.referee.verify(&case, &contenders)?;
        let first = self.own.pictures.len();
        self.restart()?;
        for (&contender, (status, _)) in contenders.iter().zip(statuses) {
            if !status.is_timed() {
                continue;
            }
            let name = self.problem.contenders[contender].name.clone();
            match catch(self.svg(picture, &case[0], contender))? {
                Ok(Some(svg)) => match self.own.pictures[first..]
                    .iter_mut()
                    .find(|same| same.svg == svg)
                {
                    Some(same) => same.contenders.push(name),
                    None => self.own.pictures.push(Picture {
                        shape: self.problem.shapes[shape].name.clone(),
                        size,
                        contenders: vec![name],
                        svg,
                    }),
                },
                Ok(None) => {}
                Err(failure) if failure.party == Party::Contender(contender) => {
                    self.record(contender, failure, &case, &contenders)?;
                }
                Err(failure) => {
                    self.referee
                        .record_measuring_fault(&failure, &self.label(shape, size));
                    break;
                }
            }
        }
        self.referee.runner_mut().restart();
        Ok(())
    }

    fn svg(
        &mut self,
        picture: usize,
        case: &Case,
        contender: usize,
    ) -> Result<Option<String>, Stop> {
        let runner = &mut self.referee.runner_mut();
        runner.load(case, 0)?;
        let call = runner.call(contender)?;
        if let Some(message) = call.panic {
            return Err(Failure::new(Party::Contender(contender), Verdict::Panic, &message).into());
        }
        call.output
            .map(|output| runner.picture(output, picture))
            .transpose()
    }
}
