//! Cases made of a fuzzer's bytes, judged in the fuzzer's own process.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::judge::Care;
use super::judging::{Judging, Seat};
use super::sitting::{Origin, Sitting};
use super::ticket::Ticket;
use super::{Check, Settings, saved};
use crate::problem::{AnyProblem, Case, Recipe, Source};
use crate::results::{Checked, Role};
use crate::worker::{Beacon, Launch, Party, Service};

/// The case that some bytes stand for: a byte for the shape, a byte for how large the size may be,
/// and two for the size. The choices follow.
pub(crate) fn case(problem: &AnyProblem, bytes: &[u8]) -> Case {
    let byte = |index: usize| usize::from(bytes.get(index).copied().unwrap_or(0));
    // Only a drawn shape lets the fuzzer steer, so the others are fuzzed only for want of one.
    let is_drawn = |shape: &usize| matches!(problem.shapes[*shape].source, Source::Drawn(_));
    let drawn: Vec<_> = (0..problem.shapes.len()).filter(is_drawn).collect();
    let shape = drawn
        .get(byte(0) % drawn.len().max(1))
        .copied()
        .unwrap_or(byte(0) % problem.shapes.len());
    let sizes = problem.checked_sizes(&problem.shapes[shape]);
    // Small cases are fast, so most bytes give one.
    let reach = match byte(1) {
        0..160 => 16,
        160..232 => 64,
        232..254 => 512,
        _ => usize::MAX,
    };
    let offset =
        (byte(2) | byte(3) << 8) % (reach.min(sizes.end() - sizes.start()).saturating_add(1));
    Case {
        shape,
        size: sizes.start() + offset,
        recipe: Recipe::Bytes(bytes.to_vec()),
    }
}

/// A problem, ready for one input after another.
pub(crate) struct Fuzzer {
    problem: Rc<AnyProblem>,
    judging: Judging,
    beacon: Beacon,
}

impl Fuzzer {
    /// The error says what is wrong with the problem's description.
    pub fn new(problem: AnyProblem) -> Result<Self, String> {
        problem.require_sound()?;
        let problem = Rc::new(problem);
        Ok(Self {
            judging: Judging::new(Rc::clone(&problem)),
            problem,
            beacon: Beacon::private(),
        })
    }

    /// The error is the account of a failure, which has been shrunk and saved.
    pub fn try_bytes(&self, bytes: &[u8]) -> Result<(), String> {
        let case = case(&self.problem, bytes);
        let contenders = self.problem.contenders.iter().enumerate();
        let eligible = contenders.filter(|(_, contender)| {
            contender.role != Role::KnownWrong && case.size <= contender.may_run_out_above
        });
        let seats: Vec<_> = eligible.map(|(index, _)| Seat::new(index)).collect();
        let hearing = self.judging.hear(
            std::slice::from_ref(&case),
            &seats,
            Care::Full,
            &self.beacon,
        );
        let Some(finding) = hearing.findings.first() else {
            return Ok(());
        };

        // Nothing survives a crash in this process, so save the case before shrinking risks one.
        let settings = Settings::from_env("cargo test")?;
        let mut check = Check::new(
            Rc::clone(&self.problem),
            Launch::InProcess,
            settings.clone(),
        );
        let spelled_out = check.spelled_out(&case).map_err(|_| "interrupted")?;
        let draft = match (finding.party, &settings.regressions) {
            (Party::Contender(index), Some(folder)) => {
                let ticket = Ticket::new(&self.problem, &spelled_out, hearing.input.as_ref());
                saved::save(
                    folder,
                    &ticket,
                    &self.problem.contenders[index].name,
                    finding.verdict,
                )
                .ok()
            }
            _ => None,
        };
        let mut sitting = Sitting::new(self.problem.contenders.len(), seats);
        check
            .deal_with_all(&case, hearing, &Origin::Generated, &mut sitting)
            .map_err(|_| "interrupted")?;
        let Checked {
            mut contenders,
            faults,
            ..
        } = check.checked();
        contenders.retain(|contender| contender.failure.is_some());
        let is_replaced = |draft: &PathBuf| {
            let mut saved = contenders
                .iter()
                .filter_map(|contender| contender.failure.as_ref()?.saved.as_deref());
            saved.next().is_some_and(|saved| draft != Path::new(saved))
        };
        if let Some(draft) = draft.filter(is_replaced) {
            // If it stays, it is only one more case to replay.
            let _ = fs::remove_file(draft);
        }
        Err(Checked {
            contenders,
            faults,
            ..Checked::default()
        }
        .account(&self.problem.name))
    }
}
