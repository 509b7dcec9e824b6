//! Drawing a part again if its type refuses it.

use protocol::Domain;

use super::drawer::{Drawer, FEW};
use super::error::Error;
use crate::draw::{Draw, Fill};

const TRIES: usize = 2_000;

impl Drawer<'_> {
    /// Of the values that are refused only the first stays on the tape. A replay then gets as far as
    /// the one that was taken, and allows it as much.
    pub fn retrying<T>(self, make: impl Fn(Drawer<'_>) -> Result<T, Error>) -> Result<T, Error> {
        let mut value = None;
        self.retry(&mut |drawer| make(drawer).map(|made| value = Some(made)))?;
        Ok(value.expect("it has been made"))
    }

    fn retry(self, make: &mut dyn FnMut(Drawer<'_>) -> Result<(), Error>) -> Result<(), Error> {
        let (draw, progress, share) = (self.draw, self.progress, self.share);
        let (start, elements, seen) = (draw.position(), progress.elements, progress.seen);
        match make(Drawer::new(draw, progress, share)) {
            Err(error) if error.is_worth_another_try() => {}
            outcome => return outcome,
        }
        let (second, outer) = (
            draw.position(),
            (progress.most_elements, progress.is_retrying),
        );
        let mut again = |draw: &mut Draw, share| {
            (progress.most_elements, progress.is_retrying) = (outer.0.max(elements + FEW), true);
            (progress.elements, progress.seen) = (elements, seen);
            draw.group(|draw| make(Drawer::new(draw, progress, share)))
        };
        let mut outcome = again(draw, share.max(1));
        for _ in 0..TRIES {
            if !outcome.as_ref().is_err_and(Error::is_worth_another_try) {
                break;
            }
            // This fill, or this size, may never give a value that is taken.
            let (random, most) = (draw.chance(), share.max(FEW));
            let share = random.below(most + 1) >> random.below(most.ilog2() as usize);
            let mut other = Draw::new(Fill::leaning_from(random.word()), draw.size);
            outcome = again(&mut other, share);
            if let (Ok(()), Some(tape)) = (&outcome, &mut draw.tape) {
                tape.replace_from(second, other.into_tape());
            }
        }
        draw.end_group(start);
        (progress.most_elements, progress.is_retrying) = outer;
        if let Fill::Counting(_) = draw.fill {
            // What chance has drawn cannot be counted through, and no count has room for this.
            draw.record(0, Domain::indices(0, usize::MAX));
        }
        outcome.map_err(Error::for_good)
    }
}
