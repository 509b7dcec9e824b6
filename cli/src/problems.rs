//! The problems that the command knows. Their contenders are whatever each `problem.rs` lists.

use bakeoff::internal::{Listing, contenders};
use bakeoff_impls::{hilbert, queue, robot};
use results::Role;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum BuiltIn {
    Hilbert,
    Queue,
    Robot,
}

impl BuiltIn {
    const ALL: [Self; 3] = [Self::Hilbert, Self::Queue, Self::Robot];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hilbert => "hilbert",
            Self::Queue => "queue",
            Self::Robot => "robot",
        }
    }

    pub fn names() -> [&'static str; 3] {
        Self::ALL.map(Self::name)
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|problem| problem.name() == name);
        found.ok_or_else(|| {
            let names = Self::names().join(", ");
            format!("unknown problem {name:?}; choose one of {names}")
        })
    }

    /// All but the known-wrong ones, the reference first.
    fn contenders(self) -> impl Iterator<Item = Listing> {
        let all = match self {
            // The judge's format decodes, and its steps need 64 bits.
            Self::Hilbert => contenders(&hilbert::problem::hilbert_64()),
            Self::Queue => contenders(&queue::problem::queue()),
            Self::Robot => contenders(&robot::problem::robot()),
        };
        all.into_iter()
            .filter(|contender| contender.role != Role::KnownWrong)
    }

    pub fn contender_names(self) -> Vec<String> {
        self.contenders().map(|contender| contender.name).collect()
    }

    pub fn contender(self, name: &str) -> Result<Listing, String> {
        let found = self.contenders().find(|contender| contender.name == name);
        found.ok_or_else(|| {
            let (problem, names) = (self.name(), self.contender_names().join(", "));
            format!("unknown contender {name:?} for {problem}; choose one of {names}")
        })
    }
}
