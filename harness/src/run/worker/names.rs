//! The names behind the indices that a parent and its worker exchange.
//!
//! Each builds the problem for itself, and one built from a `HashMap` comes out in another order.
//! One contender's verdict or time would then go under another's name.

use serde::{Deserialize, Serialize};

use crate::problem::{AnyContender, AnyProblem, Shape};
use crate::results::Role;

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Names {
    shapes: Vec<(String, bool)>,
    contenders: Vec<(String, Role)>,
    allows: Vec<String>,
    costs: Vec<String>,
    pictures: Vec<(String, usize)>,
    has_canonical: bool,
}

/// What a worker's problem lacks of its parent's. Valgrind hides some processor features, so a
/// problem may list other contenders under it, and another build may describe it otherwise.
#[derive(Serialize, Deserialize)]
pub(crate) struct Lacking {
    pub shapes: Vec<usize>,
    pub contenders: Vec<usize>,
    /// Whether only one of the two has `canonical`.
    pub differs_in_canonical: bool,
    /// Whether they differ in any way.
    pub(super) differs: bool,
}

impl Names {
    /// Twins are left out: a worker knows each by its contender's index.
    pub fn of(problem: &AnyProblem) -> Self {
        let contenders = problem.contenders.iter().filter(|it| it.twin_of.is_none());
        let (costs, pictures) = (problem.costs.iter(), problem.pictures.iter());
        Self {
            shapes: (problem
                .shapes
                .iter()
                .map(|it| (it.name.clone(), it.check_only)))
            .collect(),
            contenders: contenders.map(|it| (it.name.clone(), it.role)).collect(),
            allows: problem.allows.iter().map(|it| it.0.clone()).collect(),
            costs: costs.map(|it| it.0.clone()).collect(),
            pictures: pictures.map(|it| (it.shape.clone(), it.size)).collect(),
            has_canonical: problem.has_canonical(),
        }
    }

    /// Gives the parts of `problem` these indices, with a stand-in for each that it lacks.
    pub fn arrange(&self, problem: &mut AnyProblem) -> Lacking {
        let own = Self::of(problem);
        sort(&mut problem.shapes, &own.shapes, &self.shapes);
        sort(&mut problem.contenders, &own.contenders, &self.contenders);
        sort(&mut problem.allows, &own.allows, &self.allows);
        sort(&mut problem.costs, &own.costs, &self.costs);
        sort(&mut problem.pictures, &own.pictures, &self.pictures);
        Lacking {
            differs: Self::of(problem) != *self,
            differs_in_canonical: own.has_canonical != self.has_canonical,
            shapes: fill(
                &mut problem.shapes,
                |it| &it.name,
                &self.shapes,
                Shape::stand_in,
            ),
            contenders: fill(
                &mut problem.contenders,
                |it| &it.name,
                &self.contenders,
                AnyContender::stand_in,
            ),
        }
    }
}

fn sort<T, Name: PartialEq>(parts: &mut Vec<T>, names: &[Name], wanted: &[Name]) {
    if names != wanted {
        let mut named: Vec<_> = names.iter().zip(parts.drain(..)).collect();
        named.sort_by_key(|(name, _)| wanted.iter().position(|other| other == *name));
        parts.extend(named.into_iter().map(|(_, part)| part));
    }
}

/// Leaves a part for each of `wanted`, and gives the places of the stand-ins.
fn fill<T, U>(
    parts: &mut Vec<T>,
    name_of: fn(&T) -> &String,
    wanted: &[(String, U)],
    stand_in: fn(String) -> T,
) -> Vec<usize> {
    // The usual case, which has to be quick for a corpus of many files.
    if parts.iter().map(name_of).eq(wanted.iter().map(|it| &it.0)) {
        return Vec::new();
    }
    let (mut own, mut lacking) = (std::mem::take(parts), Vec::new());
    for (name, _) in wanted {
        let place = own.iter().position(|part| name_of(part) == name);
        lacking.extend(place.is_none().then_some(parts.len()));
        parts.push(place.map_or_else(|| stand_in(name.clone()), |place| own.remove(place)));
    }
    lacking
}
