//! Which step of a script is to blame for a difference, and whether two differences have one cause.
//!
//! Both go by a step's *signature*: the lines that only one of the builds runs in it. Those are the
//! changed lines, and the ones that a change has led to.

use std::collections::BTreeSet;

use calls::{Answer, Pass, Script};
use protocol::Stop;

use super::changed::{Changed, Line, NEW, OLD};
use super::driver::Driver;
use super::pair::Pair;

/// An item has at most so many findings, since a rewritten function differs in ever new ways. It has
/// twice as many where each of the rest needs another call that may be its cause.
const MOST_OF_AN_ITEM: usize = 3;

pub struct Blame {
    pub item: String,
    /// The place of its step.
    pub step: usize,
    /// Every item that the script calls.
    pub calls: BTreeSet<String>,
    /// Those of them that change a value by changed lines.
    changers: BTreeSet<String>,
    /// The signature: its changed lines, and the others that each build runs.
    pub changed: BTreeSet<Line>,
    only: [BTreeSet<Line>; 2],
    /// The two variants at which the answers part, as `Ok` and `Err` or `true` and `false`, if they do so at one.
    turn: Option<[String; 2]>,
    /// How many lines it runs in all. A wrapper runs more than what it calls.
    pub breadth: usize,
}

pub struct Judge<'a> {
    pub driver: &'a Driver,
    pub changed: &'a Changed,
    /// The changed lines that some case has run in which the builds agreed.
    pub innocent: BTreeSet<Line>,
}

fn turn_between(answers: [&Answer; 2]) -> Option<[String; 2]> {
    if answers.iter().any(|it| it.panic.is_some()) {
        return Some(answers.map(|it| {
            it.panic
                .clone()
                .unwrap_or_default()
                .replace(char::is_numeric, "")
        }));
    }
    let texts = answers.map(|it| it.parts.concat());
    let [old, new] = texts
        .each_ref()
        .map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '"'));
    let words = <[_; 2]>::from(old.zip(new).find(|it| it.0 != it.1)?);
    let is_variant = |it: &&str| it.starts_with(char::is_uppercase) || it.parse::<bool>().is_ok();
    words
        .iter()
        .all(is_variant)
        .then(|| words.map(String::from))
}

impl Judge<'_> {
    /// That of a step of which no lines are known.
    pub fn by_calls(&self, script: &Script) -> Blame {
        let calls = &self.driver.calls;
        let items = || {
            (script.steps.iter().enumerate())
                .filter_map(|(place, it)| Some((place, calls[it.call].item.as_ref()?)))
        };
        // A look is only the messenger.
        let last = items()
            .rfind(|it| !script.steps[it.0].is_look)
            .or(items().next_back());
        let (step, code) = (
            script.steps.len() - 1,
            &calls[script.steps[script.steps.len() - 1].call].call.code,
        );
        Blame {
            item: last.map_or_else(|| code.replace(calls::HOLE, "_"), |it| it.1.clone()),
            step: last.map_or(step, |it| it.0),
            calls: items().map(|it| it.1.clone()).collect(),
            changers: BTreeSet::new(),
            changed: BTreeSet::new(),
            only: Default::default(),
            turn: None,
            breadth: 0,
        }
    }

    /// That of a script whose last step gives these `answers`.
    pub fn blame(
        &self,
        pair: &mut Pair,
        script: &Script,
        answers: [&Answer; 2],
    ) -> Result<Blame, Stop> {
        let whole = Blame {
            turn: turn_between(answers),
            ..self.by_calls(script)
        };
        let (old, new, mut suspects) = (
            pair.traces(OLD, script)?,
            pair.traces(NEW, script)?,
            Vec::new(),
        );
        for (step, (old, new)) in old.iter().zip(&new).enumerate() {
            let Some(item) = self.driver.calls[script.steps[step].call].item.clone() else {
                continue;
            };
            let (old, new) = (self.changed.ran(OLD, old), self.changed.ran(NEW, new));
            let is_changed = |it: &Line| self.changed.is_changed(it);
            let only = [&old - &new, &new - &old]
                .map(|all| all.into_iter().filter(|it| !is_changed(it)).collect());
            let changed = old.union(&new).copied().filter(is_changed).collect();
            suspects.push(Blame {
                item,
                step,
                changed,
                only,
                breadth: new.len(),
                calls: whole.calls.clone(),
                changers: BTreeSet::new(),
                turn: whole.turn.clone(),
            });
        }
        // A changed constant or dependency shows only in where it leads.
        let has_changed_lines = suspects.iter().any(|it| !it.changed.is_empty());
        suspects.retain(|it| {
            if has_changed_lines {
                !it.changed.is_empty()
            } else {
                it.only.iter().any(|it| !it.is_empty())
            }
        });
        let step_of = |it: &Blame| &script.steps[it.step];
        let changes = |it: &Blame| {
            it.step + 1 < script.steps.len()
                && step_of(it).values().any(|it| it.1 == Pass::Exclusive)
        };
        let changers = suspects
            .iter()
            .filter(|it| changes(it))
            .map(|it| it.item.clone())
            .collect();
        // Shrinking has left nothing that the difference can do without. So a step that only asks, in the plainest way, is a messenger.
        let has_its_own_input = |it: &Blame| !step_of(it).is_plain() || changes(it);
        let place = (suspects
            .iter()
            .position(|it| !has_changed_lines || !it.changed.is_subset(&self.innocent)))
        .or(suspects.iter().rposition(has_its_own_input))
        .or(suspects.len().checked_sub(1));
        Ok(Blame {
            changers,
            ..place.map_or(whole, |it| suspects.swap_remove(it))
        })
    }

    /// Whether one of the `known` differences of its item has the same cause.
    pub fn is_explained<'a>(
        &self,
        blame: &Blame,
        known: impl Iterator<Item = &'a Blame> + Clone,
    ) -> bool {
        let is_known = |line| {
            self.innocent.contains(line) || known.clone().any(|it| it.changed.contains(line))
        };
        let needs_more = (blame.changers.iter())
            .any(|item| *item != blame.item && known.clone().all(|it| !it.calls.contains(item)));
        let explains = |it: &Blame| {
            let sides = || it.only.iter().zip(&blame.only);
            let is_within = it.changed.is_subset(&blame.changed)
                && sides().all(|(its, own)| its.is_subset(own));
            let leads_elsewhere = sides()
                .any(|(its, own)| !its.is_empty() && !own.is_empty() && its.is_disjoint(own));
            is_within
                || (!leads_elsewhere
                    && (it.changed == blame.changed
                        || (it.turn.is_some() && it.turn == blame.turn)))
        };
        known.clone().count() >= MOST_OF_AN_ITEM << u32::from(needs_more)
            || (!needs_more && blame.changed.iter().all(is_known) && known.clone().any(explains))
    }
}
