//! The cases that a search keeps: for each feature, one that has it for the least work.

use std::collections::HashMap;

use protocol::search::{Feature, Find, class_of};
use protocol::{Case, Random};

/// A case of this much work gets half as many turns as the cheapest.
const USUAL_WORK: f64 = 4_000.0;

/// A dearer case gives no pieces to others, since each job would have to make it anew.
const MOST_WORK_OF_A_DONOR: u64 = 50_000;

pub struct Kept {
    pub case: Case,
    pub has_failed: bool,
    /// What the search's leader makes of it, once that has looked.
    pub rating: Option<f64>,
    work: u64,
    /// How many features it is kept for.
    features: usize,
    /// Whether it took an edge that no case had, and not only more or less often.
    pub is_first: bool,
    turns: u32,
}

#[derive(Default)]
pub struct Corpus {
    all: Vec<Kept>,
    /// The lowest class of each feature, and the case that has it.
    best: HashMap<Feature, (u8, usize)>,
    /// By edge, whether a case that passed has taken it. One that no case has taken is absent.
    edges: HashMap<u32, bool>,
    news: Vec<(Feature, u8)>,
}

impl Corpus {
    pub fn add(&mut self, find: Find) {
        let (class, place) = (class_of(find.work), self.all.len());
        let mut kept = Kept {
            has_failed: find.features.iter().any(|it| it.is_of_failure()),
            case: find.case,
            rating: None,
            work: find.work,
            features: 0,
            is_first: false,
            turns: 0,
        };
        for feature in find.features {
            let before = self.best.get(&feature).copied();
            if before.is_some_and(|it| it.0 <= class) {
                continue;
            } else if let Some((_, other)) = before {
                self.all[other].features -= 1;
                kept.is_first |= self.all[other].is_first && self.all[other].features == 0;
            }
            kept.features += 1;
            kept.is_first |= feature
                .edge()
                .map_or(before.is_none(), |it| !self.edges.contains_key(&it));
            (feature.edge().into_iter())
                .for_each(|it| *self.edges.entry(it).or_default() |= !kept.has_failed);
            self.best.insert(feature, (class, place));
            self.news.push((feature, class));
        }
        self.all.extend(Some(kept).filter(|it| it.features > 0));
    }

    /// Every feature, each time that it has been found or had for less.
    pub fn news(&self) -> &[(Feature, u8)] {
        &self.news
    }

    pub fn kept(&self) -> impl Iterator<Item = &Kept> {
        self.all.iter().filter(|it| it.features > 0)
    }

    pub fn kept_mut(&mut self) -> impl Iterator<Item = &mut Kept> {
        self.all.iter_mut().filter(|it| it.features > 0)
    }

    /// Those of `edges` that no passing case has taken.
    pub fn suspicious(&self, edges: &[u32]) -> Vec<u32> {
        Vec::from_iter(
            edges
                .iter()
                .copied()
                .filter(|it| self.edges.get(it) != Some(&true)),
        )
    }

    /// Up to `count` cases to edit. One whose worth is 0 never is.
    pub(super) fn parents(&mut self, count: usize, worth: &dyn Fn(&Kept) -> f64) -> Vec<Case> {
        let due = |it: &Kept| {
            worth(it) * if it.is_first { 4.0 } else { 1.0 } / (1.0 + it.work as f64 / USUAL_WORK)
        };
        let mut all = Vec::from_iter(
            self.kept_mut()
                .map(|it| (f64::from(it.turns + 1) / due(it), it)),
        );
        all.retain(|it| it.0.is_finite());
        // Of equals, the newest.
        all.reverse();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let take = |(_, it): (_, &mut Kept)| {
            it.turns += 1;
            it.case.clone()
        };
        all.into_iter().take(count).map(take).collect()
    }

    pub(super) fn donor(&self, random: &mut Random) -> Option<Case> {
        let any = self.all.get(random.below(self.all.len()))?;
        (any.work <= MOST_WORK_OF_A_DONOR).then(|| any.case.clone())
    }
}
