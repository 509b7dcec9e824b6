//! The names behind the indices that a parent and its worker exchange.
//!
//! Each builds the problem for itself, and one built from a `HashMap` comes out in another order.
//! One contender's verdict or time would then go under another's name.

use serde::{Deserialize, Serialize};

use crate::{Description, Drawing, Role};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Names {
    pub shapes: Vec<(String, bool)>,
    pub contenders: Vec<(String, Role)>,
    pub allows: Vec<String>,
    pub costs: Vec<String>,
    pub pictures: Vec<Drawing>,
    pub has_canonical: bool,
}

/// What a worker's problem lacks of its parent's. Valgrind hides some processor features, so a
/// problem may list other contenders under it, and another build may describe it otherwise.
#[derive(Serialize, Deserialize)]
pub struct Lacking {
    pub shapes: Vec<usize>,
    pub contenders: Vec<usize>,
    /// Whether only one of the two has `canonical`.
    pub differs_in_canonical: bool,
    /// Whether they differ in any way.
    pub differs: bool,
}

impl Names {
    /// Twins are left out: a worker knows each by its contender's index.
    pub fn of(problem: &Description) -> Self {
        let contenders = problem.contenders.iter().filter(|it| it.twin_of.is_none());

        Self {
            shapes: (problem
                .shapes
                .iter()
                .map(|it| (it.name.clone(), it.check_only)))
            .collect(),
            contenders: contenders.map(|it| (it.name.clone(), it.role)).collect(),
            allows: problem.allows.clone(),
            costs: problem.costs.clone(),
            pictures: problem.pictures.clone(),
            has_canonical: problem.has_canonical,
        }
    }
}
