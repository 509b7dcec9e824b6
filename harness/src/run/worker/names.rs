//! The names behind the indices that a parent and its worker exchange.
//!
//! Each builds the problem for itself, and one built from a `HashMap` comes out in another order.
//! One contender's verdict or time would then go under another's name.

use serde::{Deserialize, Serialize};

use crate::problem::AnyProblem;
use crate::results::Role;

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Names {
    shapes: Vec<(String, bool)>,
    contenders: Vec<(String, Role)>,
    costs: Vec<String>,
    pictures: Vec<(String, usize)>,
}

impl Names {
    pub fn of(problem: &AnyProblem) -> Self {
        let (shapes, contenders) = (problem.shapes.iter(), problem.contenders.iter());
        let (costs, pictures) = (problem.costs.iter(), problem.pictures.iter());
        Self {
            shapes: shapes.map(|it| (it.name.clone(), it.check_only)).collect(),
            contenders: contenders.map(|it| (it.name.clone(), it.role)).collect(),
            costs: costs.map(|it| it.0.clone()).collect(),
            pictures: pictures.map(|it| (it.shape.clone(), it.size)).collect(),
        }
    }

    /// Puts the parts of `problem` in this order, and says whether they are the same parts.
    pub fn arrange(&self, problem: &mut AnyProblem) -> bool {
        let own = Self::of(problem);
        sort(&mut problem.shapes, &own.shapes, &self.shapes);
        sort(&mut problem.contenders, &own.contenders, &self.contenders);
        sort(&mut problem.costs, &own.costs, &self.costs);
        sort(&mut problem.pictures, &own.pictures, &self.pictures);
        Self::of(problem) == *self
    }
}

fn sort<T, Name: PartialEq>(parts: &mut Vec<T>, names: &[Name], wanted: &[Name]) {
    if names != wanted {
        let mut named: Vec<_> = names.iter().zip(parts.drain(..)).collect();
        named.sort_by_key(|(name, _)| wanted.iter().position(|other| other == *name));
        parts.extend(named.into_iter().map(|(_, part)| part));
    }
}
