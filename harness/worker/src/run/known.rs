//! What the search by coverage has found so far.

use protocol::search::{Feature, Vocabulary};

#[derive(Default)]
pub(super) struct Known {
    /// By feature, one more than the lowest class of the cases that have it, or 0.
    classes: Vec<u8>,
    pub vocabulary: Vocabulary,
}

impl Known {
    pub fn lacks(&self, feature: Feature, class: u8) -> bool {
        (self.classes.get(feature.0 as usize)).is_none_or(|&it| it == 0 || it > class + 1)
    }

    /// Gives what it had before.
    pub fn set(&mut self, feature: Feature, entry: u8) -> u8 {
        let place = feature.0 as usize;
        self.classes.resize(self.classes.len().max(place + 1), 0);
        std::mem::replace(&mut self.classes[place], entry)
    }
}
