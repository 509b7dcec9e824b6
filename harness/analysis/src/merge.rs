//! Several runs as one set of results.

use results::{Coverage, Diff, FORMAT, LeftOut, ProblemResults, Results};

/// Puts the problems of several runs side by side.
///
/// Figures from two runs cannot be compared, so a problem that several runs measured appears once
/// for each. Only an exact copy, as from naming one file twice, is left out.
pub fn merge(mut runs: Vec<Results>) -> Results {
    runs.dedup();
    let several = runs.len() > 1;
    let complete = runs.iter().all(|run| run.complete);
    let left_out = left_out_of_all(&runs);
    let mut filters: Vec<String> = Vec::new();
    let mut problems: Vec<ProblemResults> = Vec::new();
    let (mut coverage, mut diff) = (None::<Coverage>, None::<Diff>);
    for run in runs {
        match (&mut diff, run.diff) {
            (Some(all), Some(own)) => all.merge(own),
            (None, own) => diff = own,
            (Some(_), None) => {}
        }
        (run.coverage.into_iter()).for_each(|it| coverage.get_or_insert_default().merge(it));
        for mut problem in run.problems {
            // The merged flag cannot say which of the runs it is about.
            if several && !run.complete {
                let note = format!("`{}` comes from results that are partial.", problem.name);
                if !problem.run.notes.contains(&note) {
                    problem.run.notes.push(note);
                }
            }
            if !problems.contains(&problem) {
                let last_run = problems
                    .iter()
                    .rposition(|other| other.name == problem.name);
                problems.insert(last_run.map_or(problems.len(), |index| index + 1), problem);
            }
        }
        filters.extend(run.filter.filter(|filter| !filters.contains(filter)));
    }
    let filter = (!filters.is_empty()).then(|| filters.join(", "));
    Results {
        format: FORMAT,
        complete,
        filter,
        left_out,
        problems,
        coverage,
        diff,
    }
}

/// What one run left out and no other ran. The runs may be of different bench targets.
fn left_out_of_all(runs: &[Results]) -> Option<LeftOut> {
    let was_run = |problem: &str, path: &String| {
        runs.iter().filter(|run| run.has(problem)).any(|run| {
            let paths = run.left_out.as_ref().and_then(|it| it.get(problem));
            paths.is_none_or(|paths| !paths.contains(path))
        })
    };
    let mut lists = runs.iter().flat_map(|run| &run.left_out).peekable();
    lists.peek()?;
    let mut all = LeftOut::from_iter(lists.flat_map(LeftOut::clone));
    all.retain(|problem, paths| {
        paths.retain(|path| !was_run(problem, path));
        !paths.is_empty() || !runs.iter().any(|run| run.has(problem))
    });
    Some(all)
}
