//! The lines in which two builds' sources differ, and which lines a case runs in each.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use builds::instrumented::OwnPackages;
use protocol::search::Trace;
use results::SourceFile;
use similar::{Algorithm, DiffTag};

use crate::coverage::{self, Counts, Lines, Mapping, Processor};
use crate::search::Literals;

/// A line of a side, by its file's place. One that both sides have is known as the new one's.
pub type Line = (usize, usize, usize);

pub const OLD: usize = 0;
pub const NEW: usize = 1;

pub struct Changed {
    mappings: [Mapping; 2],
    /// Of those, the functions that have changed lines.
    near: [Mapping; 2],
    packages: OwnPackages,
    /// For each side, the place of each file.
    places: [HashMap<PathBuf, usize>; 2],
    /// For each of the old side's lines that the new one has too, its number there.
    kept: HashMap<(usize, usize), usize>,
    /// The lines that only one side has.
    lines: HashSet<Line>,
    /// Those of the changed lines alone.
    pub literals: Literals,
}

impl Changed {
    pub fn new(executables: [&Path; 2], packages: [&OwnPackages; 2]) -> Result<Self, String> {
        let read = |side: usize| {
            Mapping::read(executables[side], |it| {
                coverage::place_of(it, packages[side]).is_some()
            })
        };
        let mappings = [read(OLD)?, read(NEW)?];
        let names =
            [OLD, NEW].map(|side| {
                HashMap::<_, _>::from_iter(mappings[side].files().filter_map(|it| {
                    Some((coverage::place_of(it, packages[side])?, it.to_owned()))
                }))
            });
        let mut this = Self {
            packages: packages[NEW].clone(),
            near: Default::default(),
            places: Default::default(),
            kept: HashMap::new(),
            lines: HashSet::new(),
            literals: Literals::default(),
            mappings,
        };
        for (place, name) in BTreeSet::from_iter(names.iter().flat_map(|it| it.keys()))
            .into_iter()
            .enumerate()
        {
            // A file that has code in only one build may be in both.
            let path = |side: usize| {
                packages[side]
                    .iter()
                    .find(|it| it.1 == name.0)
                    .map(|it| it.0.join(&name.1))
            };
            let texts = [OLD, NEW].map(|side| {
                path(side)
                    .map(|it| coverage::source(&it))
                    .unwrap_or_default()
            });
            (this.places.iter_mut().zip(&names)).for_each(|(places, own)| {
                places.extend(own.get(name).map(|it| (it.clone(), place)))
            });
            this.add_file(
                place,
                texts
                    .each_ref()
                    .map(|it| Vec::from_iter(it.lines().map(str::trim))),
            );
        }
        this.near = [OLD, NEW].map(|side| {
            let is_changed = |file: &Path, line| {
                this.places[side]
                    .get(file)
                    .is_some_and(|&it| this.is_changed(&(side, it, line)))
            };
            this.mappings[side].part(|file, mut lines| lines.any(|it| is_changed(file, it)))
        });
        Ok(this)
    }

    fn add_file(&mut self, place: usize, texts: [Vec<&str>; 2]) {
        for (tag, old, new) in
            similar::capture_diff_slices(Algorithm::Patience, &texts[OLD], &texts[NEW])
                .iter()
                .map(|it| it.as_tag_tuple())
        {
            if tag == DiffTag::Equal {
                self.kept
                    .extend(old.zip(new).map(|(old, new)| ((place, old + 1), new + 1)));
                continue;
            }
            for (side, lines) in [old, new].into_iter().enumerate() {
                self.literals.add(&texts[side][lines.clone()].join("\n"));
                self.lines.extend(lines.map(|it| (side, place, it + 1)));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn is_changed(&self, line: &Line) -> bool {
        self.lines.contains(line)
    }

    pub fn ran(&self, side: usize, trace: &Trace) -> BTreeSet<Line> {
        self.ran_in(&self.mappings[side], side, trace)
    }

    pub fn changed_that_ran(&self, side: usize, trace: &Trace) -> BTreeSet<Line> {
        let mut all = self.ran_in(&self.near[side], side, trace);
        all.retain(|it| self.is_changed(it));
        all
    }

    fn ran_in(&self, mapping: &Mapping, side: usize, trace: &Trace) -> BTreeSet<Line> {
        let mut all = BTreeSet::new();
        mapping.each_that_ran(&Counts::of(trace), |file, lines| {
            let Some(&place) = self.places[side].get(file) else {
                return;
            };
            all.extend(lines.map(|number| {
                match self.kept.get(&(place, number)).filter(|_| side == OLD) {
                    Some(&number) => (NEW, place, number),
                    None => (side, place, number),
                }
            }));
        });
        all
    }

    /// The new side's changed lines that can run, each with whether it did. With `only_those`, it has only those that did.
    pub fn files(
        &self,
        counts: &Counts,
        only_those: bool,
        processor: &Processor,
    ) -> Vec<SourceFile> {
        let mut lines: Lines = self.mappings[NEW].lines(counts, only_those);
        lines.retain(|file, all| {
            all.retain(|&number, &mut ran| {
                (ran || !only_those) && self.is_changed(&(NEW, self.places[NEW][file], number))
            });
            !all.is_empty()
        });
        coverage::files(&lines, &self.packages, processor)
    }
}
