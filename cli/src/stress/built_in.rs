//! The inputs of hilbert and queue in their judges' formats, with our references' answers.

use bakeoff::{Draw, Problem};
use bakeoff_impls::hilbert::{self, Curve};
use bakeoff_impls::queue::{self, Task};

use super::job::Job;
use super::streams::{Input, Output};
use crate::problems::BuiltIn;
use crate::solve;

type Inputs = Problem<Input, Output>;

pub fn inputs(job: &Job, problem: BuiltIn, is_wide: bool) -> Result<Inputs, String> {
    let inputs = Problem::new(problem.name());
    let Some(file) = job.replayed() else {
        return Ok(match problem {
            BuiltIn::Hilbert => hilbert_shapes(inputs, is_wide).sizes(job.sizes_from([1])),
            _ => queue_shapes(inputs, is_wide).sizes(job.sizes_from([10, 1_000, 100_000])),
        });
    };
    let file = solve::Input::new(Some(file));
    let (size, make): (_, Box<dyn Fn() -> Input>) = match problem {
        BuiltIn::Hilbert => {
            let (curve, step) = file.parse(hilbert::text::parse)?;
            (
                curve.order() as usize,
                Box::new(move || of_step(curve, step)),
            )
        }
        _ => {
            let task = file.parse(queue::text::parse)?;
            (task.targets().len(), Box::new(move || of_task(&task)))
        }
    };
    Ok(inputs.input("replayed", size, make))
}

fn hilbert_shapes(inputs: Inputs, is_wide: bool) -> Inputs {
    let any_step = |d: &mut Draw, order: usize| {
        let curve = Curve::new(order as u32).expect("the sizes end at the largest order");
        of_step(curve, d.int(0..=!u64::MAX.unbounded_shl(2 * order as u32)))
    };
    (inputs
        .shape("any-step", any_step)
        .min_size(usize::from(!is_wide)))
    .size_unit("doublings of the side")
}

fn of_step(curve: Curve<u64>, step: u64) -> Input {
    let cell = hilbert::recursive::decode(curve, step).expect("the step is on the curve");
    let text = format!("{} {}\n", 1_u64 << curve.order(), u128::from(step) + 1);
    with_answer(text, hilbert::text::answer(cell))
}

/// Any task can be drawn from the first shape or, if it is wide, the second, so shrinking is not held back.
fn queue_shapes(inputs: Inputs, is_wide: bool) -> Inputs {
    fn some_of(d: &mut Draw, most: usize, ring: u64) -> Input {
        let targets = d.distinct(1..=most, 1..=ring);
        of_task(&Task::new(ring, targets).expect("the targets are on the ring"))
    }
    let inputs = inputs.shape("any-targets", |d, size| some_of(d, size, size as u64));
    let inputs = inputs.min_size(1).size_unit("elements");
    match is_wide {
        true => inputs.check_shape("any-ring", |d, size| {
            let ring = d.int(size as u64..=queue::MAX_RING);
            some_of(d, size, ring)
        }),
        false => inputs,
    }
}

fn of_task(task: &Task) -> Input {
    /// The reference really rotates the ring, which takes too long on a larger one.
    const LARGEST_ROTATED: u64 = 1_000;
    let (ring, targets) = (task.ring(), task.targets());
    let count = match ring <= LARGEST_ROTATED {
        true => queue::linked_list::count_rotations(ring, targets),
        false => queue::count_rotations(ring, targets),
    };
    let list = Vec::from_iter(targets.iter().map(u64::to_string)).join(" ");
    with_answer(
        format!("{ring} {}\n{list}\n", targets.len()),
        count.expect("a task is valid").to_string(),
    )
}

fn with_answer(text: String, answer: String) -> Input {
    Input {
        text: text.as_bytes().into(),
        answer: Some((answer + "\n").into()),
    }
}
