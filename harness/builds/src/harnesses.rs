//! The benchmark harnesses whose targets can be timed in turns.

#[derive(Clone, Copy, PartialEq)]
pub enum Harness {
    Criterion,
    Divan,
}

impl Harness {
    /// That which a dependency with this name is, or stands in for.
    pub(super) fn of(dependency: &str) -> Option<Self> {
        match dependency {
            "criterion" | "codspeed-criterion-compat" => Some(Self::Criterion),
            "divan" | "codspeed-divan-compat" => Some(Self::Divan),
            _ => None,
        }
    }
}
