//! What of a problem the filter asks for.

use std::collections::BTreeSet;

use protocol::Description;
use results::Role;

/// So many files of one corpus are measured, and so many in a quick run or with programs.
const MOST_FILES: usize = 24;
const MOST_FILES_IF_QUICK: usize = 8;

/// The shapes that take part, each with its contenders, all as indices.
#[derive(Debug, PartialEq)]
pub struct Selection(Vec<(usize, Vec<usize>)>);

impl Selection {
    /// There is none if the filter matches nothing of this problem.
    pub fn new(problem: &Description, filter: impl Fn(&str) -> bool) -> Option<Self> {
        let all = || 0..problem.contenders.len();
        let shapes = (0..problem.shapes.len()).filter_map(|shape| {
            let matches = |contender| filter(&path(problem, shape, contender));
            let runs = |&c: &usize| matches(c) || problem.contenders[c].role == Role::Reference;
            (all().any(matches)).then(|| (shape, all().filter(runs).collect()))
        });
        let shapes: Vec<_> = shapes.collect();
        // A problem with no shapes has no paths, and still has to fail its check.
        (!shapes.is_empty()
            || (problem.shapes.len() * all().len() == 0 && filter(&format!("{}/", problem.name))))
        .then_some(Self(shapes))
    }

    /// A twin takes part wherever its contender does.
    pub fn add_twins(&mut self, problem: &Description) {
        for (_, contenders) in &mut self.0 {
            contenders.extend(
                contenders
                    .clone()
                    .into_iter()
                    .filter_map(|it| problem.twin(it)),
            );
        }
    }

    pub fn shapes(&self) -> Vec<usize> {
        self.0.iter().map(|(shape, _)| *shape).collect()
    }

    /// Those that take part in any shape.
    pub fn contenders(&self) -> Vec<usize> {
        let all = self.0.iter().flat_map(|(_, contenders)| contenders);
        Vec::from_iter(all.copied().collect::<BTreeSet<_>>())
    }

    /// Each shape with the contenders that may be ranked, if it has any.
    pub fn rivals(&self, problem: &Description) -> Vec<(usize, Vec<usize>)> {
        let mut shapes = self.0.clone();
        for (_, contenders) in &mut shapes {
            contenders.retain(|&index| problem.contenders[index].role != Role::KnownWrong);
        }
        shapes.retain(|(_, contenders)| !contenders.is_empty());
        shapes
    }

    /// The same, for the shapes that are measured. Those are none of the `declined` files, which are
    /// in order, and of a large corpus only some.
    pub fn measured(
        &self,
        problem: &Description,
        declined: &[usize],
        quick: bool,
    ) -> Vec<(usize, Vec<usize>)> {
        let mut shapes = self.rivals(problem);
        shapes.retain(|(shape, _)| {
            problem.measures(&problem.shapes[*shape]) && declined.binary_search(shape).is_err()
        });
        let corpus = |shape: usize| problem.shapes[shape].corpus();
        let most = if quick || problem.has_programs() {
            MOST_FILES_IF_QUICK
        } else {
            MOST_FILES
        };
        let mut measured = Vec::new();
        for group in shapes.chunk_by_mut(|a, b| corpus(a.0).is_some() && corpus(a.0) == corpus(b.0))
        {
            group.sort_by_key(|(shape, _)| problem.shapes[*shape].fixed_size());
            let count = group.len().min(most);
            measured.extend(
                (0..count).map(|it| group[it * (group.len() - 1) / (count - 1).max(1)].clone()),
            );
        }
        measured
    }
}

/// The paths of a problem that `selection` lacks. The known-wrong are not among them, since no
/// run of one shape could make up for those.
pub(super) fn left_out(problem: &Description, selection: Option<&Selection>) -> Vec<String> {
    let mut paths = Vec::new();
    for shape in 0..problem.shapes.len() {
        let own =
            selection.and_then(|it| it.0.get(it.0.binary_search_by_key(&shape, |it| it.0).ok()?));
        let is_left_out = |contender: &usize| {
            problem.is_real(*contender) && own.is_none_or(|(_, run)| !run.contains(contender))
        };
        let contenders = (0..problem.contenders.len()).filter(is_left_out);
        paths.extend(contenders.map(|contender| path(problem, shape, contender)));
    }
    paths
}

/// What the filter is matched against.
pub(super) fn path(problem: &Description, shape: usize, contender: usize) -> String {
    let (shape, contender) = (&problem.shapes[shape], &problem.contenders[contender]);
    path_of(&problem.name, &shape.name, &contender.name)
}

/// What a filter is matched against, from names.
pub fn path_of(problem: &str, shape: &str, contender: &str) -> String {
    format!("{problem}/{shape}/{contender}")
}

#[cfg(test)]
mod tests {
    use worker::Problem;

    use super::*;

    fn problem() -> Description {
        let problem = Problem::new("sum")
            .shape("small", |d, _| d.any::<u8>())
            .check_shape("edge", |_, _| 0)
            .reference("loop", |&n| n)
            .contender("fold", |&n| n)
            .contender("simd", |&n| n)
            .contender_with("lossy", |c| c.call(|_| 0).known_wrong());
        worker::AnyProblem::about(&problem).as_ref().clone()
    }

    #[test]
    fn a_filter_picks_contenders_by_shape_and_keeps_the_reference() {
        let problem = problem();
        let selected = |filter| {
            Selection::new(&problem, |path| path.contains(filter)).map(|selection| selection.0)
        };
        assert_eq!(selected("small/simd"), Some(vec![(0, vec![0, 2])]));
        assert_eq!(selected("sum/edge"), Some(vec![(1, vec![0, 1, 2, 3])]));
        assert_eq!(selected("product"), None);
    }

    #[test]
    fn neither_check_shapes_nor_planted_mistakes_are_measured() {
        let problem = problem();
        let all = Selection::new(&problem, |_| true).unwrap();
        assert_eq!(all.measured(&problem, &[], false), [(0, vec![0, 1, 2])]);
        assert_eq!(all.contenders(), [0, 1, 2, 3]);
    }

    #[test]
    fn a_problem_with_no_paths_is_found_by_its_name_and_a_slash() {
        let empty = Description {
            name: "empty".into(),
            ..Description::default()
        };
        assert!(Selection::new(&empty, |path| path.contains("empty/")).is_some());
        assert!(Selection::new(&empty, |path| path.contains("empty/shape")).is_none());
    }
}
