//! Edits that add, remove and move the elements of a list, and leave the rest of the input as it is.

use std::ops::Range;

use protocol::List;

use super::{Draft, Drawn, Editor};

/// The values of each element.
fn elements<'a>(values: &'a [i128], list: &List) -> Vec<&'a [i128]> {
    list.elements().map(|it| &values[it]).collect()
}

/// Cuts a list to `len`, or repeats it up to that. An empty one takes whatever values follow.
fn fit(elements: &mut Vec<&[i128]>, len: usize) {
    let period = elements.len();
    elements.truncate(len);
    for place in period..len {
        elements.push(elements.get(place - period).copied().unwrap_or_default());
    }
}

impl Drawn {
    /// Whether a list is as long as the size says.
    fn sets_length_of(&self, list: &List) -> bool {
        list.length.is_none() && list.len() == self.size
    }
}

impl Editor<'_> {
    /// `parent` with `new` in place of a list's elements, as far as its length can change.
    pub(super) fn with_list(&self, parent: &Drawn, list: &List, mut new: Vec<&[i128]>) -> Draft {
        let (mut draft, values) = (parent.draft(), parent.tape.values());
        let as_size = new.len().clamp(*self.sizes.start(), *self.sizes.end());
        let len = match list.length {
            Some(place) => {
                let mut domain = parent.tape.choices[place].domain;
                if domain.hi == parent.size as i128 && as_size > parent.size {
                    (draft.size, domain.hi) = (as_size, as_size as i128);
                }
                draft.values[place] = domain.clamp(new.len() as i128);
                draft.values[place] as usize
            }
            None if parent.sets_length_of(list) => {
                draft.size = as_size;
                as_size
            }
            None => list.len(),
        };
        fit(&mut new, len);
        let whole = |it: &List| it.choices(0..it.len());
        let mut changes = vec![(whole(list), new.concat())];
        // Every other list that follows the size has to follow it now too. An inner one comes first.
        for other in parent
            .tape
            .lists
            .iter()
            .rev()
            .filter(|_| draft.size != parent.size)
        {
            let (own, is_apart) = (whole(other), |a: &Range<usize>, b: &Range<usize>| {
                a.end <= b.start || b.end <= a.start
            });
            let neighbours = [&changes[0], &changes[changes.len() - 1]];
            if parent.sets_length_of(other)
                && !own.is_empty()
                && neighbours.iter().all(|it| is_apart(&it.0, &own))
            {
                let mut its = elements(&values, other);
                fit(&mut its, draft.size);
                changes.push((own, its.concat()));
            }
        }
        changes.sort_by_key(|it| (it.0.start, it.0.end));
        let (old, mut done) = (std::mem::take(&mut draft.values), 0);
        for (choices, new) in changes {
            draft.values.extend(&old[done..choices.start]);
            draft.values.extend(new);
            done = choices.end;
        }
        draft.values.extend(&old[done..]);
        draft
    }

    pub(super) fn with_length(&self, parent: &Drawn, list: &List, len: usize) -> Draft {
        let values = parent.tape.values();
        let mut new = elements(&values, list);
        let longest = (list.length).map_or(0, |it| parent.tape.choices[it].domain.hi as usize);
        fit(&mut new, len.min(longest.max(*self.sizes.end())));
        self.with_list(parent, list, new)
    }

    pub(super) fn with_size(&self, parent: &Drawn, size: usize) -> Option<Draft> {
        let sized = (parent.tape.lists.iter()).rfind(|it| parent.sets_length_of(it));
        (self.sizes.contains(&size) && size != parent.size).then(|| match sized {
            Some(list) => self.with_length(parent, list, size),
            None => Draft {
                size,
                ..parent.draft()
            },
        })
    }

    pub(super) fn change_size(&mut self, parent: &Drawn) -> Option<Draft> {
        let step = 1 + self.random.below(4);
        let size = match self.random.below(8) {
            0 => 2 * parent.size + step - 1,
            1 => parent.size / 2,
            2..=3 => parent.size.checked_sub(step)?,
            _ => parent.size + step,
        };
        self.with_size(parent, size)
    }

    /// Up to `len` elements in a row, and most often one.
    fn run_in(&mut self, len: usize) -> Range<usize> {
        let count = len.min(1 + (self.random.below(len) >> self.random.below(8)));
        let start = self.random.below(len - count + 1);
        start..start + count
    }

    pub(super) fn edit_list(&mut self, parent: &Drawn) -> Option<Draft> {
        // The last list holds the others, if any does.
        let list = match self.random.one_in(2) {
            true => parent.tape.lists.last()?,
            false => self.any(&parent.tape.lists)?,
        };
        let (values, own);
        values = parent.tape.values();
        let mut new = elements(&values, list);
        let run = self.run_in(new.len());
        let place = self.random.below(new.len() + 1);
        match self.random.below(9) {
            _ if new.is_empty() => new.push(&[]),
            0..=1 => drop(new.drain(run)),
            2 => {
                let copies = new[run.clone()].repeat(self.random.pick(&[1, 1, 1, 2, 7, 31]));
                new.splice(run.start..run.start, copies);
            }
            3 => new[run.start.min(place)..run.end.max(place)].rotate_left(1),
            4 | 5 => {
                let donor = self.any(self.donors)?;
                let kind = |tape: &protocol::Tape, it: &List| {
                    (it.len() > 0).then(|| Some(tape.choices.get(it.bounds[0])?.domain))
                };
                let alike = (donor.tape.lists.iter())
                    .filter(|it| kind(&donor.tape, it) == kind(&parent.tape, list));
                let theirs = *self.any(&Vec::from_iter(alike))?;
                own = donor.tape.values();
                // Two inputs that each get somewhere may get further one after the other.
                let (gift, place) = match self.random.one_in(2) {
                    true => (0..theirs.len(), self.random.pick(&[0, new.len()])),
                    false => (self.run_in(theirs.len()), place),
                };

                new.splice(place..place, elements(&own, theirs).drain(gift));
            }
            6 => {
                // Random values follow, for one more element and for all that comes after the list.
                let end = list.bounds[list.len()];
                new.push(&[]);
                let mut draft = self.with_list(parent, list, new);
                draft.values.truncate(end);
                return Some(draft);
            }
            _ => {
                let like = &parent.tape.choices[list.choices(run.start..run.start + 1)];
                own = Vec::from_iter(like.iter().map(|it| self.any_value(it.domain)));
                new.insert(place, &own);
            }
        }
        Some(self.with_list(parent, list, new))
    }
}
