//! The steps of a run, and how long each is expected to take.

/// A step of a run.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Check,
    Timing { size: usize, contenders: usize },
    Crossovers,
    Instructions { size: usize, contenders: usize },
    Criterion { size: usize, contenders: usize },
}

impl Step {
    /// A guess at its seconds. Only the proportions matter: the run finds its own pace.
    pub fn weight(self, quick: bool) -> f64 {
        let bulk = |size: usize| (size as f64 / 100_000.0).min(1.0);
        let haste = if quick { 0.4 } else { 1.0 };
        match self {
            Self::Check => 1.5 * haste,
            Self::Timing { size, contenders } => contenders as f64 * (0.15 * haste + bulk(size)),
            Self::Crossovers => 0.5 * haste,
            Self::Instructions { size, contenders } => {
                0.5 + contenders as f64 * (0.05 + 0.5 * bulk(size))
            }
            Self::Criterion { size, contenders } => contenders as f64 * (0.2 + 0.4 * bulk(size)),
        }
    }

    /// Whether the ranking needs it. The other steps get only what a budget has left over.
    pub fn is_essential(self) -> bool {
        !matches!(self, Self::Instructions { .. } | Self::Criterion { .. })
    }
}
