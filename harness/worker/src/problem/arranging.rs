//! Giving the parts of a problem the indices that they have in another process.

use std::mem;

use protocol::{Lacking, Names, Shape, Source};

use super::{AnyProblem, Functions, Generator};

impl AnyProblem {
    /// Puts its parts in the order of `wanted`, with a stand-in for each shape and contender that it lacks.
    pub fn arrange(&mut self, wanted: &Names) -> Lacking {
        let own = Names::of(self);
        let about = std::rc::Rc::make_mut(&mut self.about);
        sort(
            (&mut about.shapes, &mut self.generators),
            &own.shapes,
            &wanted.shapes,
        );
        sort(
            (&mut about.contenders, &mut self.functions),
            &own.contenders,
            &wanted.contenders,
        );
        sort(
            (&mut about.allows, &mut self.covers),
            &own.allows,
            &wanted.allows,
        );
        sort(
            (&mut about.costs, &mut self.cost_functions),
            &own.costs,
            &wanted.costs,
        );
        sort(
            (&mut about.pictures, &mut self.svgs),
            &own.pictures,
            &wanted.pictures,
        );
        let no_shape = |name| {
            let source = Source::Fixed {
                size: 0,
                corpus: None,
            };
            (
                Shape::new(name, true, source),
                Generator::Fixed(Box::new(|| panic!("this build has no such shape"))),
            )
        };
        Lacking {
            differs: Names::of(about) != *wanted,
            differs_in_canonical: own.has_canonical != wanted.has_canonical,
            shapes: fill(
                (&mut about.shapes, &mut self.generators),
                |it| &it.name,
                &wanted.shapes,
                no_shape,
            ),
            contenders: fill(
                (&mut about.contenders, &mut self.functions),
                |it| &it.name,
                &wanted.contenders,
                Functions::stand_in,
            ),
        }
    }
}

/// The data of some parts, and their closures.
type Parts<'a, T, F> = (&'a mut Vec<T>, &'a mut Vec<F>);

fn sort<T, F, Name: PartialEq>((data, closures): Parts<T, F>, names: &[Name], wanted: &[Name]) {
    if names != wanted {
        let mut named = Vec::from_iter(names.iter().zip(data.drain(..).zip(closures.drain(..))));
        named.sort_by_cached_key(|(name, _)| wanted.iter().position(|other| other == *name));
        (*data, *closures) = named.into_iter().map(|(_, part)| part).unzip();
    }
}

/// Leaves a part for each of `wanted`, and gives the places of the stand-ins.
fn fill<T, F, U>(
    (data, closures): Parts<T, F>,
    name_of: fn(&T) -> &String,
    wanted: &[(String, U)],
    stand_in: fn(String) -> (T, F),
) -> Vec<usize> {
    // The usual case, which has to be quick for a corpus of many files.
    if data.iter().map(name_of).eq(wanted.iter().map(|it| &it.0)) {
        return Vec::new();
    }
    let (mut own, mut lacking) = (
        Vec::from_iter(mem::take(data).into_iter().zip(mem::take(closures))),
        Vec::new(),
    );
    for (name, _) in wanted {
        let place = own.iter().position(|part| name_of(&part.0) == name);
        lacking.extend(place.is_none().then_some(data.len()));
        let part = place.map_or_else(|| stand_in(name.clone()), |place| own.remove(place));
        data.push(part.0);
        closures.push(part.1);
    }
    lacking
}
