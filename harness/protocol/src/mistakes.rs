//! What can be wrong with a description.

use std::collections::HashSet;

use crate::{Description, Listing, Role, Shape};

/// The one mistake that keeps nothing from being timed, and that `--against` makes up for.
const ALONE: &str = "there is nothing to compare with: add a second contender or a `checker`, or use `cargo bench --bench NAME -- --against REV`";

impl Description {
    /// Everything that is wrong with the description, a sentence each.
    pub fn mistakes(&self) -> Vec<String> {
        let (name, limits, contenders) = (&self.name, self.limits, self.contenders.iter());
        let count = |role| contenders.clone().filter(|it| it.role == role).count();
        let (references, rivals) = (count(Role::Reference), count(Role::Contender));
        let is_alone = contenders.len() == 1 && !self.has_checker;
        let checks_nothing = self.check_up_to.is_some_and(|size| size < self.min_size);
        let rules = [
            name.is_empty().then_some("the problem's name is empty"),
            (name.contains(['\n', '\r'])).then_some("the problem's name has a line break"),
            (self.shapes.is_empty() && self.misuses.is_empty())
                .then_some("there are no inputs: add a `shape` or an `input`"),
            (!self.allows.is_empty() && !self.compares())
                .then_some("`allow` has no effect, because only a `checker` judges the outputs"),
            (references + rivals == 0)
                .then_some("there is no reference and no contender that could be right"),
            is_alone.then_some(ALONE),
            (references > 1).then_some("there is more than one reference"),
            (self.sizes().is_empty()).then_some("`sizes` has no size that is at least `min_size`"),
            checks_nothing.then_some("`check_up_to` is below `min_size`"),
            limits.time.is_zero().then_some("the time limit is zero"),
            (limits.stack_bytes < 64 << 10)
                .then_some("the stack limit is below 64 KiB; it is in bytes"),
            (limits.memory_bytes < 1 << 20)
                .then_some("the memory limit is below 1 MiB; it is in bytes"),
        ];
        let mut mistakes = self.misuses.clone();
        mistakes.extend(rules.into_iter().flatten().map(String::from));
        let misuse = |it: &Listing| Some(format!("`{}` {}", it.name, it.misuse.as_ref()?));
        mistakes.extend(contenders.clone().filter_map(misuse));
        mistakes.extend(bad_names("contender", contenders.map(|it| &it.name)));
        mistakes.extend(bad_names("shape", self.shapes.iter().map(|it| &it.name)));
        mistakes.extend(bad_names("cost", self.costs.iter()));
        mistakes.extend(bad_names("`allow`", self.allows.iter()));
        let mut files = self.shapes.iter().filter_map(Shape::file);
        mistakes.extend(
            files
                .find(|it| it.bytes > limits.memory_bytes / 4)
                .map(|it| {
                    format!(
                        "{it} has {} bytes, which is over a quarter of `memory_limit`",
                        it.bytes
                    )
                }),
        );
        let pictured = self.pictures.iter().map(|picture| &picture.shape);
        for shape in pictured.filter(|shape| self.shape_named(shape).is_none()) {
            mistakes.push(format!(
                "`picture` names the shape `{shape}`, and there is none"
            ));
        }
        mistakes
    }

    /// Fails with all of the [`mistakes`](Self::mistakes) on one line, if there are any.
    pub fn require_sound(&self) -> Result<(), String> {
        match &self.mistakes()[..] {
            [] => Ok(()),
            mistakes => Err(format!("{}: {}", self.name, mistakes.join("; "))),
        }
    }

    /// The same, but one that only `--against` has anything to compare with can still be run.
    pub fn require_runnable(&self) -> Result<(), String> {
        match self.mistakes() == [ALONE] {
            true => Ok(()),
            false => self.require_sound(),
        }
    }
}

fn bad_names<'a>(what: &str, names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mistake = |name: &'a String| match seen.insert(name) {
        _ if name.is_empty() => Some(format!("a {what} has an empty name")),
        _ if name.contains(['\n', '\r']) => {
            Some(format!("the {what} {name:?} has a line break in its name"))
        }
        false => Some(format!("duplicate name: two {what}s are called `{name}`")),
        true => None,
    };
    names.filter_map(mistake).collect()
}
