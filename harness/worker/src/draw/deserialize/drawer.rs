//! What draws one value, and how far the whole has come.

use std::any::type_name;

use super::structure::{Form, Growth, Seen, Structure};
use crate::draw::{Draw, Drawable, Fill};

/// A string may be so long beside the elements, and a value that was refused may have so many more.
pub(super) const FEW: usize = 16;

/// Types nested so deep get their smallest values, since each level takes stack.
pub(super) const DEEPEST: usize = 128;

/// Draws one value.
pub(super) struct Drawer<'a> {
    pub draw: &'a mut Draw,
    pub progress: &'a mut Progress,
    /// About how many elements it is to have.
    pub share: usize,
}

impl<'a> Drawer<'a> {
    pub fn new(draw: &'a mut Draw, progress: &'a mut Progress, share: usize) -> Self {
        Self {
            draw,
            progress,
            share,
        }
    }

    pub fn scalar<T: Drawable>(self) -> T {
        self.progress.seen.cost += 1;
        self.draw.any()
    }

    pub fn is_in_tagged(&self) -> bool {
        let outer = self.progress.open.last();
        outer.is_some_and(|&it| matches!(self.progress.structure.types[it].form, Form::Tagged(_)))
    }

    /// Whether this is the visitor of a tuple or struct variant's fields. Those of one enum all have one name.
    pub fn is_content<V>(&self) -> bool {
        self.is_in_tagged() && type_name::<V>().contains("__Seed")
    }

    /// The elements of a string or of a buffer of bytes.
    pub fn text<T>(self, element: impl FnMut(&mut Draw) -> T) -> Vec<T> {
        let (progress, share) = (self.progress, self.share);
        let Progress { size, fills, .. } = *progress;
        progress.seen.cost += 1;
        progress.seen.growth = Growth::Text;
        let place = self.draw.position();
        let len = self.draw.steered(size.max(FEW), |draw| {
            if fills && share > 0 && !progress.is_retrying {
                share
            } else if !fills && draw.chance().one_in(FEW) {
                let len = draw.suggest(progress.spare_characters);
                progress.spare_characters -= len;
                len
            } else {
                let usual = if progress.is_retrying {
                    FEW
                } else {
                    size.min(FEW)
                };
                draw.suggest(share.max(usual))
            }
        });
        self.draw.elements(Some(place), len, element)
    }
}

/// How far one value has come.
pub(super) struct Progress {
    pub structure: Structure,
    pub is_exploring: bool,
    /// What the part that is being made has shown of itself.
    pub seen: Seen,
    pub size: usize,
    /// Whether the value is to use up its size, and not merely to stay within it.
    pub fills: bool,
    /// The elements so far, and the most that there may be.
    pub elements: usize,
    pub most_elements: usize,
    /// What is left for strings that are longer than their share.
    pub spare_characters: usize,
    /// The types whose values have been begun and not ended, from the outermost.
    pub open: Vec<usize>,
    /// The names of the fields and variants that lead here.
    pub path: Vec<&'static str>,
    /// The variant that was chosen last, of an enum with `tag` and `content`.
    pub tag: &'static str,
    /// How many more values with parts may be begun.
    pub patience: usize,
    /// Whether this lies within a value that has been refused once.
    pub is_retrying: bool,
}

impl Progress {
    pub fn new(structure: Structure, size: usize, draw: &mut Draw) -> Self {
        Self {
            structure,
            is_exploring: false,
            seen: Seen::default(),
            size,
            fills: match draw.fill {
                Fill::Uniform(_) => true,
                Fill::Leaning(_) => draw.chance().one_in(2),
                _ => false,
            },
            elements: 0,
            most_elements: size,
            spare_characters: size,
            open: Vec::new(),
            path: Vec::new(),
            tag: "",
            patience: size.saturating_add(1_024).saturating_mul(1_024),
            is_retrying: false,
        }
    }

    /// How many more elements there may be here, whatever a tape asks for.
    pub fn room(&self) -> usize {
        match self.open.len() < DEEPEST {
            true => self.most_elements.saturating_sub(self.elements),
            false => 0,
        }
    }
}
