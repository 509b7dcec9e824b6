//! A contender as its problem lists it.

use serde::{Deserialize, Serialize};

use crate::{Role, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub role: Role,
    /// The index of the contender of which it is the earlier build.
    pub twin_of: Option<usize>,
    pub max_size: usize,
    pub may_run_out_above: usize,
    /// Whether the user wrote its stages. They finish one call of a block, and may share state.
    pub is_staged: bool,
    pub has_conditions: bool,
    pub has_setup: bool,
    /// Whether it keeps a state from input to input.
    pub has_scratch: bool,
    /// Whether it is a data structure, whose operations can be timed one by one.
    pub has_steps: bool,
    /// When it is started, if it is a program.
    pub started: Option<Started>,
    /// A mistake in its description, as what follows its name in a sentence.
    pub misuse: Option<String>,
}

/// When a program is started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Started {
    #[default]
    ForEachCase,
    Once,
}

impl Listing {
    pub fn new(name: String, role: Role) -> Self {
        Self {
            name,
            role,
            twin_of: None,
            max_size: usize::MAX,
            may_run_out_above: usize::MAX,
            is_staged: false,
            has_conditions: false,
            has_setup: false,
            has_scratch: false,
            has_steps: false,
            started: None,
            misuse: None,
        }
    }

    /// Its twin, given its own `index`. That build may decline any input.
    pub fn twin(&self, index: usize, suffix: &str) -> Self {
        Self {
            twin_of: Some(index),
            max_size: self.max_size,
            may_run_out_above: self.may_run_out_above,
            is_staged: self.is_staged,
            has_conditions: true,
            ..Self::new(format!("{}{suffix}", self.name), Role::Earlier)
        }
    }

    /// Whether a call that ended so, at this size, met a limit rather than failed.
    pub fn may_run_out(&self, verdict: Verdict, size: usize) -> bool {
        verdict.ran_out() && size > self.may_run_out_above
    }
}
