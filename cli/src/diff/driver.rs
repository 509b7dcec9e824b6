//! The generated driver: those of the candidates that compile against both builds, and whose arguments can be made.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use calls::Plan;

use super::api::Ty;
use super::compiling::{self, Goal, Target};
use super::generate::{Candidate, Generated, function_of, views};

/// The lines before the helpers.
const HEAD: [&str; 2] = [
    "#![forbid(unsafe_code)] use bakeoff_calls::Context;",
    views::TEXT,
];

pub struct Driver {
    /// In the order of the plan's.
    pub calls: Vec<Candidate>,
    pub held: Vec<Ty>,
    /// The functions that show the library's types.
    pub helpers: Vec<String>,
    /// By item, why it has no call. One that has may be listed too.
    pub obstacles: BTreeMap<String, String>,
}

impl Driver {
    /// Builds it for both. Of the items that are not `wanted`, it has only the calls that serve those that are.
    pub fn build(
        generated: Generated,
        both: &[Target; 2],
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Self, String> {
        let Generated {
            candidates,
            held,
            helpers,
            obstacles,
        } = generated;
        let bodies = helpers
            .iter()
            .enumerate()
            .map(|(place, it)| views::helper(place, &it.0, Some(&it.1)));
        let mut driver = Self {
            calls: candidates,
            held,
            helpers: bodies.collect(),
            obstacles,
        };
        let mut simplified = HashSet::new();
        for goal in [Goal::Errors, Goal::Worker] {
            loop {
                driver.prune(goal == Goal::Worker, is_wanted);
                let errors = compiling::compile(both, &driver.lines(), goal)?;
                let (first_call, mut place) = (HEAD.len() + helpers.len(), 0);
                if let Some((_, error)) = errors
                    .iter()
                    .find(|it| !(HEAD.len()..first_call + driver.calls.len()).contains(it.0))
                {
                    return Err(format!("the generated driver does not compile: {error}"));
                } else if errors.is_empty() {
                    break;
                }
                for helper in errors.range(..first_call).map(|it| it.0 - HEAD.len()) {
                    // First it shows nothing, and if even its type is wrong, it takes any.
                    driver.helpers[helper] = match simplified.insert(helper) {
                        true => views::helper(helper, &helpers[helper].0, None),
                        false => format!(
                            "fn show_{helper}<T: ?Sized>(_: &T) -> Text {{ Text(\"_\".into()) }}"
                        ),
                    };
                }
                driver.calls.retain(|it| {
                    let error = errors.get(&(first_call + place));
                    place += 1;
                    if let Some((item, error)) = it.item.clone().zip(error) {
                        let reason =
                            || format!("its call does not compile in both builds: {error}");
                        driver.obstacles.entry(item).or_insert_with(reason);
                    }
                    error.is_none()
                });
            }
        }
        Ok(driver)
    }

    /// Leaves out the calls that cannot be made or serve nothing. Once all compile, it keeps one of each group.
    fn prune(&mut self, all_compile: bool, is_wanted: &dyn Fn(&str) -> bool) {
        if all_compile {
            self.calls.dedup_by_key(|it| it.group);
        }
        let (plan, mut depths) = (self.plan(), Vec::new());
        depths.extend(plan.depths());
        let made = BTreeSet::from_iter(
            plan.calls
                .iter()
                .zip(&depths)
                .filter(|it| it.1.is_some())
                .flat_map(|it| &it.0.outputs)
                .map(|it| it.ty),
        );
        let mut depths = depths.into_iter();
        self.calls.retain(|it| {
            let is_possible = depths.next().flatten().is_some();
            if let Some(item) = it.item.clone().filter(|_| !is_possible) {
                let needs = it.call.needs();
                let lacking = needs
                    .iter()
                    .find(|it| !made.contains(&it.0))
                    .unwrap_or(&needs[0]);
                self.obstacles.entry(item).or_insert(format!(
                    "no call gives the `{}` that it needs",
                    self.held[lacking.0].short()
                ));
            }
            is_possible
        });
        // The types that a wanted call takes or gives, and those that the makers of these take.
        let is_root = |it: &Candidate| it.item.as_deref().is_some_and(is_wanted);
        let types_of = |it: &Candidate| {
            Vec::from_iter(
                it.call
                    .needs()
                    .into_iter()
                    .map(|it| it.0)
                    .chain(it.call.outputs.iter().map(|it| it.ty)),
            )
        };
        let written = self
            .calls
            .iter()
            .filter(|it| it.item.is_none())
            .flat_map(|it| &it.call.outputs);
        // A buffer that is lent counts as one of the library's own.
        let written = BTreeSet::from_iter(written.map(|it| it.ty));
        let is_own = |ty: &usize| self.held[*ty].is_own() || written.contains(ty);
        let mut used = BTreeSet::from_iter(
            self.calls
                .iter()
                .filter(|it| is_root(it))
                .flat_map(types_of)
                .filter(is_own),
        );
        let mut count = 0;
        while std::mem::replace(&mut count, used.len()) < used.len() {
            let makers = self
                .calls
                .iter()
                .filter(|it| it.call.outputs.iter().any(|it| used.contains(&it.ty)));
            used.extend(Vec::from_iter(
                makers
                    .flat_map(|it| it.call.needs())
                    .map(|it| it.0)
                    .filter(is_own),
            ));
        }
        self.calls
            .retain(|it| is_root(it) || types_of(it).iter().any(|it| used.contains(it)));
    }

    pub fn plan(&self) -> Plan {
        Plan {
            calls: self.calls.iter().map(|it| it.call.clone()).collect(),
            types: self.held.len(),
            ..Plan::default()
        }
    }

    /// Those of a driver that times the calls which are `used`.
    pub fn lines_for_timing(&self, used: &BTreeSet<usize>) -> Vec<String> {
        let functions = used
            .iter()
            .map(|&it| function_of(&self.calls[it], it, &self.held, true));
        let all = String::from_iter((0..self.calls.len()).map(|it| {
            if used.contains(&it) {
                format!("c{it}, ")
            } else {
                "none, ".into()
            }
        }));
        let main = format!(
            "fn none(_: &mut Context) {{}} static CALLS: &[bakeoff_calls::Function] = &[{all}]; fn main() {{ bakeoff_calls::time(CALLS) }}"
        );
        [HEAD[0].to_owned()]
            .into_iter()
            .chain(functions)
            .chain([main])
            .collect()
    }

    fn lines(&self) -> Vec<String> {
        let functions = self
            .calls
            .iter()
            .enumerate()
            .map(|(number, it)| function_of(it, number, &self.held, false));
        let all = String::from_iter((0..self.calls.len()).map(|it| format!("c{it}, ")));
        let main = format!(
            "static CALLS: &[bakeoff_calls::Function] = &[{all}]; fn main() {{ bakeoff_calls::serve(CALLS) }}"
        );
        HEAD.map(String::from)
            .into_iter()
            .chain(self.helpers.clone())
            .chain(functions)
            .chain([main])
            .collect()
    }
}
