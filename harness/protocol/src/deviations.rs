//! How outputs that count as right differ from the expected ones: by a known difference, or by rounding.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Case, Errors};

/// How an output stands to the expected one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Relation {
    /// Under a tolerance, with its errors.
    Same(Option<Errors>),
    /// It differs as the problem's `allow` with this index says that it may.
    Allowed(usize),
    Different,
}

/// Those of some cases.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Deviations {
    /// By contender and `allow`: how many cases it covered, and the smallest.
    pub allowed: BTreeMap<(usize, usize), (u64, Case)>,
    /// By contender: the largest of each kind of error against the reference, with its case.
    pub errors: BTreeMap<usize, [(f64, Case); 3]>,
    /// By contender, the largest size at which those were looked for.
    pub errors_up_to: BTreeMap<usize, usize>,
}

impl Deviations {
    pub fn add(&mut self, contender: usize, relation: Relation, case: &Case) {
        match relation {
            Relation::Allowed(allow) => self.count((contender, allow), 1, case),
            Relation::Same(Some(errors)) => {
                self.widen(contender, errors.map(|it| (it, case)));
                self.reach(contender, case.size);
            }
            Relation::Same(None) | Relation::Different => {}
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (&key, (count, case)) in &other.allowed {
            self.count(key, *count, case);
        }
        (other.errors_up_to.iter()).for_each(|(&contender, &size)| self.reach(contender, size));
        for (&contender, errors) in &other.errors {
            self.widen(
                contender,
                errors.each_ref().map(|(error, case)| (*error, case)),
            );
        }
    }

    fn reach(&mut self, contender: usize, size: usize) {
        let largest = self.errors_up_to.entry(contender).or_default();
        *largest = size.max(*largest);
    }

    fn count(&mut self, key: (usize, usize), cases: u64, case: &Case) {
        let (count, smallest) = self.allowed.entry(key).or_insert_with(|| (0, case.clone()));
        *count += cases;
        if case.size < smallest.size {
            *smallest = case.clone();
        }
    }

    fn widen(&mut self, contender: usize, errors: [(f64, &Case); 3]) {
        let owned = |(error, case): (f64, &Case)| (error, case.clone());
        let all = self
            .errors
            .entry(contender)
            .or_insert_with(|| errors.map(owned));
        for (largest, new) in all
            .iter_mut()
            .zip(errors)
            .filter(|(old, new)| new.0 > old.0)
        {
            *largest = owned(new);
        }
    }
}
