//! What a pool holds: how much work, and the first few inputs with their outputs.

use protocol::{Example, Party, Preview, Stop, text};

use super::InProcess;
use crate::problem::{Value, Work};

/// Examples are added while there are fewer than so many, and their text is shorter than so much.
const MOST_EXAMPLES: usize = 8;
const ENOUGH_BYTES: usize = 300;

/// The most that is shown of one input or output.
const LONGEST: usize = 160;

impl InProcess {
    pub(super) fn preview(&self, contender: usize) -> Result<Preview, Stop> {
        let problem = &self.problem;
        let mean = |work: &Work| {
            self.inputs
                .iter()
                .map(|input| work(input) as f64)
                .sum::<f64>()
                / self.inputs.len() as f64
        };
        let work =
            (self.activity).guard(Party::Describer, || problem.throughput.as_ref().map(mean))?;
        let (mut examples, mut bytes) = (Vec::new(), 0);
        for (place, input) in self.inputs.iter().enumerate().take(MOST_EXAMPLES) {
            self.activity.set_inputs(place..place + 1);
            let call = || problem.functions[contender].call(input);
            let output = self.activity.guard(Party::Contender(contender), call)?;
            let texts = || [input, &output].map(|it| self.start_of(it));
            // A `Debug` that panics is a fault only where a failure has to be shown.
            let Ok([input, output]) = self.activity.guard(Party::Describer, texts) else {
                break;
            };
            bytes += input.len() + output.len();
            examples.push(Example { input, output });
            if bytes >= ENOUGH_BYTES {
                break;
            }
        }
        Ok(Preview { work, examples })
    }

    fn start_of(&self, value: &Value) -> String {
        let (start, is_whole) = text::start(value, text::Extent::new(LONGEST, self.problem.limits));
        text::one_line(start.chars().chain((!is_whole).then_some('…')))
    }
}
