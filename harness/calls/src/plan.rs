//! What can be called, and how each argument is made.

use protocol::search::Vocabulary;
use serde::{Deserialize, Serialize};

/// In some code, each of these stands for the next of its parts.
pub const HOLE: char = '§';

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    pub calls: Vec<Call>,
    /// How many types there are of which a script holds values.
    pub types: usize,
    pub vocabulary: Vocabulary,
    pub is_sandboxed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    /// The expression, with a hole for each of its `arguments`.
    pub code: String,
    pub arguments: Vec<Form>,
    /// The parts of its result that a script can hold.
    pub outputs: Vec<Output>,
    /// Whether its result may borrow from its arguments, and whether one that it changes may from the others.
    pub result_borrows: bool,
    pub arguments_borrow: bool,
    /// Whether it borrows its receiver for as long as that lasts, as `fn set(&'a mut self)` of a `Setter<'a>` does.
    pub spends: bool,
    /// If it only looks at one value: its rank among those that do, of which the lowest show most.
    pub look: Option<u8>,
    pub restraint: Restraint,
}

/// What keeps a call from being made, once it has run away or left the sandbox.
/// Each keeps out what those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Restraint {
    None,
    LargeNumbers,
    LongInputs,
    MediumNumbers,
    Always,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub ty: usize,
    /// The most that can be done with it.
    pub pass: Pass,
    /// It has a hole for the result, and a `?` wherever the part may be missing.
    pub code: String,
}

/// Each allows those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pass {
    Shared,
    Exclusive,
    Owned,
}

/// How an argument is drawn, made and written. Where a literal `is_typed`, it is written with its type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    Int {
        ty: String,
        lo: i128,
        hi: i128,
        is_typed: bool,
    },
    Float {
        ty: String,
        is_typed: bool,
    },
    Char,
    /// A `&'static str`, and a `&'static [u8]`.
    Text,
    Bytes,
    /// A `Vec`. `empty` is how one without elements is written.
    List {
        of: Box<Form>,
        len: Option<usize>,
        empty: String,
    },
    /// Where it `is_lopsided`, the first is by far the most likely.
    OneOf {
        options: Vec<Form>,
        is_lopsided: bool,
    },
    Code(String, Vec<Form>),
    /// A variable that lasts for good. One that `is_seen` lasts only for the call, and is part of its answer.
    Variable {
        of: Box<Form>,
        is_mut: bool,
        is_seen: bool,
    },
    /// A value that an earlier step has made. A receiver is written without its `&`.
    Held {
        ty: usize,
        pass: Pass,
        is_receiver: bool,
    },
}

impl Form {
    /// The same code, with that of its parts written into it.
    pub fn code(code: &str, parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut pieces, mut leaves) = (code.split(HOLE), Vec::new());
        let mut code = pieces.next().unwrap_or_default().to_owned();
        for (part, after) in parts.into_iter().zip(pieces) {
            let (inner, parts) = part.into_code();
            code += &(inner + after);
            leaves.extend(parts);
        }
        Self::Code(code, leaves)
    }

    pub fn into_code(self) -> (String, Vec<Self>) {
        match self {
            Self::Code(code, parts) => (code, parts),
            leaf => (HOLE.into(), vec![leaf]),
        }
    }

    /// The values that even its simplest instance takes from earlier steps.
    fn needs(&self, all: &mut Vec<(usize, Pass)>) {
        match self {
            &Self::Held { ty, pass, .. } => all.push((ty, pass)),
            Self::Code(_, parts) => parts.iter().for_each(|it| it.needs(all)),
            Self::OneOf { options, .. } => options[0].needs(all),
            Self::Variable { of, .. }
            | Self::List {
                of, len: Some(1..), ..
            } => of.needs(all),
            _ => {}
        }
    }
}

impl Call {
    pub fn needs(&self) -> Vec<(usize, Pass)> {
        let mut all = Vec::new();
        self.arguments.iter().for_each(|it| it.needs(&mut all));
        all
    }
}

impl Plan {
    /// For each call, how deeply calls have to be nested to make its arguments, if any can.
    pub fn depths(&self) -> Vec<Option<usize>> {
        let (mut depths, mut made) = (vec![None; self.calls.len()], vec![None; self.types]);
        let needs = Vec::from_iter(self.calls.iter().map(Call::needs));
        for depth in 0.. {
            let is_ready = |&it: &usize| {
                depths[it].is_none() && needs[it].iter().all(|&(ty, pass)| made[ty] >= Some(pass))
            };
            let ready = Vec::from_iter((0..depths.len()).filter(is_ready));
            if ready.is_empty() {
                break;
            }
            for call in ready {
                depths[call] = Some(depth);
                (self.calls[call].outputs.iter())
                    .for_each(|it| made[it.ty] = made[it.ty].max(Some(it.pass)));
            }
        }
        depths
    }
}

/// By type, the calls that have to do with its values.
pub(crate) struct Routes(pub Vec<Route>);

#[derive(Clone, Default)]
pub(crate) struct Route {
    /// By what has to be done with the value, each call and output that makes one, after its depth.
    pub makers: [Vec<(usize, usize, usize)>; 3],
    pub users: Vec<usize>,
    /// Those users that take it first, and change it.
    pub changers: Vec<usize>,
    pub looks: Vec<usize>,
}

impl Routes {
    pub fn of(plan: &Plan) -> Self {
        let mut all = vec![Route::default(); plan.types];
        for ((index, call), depth) in plan.calls.iter().enumerate().zip(plan.depths()) {
            let Some(depth) = depth else { continue };
            for (place, output) in call.outputs.iter().enumerate() {
                let lists = &mut all[output.ty].makers[..=output.pass as usize];
                lists
                    .iter_mut()
                    .for_each(|it| it.push((depth, index, place)));
            }
            for (place, (ty, pass)) in call.needs().into_iter().enumerate() {
                let Route {
                    users,
                    changers,
                    looks,
                    ..
                } = &mut all[ty];
                users.extend((users.last() != Some(&index)).then_some(index));
                changers.extend((place == 0 && pass == Pass::Exclusive).then_some(index));
                looks.extend(call.look.map(|_| index));
            }
        }
        for route in &mut all {
            route.makers.iter_mut().for_each(|it| it.sort());
            route.looks.sort_by_key(|&it| plan.calls[it].look);
        }
        Self(all)
    }
}
