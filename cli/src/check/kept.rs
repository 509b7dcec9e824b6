//! The file of a problem's kept cases, from which the next run starts.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use protocol::{Case, Description, text};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');

/// So much of a problem's name goes into that of its file.
const LONGEST_NAME: usize = 100;

#[derive(Serialize, Deserialize)]
pub(super) struct File {
    format: u32,
    /// How many runs have added to it.
    pub runs: u64,
    cases: Vec<KeptCase>,
    /// There is none if the file is not ours to replace.
    #[serde(skip)]
    path: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct KeptCase {
    shape: String,
    size: usize,
    /// As in a saved failure.
    choices: String,
}

impl File {
    /// A search does without a file that it cannot read, and says so.
    pub fn open(folder: &Path, problem: &Description) -> Self {
        let name = utf8_percent_encode(&problem.name, ESCAPED).to_string();
        let path = folder.join(format!(
            "{name:.LONGEST_NAME$}.{:08x}.json",
            text::hash(&problem.name) as u32
        ));
        let empty = Self {
            format: FORMAT,
            runs: 0,
            cases: Vec::new(),
            path: Some(path.clone()),
        };
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return empty,
            text => text.map_err(|it| it.to_string()),
        };
        let parse = |text: String| {
            serde_json::from_str::<Self>(text.trim_start_matches('\u{feff}'))
                .map_err(|it| it.to_string())
        };
        let cause = match text.and_then(parse) {
            Ok(file) if file.format == FORMAT => {
                return Self {
                    path: empty.path,
                    ..file
                };
            }
            Ok(file) => format!(
                "it has format {}, and this release reads format {FORMAT}",
                file.format
            ),
            Err(cause) => cause,
        };
        crate::tell(format_args!(
            "warning: the search starts anew, and keeps nothing until {} is deleted: {cause}",
            path.display()
        ));
        Self {
            path: None,
            ..empty
        }
    }

    /// Gives up the cases of `shapes`. Those of shapes that a filter has left out stay in it.
    pub fn take_cases(&mut self, problem: &Description, shapes: &[usize]) -> Vec<Case> {
        let mut cases = Vec::new();
        self.cases
            .retain(|it| match problem.shape_named(&it.shape) {
                Some(shape) if shapes.contains(&shape) => {
                    let own = &problem.shapes[shape];
                    let fits = own.is_fixed()
                        || (problem.min_size..=problem.largest_checked(own)).contains(&it.size);
                    let recipe = check::read_recipe(&it.choices).ok().filter(|_| fits);
                    cases.extend(recipe.map(|recipe| Case::new(shape, it.size, recipe)));
                    false
                }
                shape => shape.is_some(),
            });
        cases
    }

    pub fn save(&mut self, problem: &Description, cases: &[Case]) {
        self.runs += 1;
        self.cases.extend(cases.iter().map(|it| KeptCase {
            shape: problem.shapes[it.shape].name.clone(),
            size: it.size,
            choices: check::write_recipe(&it.recipe),
        }));
        let text = serde_json::to_string_pretty(self).expect("the fields are plain data") + "\n";
        if let Some((path, Err(error))) = self
            .path
            .as_ref()
            .map(|it| (it, sys::files::replace(it, text)))
        {
            crate::tell(format_args!(
                "warning: the next run starts anew, since {} cannot be written: {error}",
                path.display()
            ));
        }
    }
}
