//! Keeping the links to criterion's pages alive when results move to another folder.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use results::Results;
use sys::files;

const FOLDER: &str = "criterion";

/// Copies into `out` the criterion pages that each run links to, from the folder given with it.
///
/// A page keeps its path unless another run has one there. A link to a page that is gone is kept,
/// unless it would now lead to another run's.
pub fn gather_criterion_pages(runs: &mut [(PathBuf, Results)], out: &Path) -> io::Result<()> {
    fs::create_dir_all(out)?;
    let out = out.canonicalize()?;
    let (mut taken, mut to_copy) = (HashSet::new(), Vec::new());
    for (folder, results) in runs {
        if folder.canonicalize()? == out {
            taken.extend(links(results).filter_map(|link| link.clone()));
        } else {
            to_copy.extend(links(results).map(|link| (folder.clone(), link)));
        }
    }
    let mut gone = Vec::new();
    for (folder, link) in to_copy {
        let is_there = |page: &String| is_criterions(page) && folder.join(page).is_file();
        let Some(page) = link.clone().filter(is_there) else {
            gone.push(link);
            continue;
        };
        let (mut free, mut run) = (page.clone(), 1);
        while !taken.insert(free.clone()) {
            run += 1;
            free = page.replacen(FOLDER, &format!("{FOLDER}/run-{run}"), 1);
        }
        copy_with_plots(&folder.join(&page), &out.join(&free))?;
        *link = Some(free);
    }
    for link in gone {
        link.take_if(|page| out.join(page).exists());
    }
    Ok(())
}

/// Whether a path from a results file stays inside criterion's folder.
pub fn is_criterions(page: &str) -> bool {
    let path = Path::new(page);
    let is_plain = |part| matches!(part, Component::Normal(_));
    path.parent().is_some_and(|it| it.starts_with(FOLDER)) && path.components().all(is_plain)
}

fn links(results: &mut Results) -> impl Iterator<Item = &mut Option<String>> {
    let rows = results.rows_mut();
    rows.filter_map(|row| Some(&mut row.criterion.as_mut()?.page))
}

/// A page's plots are the files beside it.
fn copy_with_plots(page: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(page.with_file_name(""))? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            let bytes = fs::read(entry.path())?;
            files::replace(&to.with_file_name(entry.file_name()), bytes)?;
        }
    }
    Ok(())
}
