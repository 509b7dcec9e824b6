//! The problem's pictures of its contenders' outputs.

use std::rc::Rc;

use crate::check::{Interrupted, Verified};
use crate::driver::contest::Contest;
use crate::driver::progress::Progress;
use crate::measure::Inputs;
use crate::results::{Picture, Verdict};
use crate::worker::{Party, Stop};

impl Contest {
    pub fn collect_pictures(&mut self, progress: &Progress) -> Result<(), Interrupted> {
        let problem = Rc::clone(&self.problem);
        let rivals = self.selection.rivals(&problem);
        for (index, picture) in problem.pictures.iter().enumerate() {
            let shape = problem.shape_named(&picture.shape);
            let Some((shape, contenders)) = rivals.iter().find(|(s, _)| Some(*s) == shape) else {
                continue;
            };
            let inputs = Inputs::new(*shape, picture.size, self.results.run.seed, false).first(1);
            let outcome = (self.passing(&inputs, contenders.clone()))
                .and_then(|contenders| self.add_pictures(index, &inputs, &contenders));
            self.tell_failures(progress);
            outcome?;
        }
        self.meter.rest();
        Ok(())
    }

    /// Those that the check passes on a picture's input, which it may not have met yet.
    fn passing(
        &mut self,
        inputs: &Inputs,
        mut contenders: Vec<usize>,
    ) -> Result<Vec<usize>, Interrupted> {
        contenders.retain(|&index| {
            self.verdict(index) == Verdict::Agrees
                && inputs.size <= self.problem.contenders[index].max_size
        });
        let answers = self.check.verify(&inputs.cases(), &contenders);
        self.take_verdicts();
        let passed = (contenders.into_iter().zip(answers?))
            .filter(|(_, answer)| matches!(answer, Verified::Agrees | Verified::Alone));
        Ok(passed.map(|(index, _)| index).collect())
    }

    /// Contenders whose pictures are equal share one.
    fn add_pictures(
        &mut self,
        picture: usize,
        inputs: &Inputs,
        contenders: &[usize],
    ) -> Result<(), Interrupted> {
        let mut pictures: Vec<Picture> = Vec::new();
        for &index in contenders {
            let name = self.problem.contenders[index].name.clone();
            match self.meter.picture(inputs, index, picture) {
                Ok(Some(svg)) => match pictures.iter_mut().find(|same| same.svg == svg) {
                    Some(same) => same.contenders.push(name),
                    None => pictures.push(Picture {
                        shape: self.problem.shapes[inputs.shape].name.clone(),
                        size: inputs.size,
                        contenders: vec![name],
                        svg,
                    }),
                },
                Ok(None) => {}
                Err(Stop::Died(death))
                    if death.party == Party::Contender(index) && death.verdict.ran_out() => {}
                Err(Stop::Died(death)) => {
                    self.fault(&death, inputs.shape, inputs.size);
                    break;
                }
                Err(Stop::Interrupted) => return Err(Interrupted),
            }
        }
        self.results.pictures.extend(pictures);
        Ok(())
    }
}
