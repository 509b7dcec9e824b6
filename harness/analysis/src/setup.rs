//! How many calls repay a dearer set-up.

use serde::Serialize;

use super::point::RankedPoint;

/// A contender's set-up against those of its rivals at a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "kind")]
pub enum Repayment<'a> {
    /// No rival's is cheaper.
    Cheapest,
    /// From so many calls on one input, it takes less time in all than any rival with a cheaper one.
    /// That rival is the last to be overtaken.
    After { calls: u64, rival: &'a str },
    /// Its calls are not shown to be faster than those of this rival, whose set-up is cheaper.
    Never { rival: &'a str },
}

impl<'a> RankedPoint<'a> {
    /// There is none unless it was timed, and somebody here has a set-up.
    pub fn repayment(&self, contender: &str) -> Option<Repayment<'a>> {
        let setup = |who: &str| self.row(who)?.measured()?.setup.map(|it| it.ns);
        let own = self.timing(contender)?;
        self.rows.iter().find_map(|row| setup(row.contender))?;
        let mut repayment = Repayment::Cheapest;
        for (rival, timing) in self.ranking() {
            let dearer_by = setup(contender).unwrap_or(0.0) - setup(rival).unwrap_or(0.0);
            let calls = (dearer_by / (timing.ns - own.ns)).ceil() as u64;
            repayment = match repayment {
                _ if dearer_by <= 0.0
                    || rival
                        .strip_prefix(contender)
                        .is_some_and(|it| it.starts_with('@')) =>
                {
                    continue;
                }
                _ if !self.beats(contender, rival) || timing.ns <= own.ns => {
                    return Some(Repayment::Never { rival });
                }
                Repayment::After { calls: more, .. } if more >= calls => continue,
                _ => Repayment::After { calls, rival },
            };
        }
        Some(repayment)
    }
}
