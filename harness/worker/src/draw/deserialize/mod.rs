//! Drawing a value of any type that serde can deserialize.
//!
//! A type shows its structure only while it is being made. So it is first [explored](structure),
//! to learn which variants end a recursion and which fields can take up the size.

mod deserializer;
mod drawer;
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
use drawer::{Drawer, FEW, Progress};
use error::{Cause, Error};
use structure::Structure;

/// Exploring is given up after so many values in a row that show nothing new.
const MOST_IDLE: usize = 2_000;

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
        let structure = known.map_or_else(|| explore(&|it| make(it).map(drop)), Ok);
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

/// Explores the type of which `make` makes a value.
fn explore(make: &dyn Fn(Drawer<'_>) -> Result<(), Error>) -> Result<Structure, Error> {
    let (mut structure, mut explored, mut idle) = (Structure::default(), 0, 0);
    for seed in 0.. {
        let mut draw = Draw::new(Fill::leaning_from(seed), FEW);
        let mut progress = Progress::new(structure, FEW, &mut draw);
        progress.is_exploring = true;
        let outcome = Drawer::new(&mut draw, &mut progress, 0).retrying(make);
        structure = progress.structure;
        match outcome {
            Ok(()) if !progress.seen.has_more => break,
            Err(error) if error.cause != Cause::Endless => return Err(error),
            _ => {}
        }
        let now = structure.explored();
        (explored, idle) = (now, if now > explored { 0 } else { idle + 1 });
        if idle > MOST_IDLE {
            return Err(structure.obstacle());
        }
    }
    structure.finished()
}
