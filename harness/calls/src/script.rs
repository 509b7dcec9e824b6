//! A sequence of calls, with all of their arguments.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::values::Values;
use crate::{Pass, Plan, Restraint};

/// A number beyond this is large, and so is a text or a list that is longer than this.
const LARGE: u128 = 1 << 12;
const LONG: usize = 1 << 7;

/// An exponent or a shift beyond this makes a value that is slow to do anything with.
const MEDIUM: u128 = 16;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Script {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub call: usize,
    /// What its forms drew, in order.
    pub tokens: Vec<Token>,
    /// The values that are dropped first, since they borrow what it needs.
    pub drops: Vec<usize>,
    /// Which of its outputs is held, and as which value. The script ends if that is missing.
    pub keeps: Option<(usize, usize)>,
    /// Whether it is there only to show a value, and later steps can do without it.
    pub is_look: bool,
    /// If the script ends here, these values are dropped before the rest, in this order.
    pub borrowers: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Token {
    Int(i128),
    Float(f64),
    Text(String),
    Bytes(Vec<u8>),
    /// A list's length, or an option's place.
    Index(usize),
    /// The number of a value that an earlier step has made.
    Value(usize, Pass),
}

impl Step {
    pub fn values(&self) -> impl Iterator<Item = (usize, Pass)> {
        self.tokens.iter().filter_map(|it| match *it {
            Token::Value(value, pass) => Some((value, pass)),
            _ => None,
        })
    }

    /// Whether each of its literals is the simplest of its kind.
    pub fn is_plain(&self) -> bool {
        self.tokens.iter().all(|it| match it {
            Token::Int(it) => *it == 0,
            Token::Float(it) => *it == 0.0,
            Token::Text(it) => it.is_empty(),
            Token::Bytes(it) => it.is_empty(),
            Token::Index(_) | Token::Value(..) => true,
        })
    }

    /// The weakest that keeps it from being made.
    pub fn restraint(&self) -> Restraint {
        let of = |it: &Token| match it {
            Token::Int(it) if it.unsigned_abs() > LARGE => Restraint::LargeNumbers,
            Token::Text(it) if it.len() > LONG => Restraint::LongInputs,
            Token::Bytes(it) if it.len() > LONG => Restraint::LongInputs,
            Token::Index(it) if *it > LONG => Restraint::LongInputs,
            Token::Int(it) if it.unsigned_abs() > MEDIUM => Restraint::MediumNumbers,
            _ => Restraint::Always,
        };
        self.tokens
            .iter()
            .map(of)
            .min()
            .unwrap_or(Restraint::Always)
    }
}

impl Script {
    /// That of these `steps`, if the borrow checker would take them. It holds no value that none of them uses.
    pub fn of(plan: &Plan, mut steps: Vec<Step>) -> Option<Self> {
        let used = HashSet::<usize>::from_iter(steps.iter().flat_map(Step::values).map(|it| it.0));
        let (mut values, mut numbers) = (Values::default(), HashMap::new());
        for step in &mut steps {
            for token in &mut step.tokens {
                if let Token::Value(value, pass) = token {
                    *value = *numbers.get(value)?;
                    (values.can_pass(*value, values.ty(*value), *pass))
                        .then(|| values.claim(*value, *pass))?;
                }
            }
            let (call, keeps) = (
                &plan.calls[step.call],
                step.keeps.filter(|it| used.contains(&it.1)),
            );
            let claimed = Vec::from_iter(step.values());
            let (made, borrowers) =
                values.end_step(call, &claimed, keeps.map(|it| &call.outputs[it.0]));
            numbers.extend(keeps.map(|it| it.1).zip(made));
            step.keeps = keeps.map(|it| it.0).zip(made);
            (step.drops, step.borrowers) = (std::mem::take(&mut values.dropped), borrowers);
        }
        Some(Self { steps })
    }

    /// Its steps up to this one, without the other looks.
    pub fn up_to(&self, plan: &Plan, last: usize) -> Option<Self> {
        let before = self.steps.get(..last)?.iter().filter(|it| !it.is_look);
        Self::of(
            plan,
            before.chain([self.steps.get(last)?]).cloned().collect(),
        )
    }

    /// The scripts that lack the step in this `place`, or have one without arguments there.
    pub fn without(&self, plan: &Plan, place: usize) -> Vec<Self> {
        let ty = |it: &Step| {
            it.keeps
                .map(|(output, _)| plan.calls[it.call].outputs[output].ty)
        };
        let (mut rest, mut all) = (self.steps.clone(), Vec::new());
        let gone = rest.remove(place);
        let Some((_, value)) = gone.keeps else {
            return Vec::from_iter(Self::of(plan, rest));
        };
        for (_, earlier) in rest[..place]
            .iter()
            .rev()
            .filter(|it| ty(it) == ty(&gone))
            .filter_map(|it| it.keeps)
        {
            let mut steps = rest.clone();
            for token in steps.iter_mut().flat_map(|it| &mut it.tokens) {
                if let Token::Value(it, _) = token
                    && *it == value
                {
                    *it = earlier;
                }
            }
            all.push(steps);
        }
        let plain = plan
            .calls
            .iter()
            .enumerate()
            .filter(|it| it.1.arguments.is_empty() && !gone.tokens.is_empty());
        for (call, own) in plain {
            if let Some(output) = own.outputs.iter().position(|it| Some(it.ty) == ty(&gone)) {
                let mut steps = rest.clone();
                steps.insert(
                    place,
                    Step {
                        call,
                        tokens: Vec::new(),
                        keeps: Some((output, value)),
                        ..gone.clone()
                    },
                );
                all.push(steps);
            }
        }
        all.into_iter()
            .filter_map(|it| Self::of(plan, it))
            .collect()
    }
}
