//! Drawing a value of any type that serde can deserialize.
//!
//! A type shows its structure only while it is being made. So it is first [explored](structure),
//! to learn which variants end a recursion and which fields can take up the size.

mod deserializer;
mod error;
mod parts;
mod retry;
mod structure;
mod tagged;
#[cfg(test)]
mod tests;

use std::any::type_name;
use std::cell::RefCell;
use std::collections::HashMap;

use serde::de::DeserializeOwned;

use super::{Draw, Fill};
use deserializer::Drawer;
use structure::{Seen, Structure};

/// A string may be so long beside the elements, and a value that was refused may have so many more.
const FEW: usize = 16;

/// Types nested so deep get their smallest values, since each level takes stack.
const DEEPEST: usize = 128;

thread_local! {
    /// By the name of the type. Exploring is seeded, so it makes no difference when it was done.
    static EXPLORED: RefCell<HashMap<&'static str, Structure>> = RefCell::default();
}

impl Draw {
    /// A value of any type that implements `Deserialize` of serde 1, with about `n` elements in all.
    ///
    /// Elements are those of lists, sets and maps, and the nodes of a recursive type. Strings have up
    /// to 16 characters and now and then more, or share `n` if nothing else can grow. A part that its
    /// `Deserialize` refuses, such as a 0 for a `NonZeroU8`, is drawn again.
    ///
    /// Values nest up to 128 deep.
    ///
    /// ```
    /// use bakeoff::Draw;
    ///
    /// #[derive(Debug, serde::Deserialize)]
    /// enum Expression {
    ///     Sum(Box<Expression>, Box<Expression>),
    ///     Number(i32),
    /// }
    ///
    /// fn expression(d: &mut Draw, n: usize) -> Expression {
    ///     d.deserialize(n)
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// With the name of the field or variant, if some part of the type hides its structure, as serde's
    /// `untagged`, `flatten` and `tag` without `content` do, or refuses every value. So does a type that
    /// parses itself from a string, such as a date or a URL: draw those with the other methods.
    #[track_caller]
    pub fn deserialize<T: DeserializeOwned>(&mut self, n: usize) -> T {
        let name = type_name::<T>();
        let make = |drawer: Drawer<'_>| T::deserialize(drawer);
        let known = EXPLORED.with_borrow_mut(|all| all.remove(name));
        let structure = known.map_or_else(|| structure::explore(&|it| make(it).map(drop)), Ok);
        let value = structure.and_then(|structure| {
            let mut progress = Progress::new(structure, n, self);
            let value = Drawer::new(self, &mut progress, n).retrying(make);
            EXPLORED.with_borrow_mut(|all| all.insert(name, progress.structure));
            value
        });
        match value {
            Ok(value) => value,
            Err(error) => panic!("`Draw::deserialize` cannot draw {}", error.of(name)),
        }
    }
}

/// How far one value has come.
struct Progress {
    structure: Structure,
    is_exploring: bool,
    /// What the part that is being made has shown of itself.
    seen: Seen,
    size: usize,
    /// Whether the value is to use up its size, and not merely to stay within it.
    fills: bool,
    /// The elements so far, and the most that there may be.
    elements: usize,
    most_elements: usize,
    /// What is left for strings that are longer than their share.
    spare_characters: usize,
    /// The types whose values have been begun and not ended, from the outermost.
    open: Vec<usize>,
    /// The names of the fields and variants that lead here.
    path: Vec<&'static str>,
    /// The variant that was chosen last, of an enum with `tag` and `content`.
    tag: &'static str,
    /// How many more values with parts may be begun.
    patience: usize,
    /// Whether this lies within a value that has been refused once.
    is_retrying: bool,
}

impl Progress {
    fn new(structure: Structure, size: usize, draw: &mut Draw) -> Self {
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
    fn room(&self) -> usize {
        match self.open.len() < DEEPEST {
            true => self.most_elements.saturating_sub(self.elements),
            false => 0,
        }
    }
}
