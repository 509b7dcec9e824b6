//! Drawing a script: one call, after those that make its arguments, and then more calls on the values involved.
//!
//! The choices that make a value are one group, which begins with its type. So the search can put
//! any other value of that type in its place, and shrinking can drop the calls that changed it.

use std::collections::BTreeSet;

use protocol::Random;
use worker::{Draw, suggest};

use crate::literals::{self, Literals};
use crate::plan::Routes;
use crate::values::Values;
use crate::{Form, Pass, Plan, Script, Step, Token};

/// From this depth of nested calls on, or after so many steps, each value is made in the simplest way.
const DEEPEST: usize = 3;
const MOST_STEPS: usize = 48;

/// The most calls that change a new value, and that follow the first call.
const MOST_CHANGES: usize = 8;
const MOST_FOLLOWERS: usize = 24;
const LONGEST_LIST: usize = 2_048;

/// How many looks a value gets after each step, by the script's first choice.
const LOOKS: [usize; 3] = [0, 2, 32];

/// Added to a type's number, so that no other choice has the domain of the one that stands for it.
const TYPE_TAG: usize = 1 << 20;

struct Drawer<'a> {
    plan: &'a Plan,
    routes: &'a Routes,
    literals: Literals<'a>,
    values: Values,
    steps: Vec<Step>,
    /// How many steps have been begun that are no looks.
    begun: usize,
    looks: usize,
    /// The values that others may have changed through a borrow.
    lent: BTreeSet<usize>,
}

/// A step whose arguments are being drawn.
struct Open {
    depth: usize,
    tokens: Vec<Token>,
    claimed: Vec<(usize, Pass)>,
    /// The value that it has to take.
    subject: Option<usize>,
}

pub(crate) fn script(draw: &mut Draw, plan: &Plan, routes: &Routes, call: usize) -> Script {
    let mut drawer = Drawer {
        plan,
        routes,
        literals: Literals {
            vocabulary: &plan.vocabulary,
            integers: Vec::new(),
            texts: Vec::new(),
        },
        values: Values::default(),
        steps: Vec::new(),
        begun: 0,
        lent: BTreeSet::new(),
        looks: LOOKS[likely(draw, LOOKS.len(), |it| it.pick(&[0, 1, 1, 2]))],
    };
    // A script ends where an argument cannot be had.
    let _ = drawer.whole(draw, call);
    Script {
        steps: drawer.steps,
    }
}

/// One of so many, which is `guess` unless a tape says otherwise.
fn likely(draw: &mut Draw, count: usize, guess: impl FnOnce(&mut Random) -> usize) -> usize {
    suggest(draw, |random| vec![guess(random) as i128]);
    draw.int(0..count)
}

/// Draws a list of up to `most`, and stops at the first that fails.
fn each(
    draw: &mut Draw,
    most: usize,
    guess: impl FnOnce(&mut Random) -> usize,
    mut element: impl FnMut(&mut Draw) -> Option<()>,
) -> Option<usize> {
    suggest(draw, |random| vec![guess(random) as i128]);
    let mut is_whole = true;
    let len = draw
        .vec(0..=most, |draw| {
            is_whole = is_whole && element(draw).is_some()
        })
        .len();
    is_whole.then_some(len)
}

impl Drawer<'_> {
    fn whole(&mut self, draw: &mut Draw, first: usize) -> Option<()> {
        let mut subjects = self.free_step(draw, first, None, 0)?;
        if subjects.is_empty() {
            return None;
        }
        each(
            draw,
            MOST_FOLLOWERS,
            |it| it.pick(&[0, 0, 1, 1, 1, 2, 2, 3, 5, 9]),
            |draw| {
                subjects.retain(|&it| self.values.is_usable(it));
                let place = likely(draw, 8, |it| it.below(8) >> it.below(3));
                let subject = *subjects.get(place % subjects.len().max(1))?;
                let users = &self.routes.0[self.values.ty(subject)].users;
                let again = users.binary_search(&first).ok();
                let guess = |it: &mut Random| {
                    again
                        .filter(|_| it.one_in(4))
                        .unwrap_or(it.below(users.len()))
                };
                let call = *users.get(likely(draw, users.len().max(1), guess))?;
                for value in self.free_step(draw, call, Some(subject), 0)? {
                    subjects.extend((!subjects.contains(&value)).then_some(value));
                }
                Some(())
            },
        )?;
        // What was borrowed has not been looked at.
        while let Some(value) = self.lent.pop_last() {
            self.look_at(value);
        }
        Some(())
    }

    /// A step that keeps whichever of its outputs is drawn. It gives the values that it has to do with.
    fn free_step(
        &mut self,
        draw: &mut Draw,
        call: usize,
        subject: Option<usize>,
        depth: usize,
    ) -> Option<Vec<usize>> {
        let outputs = self.plan.calls[call].outputs.len();
        // Where an output is missing the script ends, and most of those beyond the first are errors.
        let guess = |it: &mut Random| {
            if it.one_in(3) {
                it.below(outputs + 1)
            } else {
                1
            }
        };
        let output =
            (outputs > 0 && depth == 0).then(|| likely(draw, outputs + 1, guess).checked_sub(1));
        let (made, open) = self.step(draw, call, subject, output.flatten(), depth)?;
        Some(
            open.claimed
                .into_iter()
                .map(|it| it.0)
                .chain(made)
                .collect(),
        )
    }

    fn step(
        &mut self,
        draw: &mut Draw,
        call: usize,
        subject: Option<usize>,
        output: Option<usize>,
        depth: usize,
    ) -> Option<(Option<usize>, Open)> {
        self.begun += 1;
        let mut open = Open {
            depth,
            tokens: Vec::new(),
            claimed: Vec::new(),
            subject,
        };
        (self.plan.calls[call].arguments.iter())
            .try_for_each(|it| self.form(draw, it, &mut open))?;
        let made = self.push(
            call,
            std::mem::take(&mut open.tokens),
            &open.claimed,
            output,
            false,
        );
        let changed = open
            .claimed
            .iter()
            .filter(|it| it.1 == Pass::Exclusive)
            .map(|it| it.0);
        for value in made.into_iter().chain(changed) {
            if self.values.victims(value, Pass::Shared).next().is_some() {
                self.lent.insert(value);
            } else {
                self.look_at(value);
            }
        }
        Some((made, open))
    }

    fn push(
        &mut self,
        call: usize,
        tokens: Vec<Token>,
        claimed: &[(usize, Pass)],
        output: Option<usize>,
        is_look: bool,
    ) -> Option<usize> {
        let own = &self.plan.calls[call];
        let (made, borrowers) =
            self.values
                .end_step(own, claimed, output.map(|it| &own.outputs[it]));
        let drops = std::mem::take(&mut self.values.dropped);
        self.steps.push(Step {
            call,
            tokens,
            drops,
            keeps: output.zip(made),
            is_look,
            borrowers,
        });
        made
    }

    fn look_at(&mut self, value: usize) -> Option<()> {
        let ty = self.values.ty(value);
        for &call in self.routes.0[ty].looks.iter().take(self.looks) {
            self.values
                .can_pass(value, ty, Pass::Shared)
                .then(|| self.values.claim(value, Pass::Shared))?;
            self.push(
                call,
                vec![Token::Value(value, Pass::Shared)],
                &[(value, Pass::Shared)],
                None,
                true,
            );
        }
        Some(())
    }

    fn is_deep(&self, open: &Open) -> bool {
        open.depth >= DEEPEST || self.begun > MOST_STEPS
    }

    fn form(&mut self, draw: &mut Draw, form: &Form, open: &mut Open) -> Option<()> {
        let token = match form {
            Form::Int { ty, lo, hi, .. } => Token::Int(self.literals.int(draw, ty, *lo, *hi)),
            Form::Float { ty, .. } if ty == "f32" => Token::Float(draw.any::<f32>().into()),
            Form::Float { .. } => Token::Float(draw.any()),
            Form::Char => Token::Text(self.literals.char(draw).into()),
            Form::Text => Token::Text(self.literals.text(draw)),
            Form::Bytes => Token::Bytes(self.literals.bytes(draw)),
            Form::Code(_, parts) => {
                return parts.iter().try_for_each(|it| self.form(draw, it, open));
            }
            Form::Variable { of, .. } => return self.form(draw, of, open),
            Form::OneOf {
                options,
                is_lopsided,
            } => {
                let guess = |it: &mut Random| {
                    if *is_lopsided && !it.one_in(6) {
                        0
                    } else {
                        it.below(options.len())
                    }
                };
                let place = likely(
                    draw,
                    if self.is_deep(open) && holds(form) {
                        1
                    } else {
                        options.len()
                    },
                    guess,
                );
                open.tokens.push(Token::Index(place));
                return self.form(draw, &options[place], open);
            }
            Form::List { of, len, .. } => {
                let start = open.tokens.len();
                open.tokens.push(Token::Index(0));
                let is_flat = matches!(**of, Form::Int { .. } | Form::Float { .. } | Form::Char);
                let most = if is_flat {
                    LONGEST_LIST
                } else if self.is_deep(open) && holds(of) {
                    0
                } else {
                    MOST_STEPS
                };
                let len = match *len {
                    Some(len) => (0..len)
                        .try_for_each(|_| self.form(draw, of, open))
                        .map(|()| len)?,
                    None => {
                        let guess =
                            |it: &mut Random| literals::length(it) >> if is_flat { 0 } else { 1 };
                        each(draw, most, guess, |draw| self.form(draw, of, open))?
                    }
                };
                open.tokens[start] = Token::Index(len);
                return Some(());
            }
            &Form::Held { ty, pass, .. } => {
                let subject = open
                    .subject
                    .take_if(|it| self.values.can_pass(*it, ty, pass));
                let value =
                    subject.or_else(|| draw.group(|draw| self.value(draw, ty, pass, open)))?;
                self.values
                    .can_pass(value, ty, pass)
                    .then(|| self.values.claim(value, pass))?;
                open.claimed.push((value, pass));
                Token::Value(value, pass)
            }
        };
        open.tokens.push(token);
        Some(())
    }

    /// An earlier value, or a new one.
    fn value(&mut self, draw: &mut Draw, ty: usize, pass: Pass, open: &Open) -> Option<usize> {
        draw.int(TYPE_TAG + ty..=TYPE_TAG + ty);
        let earlier = likely(draw, 4, |it| it.pick(&[0, 0, 0, 1, 1, 2])).checked_sub(1);
        let mut usable = self
            .values
            .alive()
            .rev()
            .filter(|&it| self.values.can_pass(it, ty, pass));
        if let Some(value) = earlier.and_then(|it| usable.nth(it)) {
            return Some(value);
        }
        drop(usable);
        let (route, is_deep) = (&self.routes.0[ty], self.is_deep(open));
        let makers = &route.makers[pass as usize];
        let simplest = makers.partition_point(|it| it.0 == makers[0].0);
        let guess = |it: &mut Random| {
            if it.one_in(3) {
                it.below(makers.len())
            } else {
                it.below(simplest)
            }
        };
        let &(_, call, output) = makers.get(likely(
            draw,
            if is_deep { simplest } else { makers.len() }.max(1),
            guess,
        ))?;
        let value = self
            .step(draw, call, None, Some(output), open.depth + 1)?
            .0?;
        if !is_deep
            && !route.changers.is_empty()
            && self.values.can_pass(value, ty, Pass::Exclusive)
        {
            each(
                draw,
                MOST_CHANGES,
                |it| it.pick(&[0, 0, 0, 1, 1, 2, 3, 5]) >> open.depth,
                |draw| {
                    let call = route.changers[likely(draw, route.changers.len(), |it| {
                        it.below(route.changers.len())
                    })];
                    self.free_step(draw, call, Some(value), open.depth + 2)
                        .map(drop)
                },
            )?;
        }
        Some(value)
    }
}

/// Whether any instance of it takes a value from an earlier step.
fn holds(form: &Form) -> bool {
    match form {
        Form::Held { .. } => true,
        Form::Code(_, parts) | Form::OneOf { options: parts, .. } => parts.iter().any(holds),
        Form::List { of, .. } | Form::Variable { of, .. } => holds(of),
        _ => false,
    }
}
