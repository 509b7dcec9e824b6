//! A problem as data: all that is known of it outside the process that has its closures.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{
    Case, CorpusFile, LONGEST_CONTENT, Limits, Listing, Recipe, Role, Shape, Source, Tolerance,
};

const DEFAULT_SIZES: [usize; 4] = [16, 256, 4_096, 65_536];

/// Above this size a shape gets only a few cases, unless `check_up_to` asks for more.
const LARGEST_SEARCHED: usize = 8_192;

/// The default sizes are checked a little further, to a length that leaves a remainder of any block.
const PAST_DEFAULT_SIZES: usize = 65_536 + 4_095;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Description {
    pub name: String,
    pub shapes: Vec<Shape>,
    /// The reference, if there is one, comes first, and any twins last.
    pub contenders: Vec<Listing>,
    /// Whether outputs are compared by something other than `==`.
    pub has_compare: bool,
    /// What that comparison allows, if `tolerance` made it.
    pub tolerance: Option<Tolerance>,
    /// The names of the known differences.
    pub allows: Vec<String>,
    pub has_canonical: bool,
    pub has_checker: bool,
    /// Beside a reference, its checker is shown an output as its own answer, and so vouches for none.
    pub checker_only_refuses: bool,
    /// Whether inputs have the type of outputs, and so can be compared too.
    pub compares_inputs: bool,
    pub costs: Vec<String>,
    pub pictures: Vec<Drawing>,
    pub throughput_unit: Option<String>,
    pub description: Option<String>,
    pub size_unit: Option<String>,
    pub limits: Limits,
    pub min_size: usize,
    pub sizes: Option<Vec<usize>>,
    pub check_up_to: Option<usize>,
    /// Whether its user has flags, and can call no method.
    pub has_flags: bool,
    /// Whether a program that is the reference is asked again where a failure is looked into, to see if it is flaky.
    pub doubts_reference: bool,
    /// Whether a contender that is only slow fails, as it would at a judge.
    pub has_hard_time_limit: bool,
    /// Mistakes that a builder method saw in its arguments.
    pub misuses: Vec<String>,
}

/// A picture that the problem can draw of one case.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    pub shape: String,
    pub size: usize,
}

impl Description {
    /// Whether outputs are held against each other. A checker replaces only the default, `==`.
    pub fn compares(&self) -> bool {
        !self.has_checker || self.has_compare
    }

    pub fn compares_exactly(&self) -> bool {
        !self.has_compare
    }

    pub fn has_programs(&self) -> bool {
        self.contenders.iter().any(|it| it.started.is_some())
    }

    pub fn has_scratch(&self) -> bool {
        self.contenders.iter().any(|it| it.has_scratch)
    }

    /// Of two sentences, the one for whoever described it: with methods, or with flags.
    pub fn advice<'a>(&self, with_methods: &'a str, with_flags: &'a str) -> &'a str {
        if self.has_flags {
            with_flags
        } else {
            with_methods
        }
    }

    /// Whether a contender is meant to be right.
    pub fn is_real(&self, contender: usize) -> bool {
        self.contenders[contender].role.is_real()
    }

    /// Whether a contender's answers can be found wrong with no rival present.
    pub fn is_judged_alone(&self, contender: usize) -> bool {
        self.checker_vouches() || self.twin(contender).is_some()
    }

    /// Whether an output that the checker accepts is right.
    pub fn checker_vouches(&self) -> bool {
        self.has_checker && !(self.checker_only_refuses && self.is_reference(0))
    }

    pub fn twin(&self, contender: usize) -> Option<usize> {
        (self.contenders.iter()).position(|it| it.twin_of == Some(contender))
    }

    /// The contender whose twin this is, or else itself.
    pub fn original(&self, contender: usize) -> usize {
        self.contenders[contender].twin_of.unwrap_or(contender)
    }

    /// `contenders` and all without whom they cannot be judged, in order.
    pub fn with_those_needed(&self, contenders: &[usize]) -> Vec<usize> {
        let all = contenders.iter().flat_map(|&it| [it, self.original(it)]);
        let mut all = Vec::from_iter(all);
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Gives each real contender but the `lacking` a twin, with `suffix` after its name.
    pub fn add_twins(&mut self, suffix: &str, lacking: &[usize]) {
        for index in 0..self.contenders.len() {
            if self.is_real(index) && !lacking.contains(&index) {
                let twin = self.contenders[index].twin(index, suffix);
                self.contenders.push(twin);
            }
        }
    }

    /// Whether it takes the user's own `compare` to judge two outputs that print differently.
    pub fn has_own_comparison(&self) -> bool {
        self.has_compare && self.tolerance.is_none() && !self.has_canonical
    }

    pub fn is_reference(&self, contender: usize) -> bool {
        self.contenders[contender].role == Role::Reference
    }

    /// The sizes to measure, in ascending order.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = match &self.sizes {
            Some(sizes) => sizes.clone(),
            None => DEFAULT_SIZES.map(|size| size.max(self.min_size)).to_vec(),
        };
        sizes.retain(|&size| size >= self.min_size);
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    }

    /// The largest size at which a shape gets any case. Its `checked_sizes` may end sooner.
    pub fn largest_checked(&self, shape: &Shape) -> usize {
        let (searched, measured) = (*self.checked_sizes(shape).end(), self.sizes().pop());
        let has_sizes = !shape.is_fixed() && shape.listed.is_none();
        match measured.filter(|_| has_sizes && (shape.is_drawn() || self.measures(shape))) {
            Some(size) if self.check_up_to.is_none() => match self.sizes {
                Some(_) => size,
                None => size.max(PAST_DEFAULT_SIZES),
            },
            _ => searched,
        }
    }

    /// Whether the user has said that the shapes can make inputs of this size.
    pub fn declares(&self, size: usize) -> bool {
        self.sizes
            .iter()
            .flatten()
            .chain(&self.check_up_to)
            .any(|&it| it >= size)
    }

    /// The sizes at which a shape is fuzzed, and gets nearly all of its cases.
    pub fn checked_sizes(&self, shape: &Shape) -> RangeInclusive<usize> {
        let usual = || self.sizes().pop().unwrap_or(0).min(LARGEST_SEARCHED);
        let largest = self.check_up_to.unwrap_or_else(usual);
        match &shape.source {
            _ if shape.listed.is_some() => self.min_size..=self.min_size,
            Source::Drawn | Source::Seeded => self.min_size..=largest.max(self.min_size),
            Source::Native { largest: most, .. } => {
                self.min_size..=largest.min(*most).max(self.min_size)
            }
            Source::Fixed { size, .. } | Source::File(CorpusFile { bytes: size, .. }) => {
                *size..=*size
            }
        }
    }

    /// Those that an edit may give an input of the shape with this index.
    pub fn edited_sizes(&self, shape: usize) -> RangeInclusive<usize> {
        match self.shapes[shape].file() {
            Some(_) => 0..=LONGEST_CONTENT,
            None => self.checked_sizes(&self.shapes[shape]),
        }
    }

    /// The case with this index, of a shape that is listed.
    pub fn listed_case(&self, shape: usize, index: u64) -> Case {
        Case::new(shape, self.min_size, Recipe::Counting(vec![index.into()]))
    }

    /// Whether a shape is measured. A native one is only if the problem has no shape to measure.
    pub fn measures(&self, shape: &Shape) -> bool {
        let is_measured_shape = |shape: &Shape| shape.is_drawn() && !shape.check_only;
        match shape.source {
            Source::Native { .. } => !self.shapes.iter().any(is_measured_shape),
            _ => !shape.check_only,
        }
    }

    /// The index of the shape with this name.
    pub fn shape_named(&self, name: &str) -> Option<usize> {
        self.shapes.iter().position(|shape| shape.name == name)
    }
}
