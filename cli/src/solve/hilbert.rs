//! `bakeoff solve hilbert`

use bakeoff::internal::Listing;
use bakeoff_impls::hilbert::problem::{Batch, hilbert_64};
use bakeoff_impls::hilbert::text;

use super::call::{USUAL_STACK, call};
use super::{Answer, Input};

pub fn solve(input: Input, contender: Option<Listing>) -> Answer {
    let (curve, step) = input.parse(text::parse)?;
    let cell = match contender {
        None => curve.decode(step)?,
        Some(contender) => {
            let batch = Batch::new(curve, vec![step]);
            call(hilbert_64, &contender, batch, 1, USUAL_STACK)??[0]
        }
    };
    Ok(text::answer(cell))
}
