//! What is known of the types inside a type.
//!
//! Whatever has parts counts as an enum here. A struct has one variant, and an option or a list has
//! two: with nothing, and with something. Values are made until each variant has been seen whole.

use std::collections::BTreeMap;

use super::error::{Cause, Error};

/// A type that takes any kind of value is held not to take one that it has refused so often.
const MOST_REFUSALS: usize = 64;

/// What serde was asked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Fields,
    List,
    Map,
    /// One of so many variants.
    Enum(usize),
    /// The same, written as a struct of its `tag` and its `content`.
    Tagged(usize),
    /// One of so many kinds of value, not all of which it has to take.
    Any(usize),
}

/// How a part can take up size.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Growth {
    #[default]
    None,
    Text,
    Lists,
    Recursion,
}

/// What a part has shown of itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    /// The choices that its smallest value takes.
    pub cost: usize,
    pub growth: Growth,
    /// Whether some variant inside it has yet to be explored.
    pub has_more: bool,
}

#[derive(Default)]
pub(super) struct Structure {
    pub types: Vec<Type>,
    /// By the name of the type's visitor, and that of the variant whose content it is, if that is needed.
    indices: BTreeMap<(Form, [&'static str; 2]), usize>,
}

pub(super) struct Type {
    pub form: Form,
    /// The names of its variants, if it is an enum or has turned out to be a tagged one.
    pub names: &'static [&'static str],
    pub variants: Vec<Variant>,
    /// The variants as a tape numbers them: those that end a recursion first, and then by cost.
    pub order: Vec<usize>,
    /// How many of those may be had where there is no room for more.
    pub endings: usize,
    pub growth: Growth,
}

#[derive(Clone, Default)]
pub(super) struct Variant {
    /// It is known once a value has been made.
    cost: Option<usize>,
    /// That of each field. A list has one, and a map two.
    pub fields: Vec<Growth>,
    pub growth: Growth,
    /// The places of the names that stand for an earlier field.
    pub aliases: Vec<usize>,
    tries: usize,
    is_explored: bool,
    last_error: Option<Error>,
}

impl Structure {
    pub fn index_of(&mut self, form: Form, name: [&'static str; 2]) -> usize {
        *self.indices.entry((form, name)).or_insert_with(|| {
            let count = match form {
                Form::Fields => 1,
                Form::List | Form::Map => 2,
                Form::Enum(count) | Form::Tagged(count) | Form::Any(count) => count,
            };
            self.types.push(Type {
                form,
                names: &[],
                variants: vec![Variant::default(); count],
                order: Vec::from_iter(0..count),
                endings: 1,
                growth: Growth::None,
            });
            self.types.len() - 1
        })
    }

    fn variants(&self) -> impl Iterator<Item = &Variant> {
        self.types.iter().flat_map(|it| &it.variants)
    }

    /// How many variants have been seen whole.
    pub fn explored(&self) -> usize {
        self.variants().filter(|it| it.is_explored).count()
    }

    /// Ends the exploring, in which each variant has to have been made.
    pub fn finished(mut self) -> Result<Self, Error> {
        if let Some(name) = self.types.iter().find_map(Type::missing_variant) {
            let path = Some(vec![name]);
            return Err(Error {
                cause: Cause::Unmade,
                path,
            });
        }
        self.types.iter_mut().for_each(Type::put_in_order);
        Ok(self)
    }

    /// Why a variant could never be made.
    pub fn obstacle(&self) -> Error {
        let unmade = self
            .variants()
            .filter(|it| !it.is_explored && it.cost.is_none());
        let errors =
            unmade.filter_map(|it| it.last_error.clone().filter(|it| it.cause != Cause::Tagged));
        (errors.min_by_key(|it| it.cause == Cause::Endless)).unwrap_or(Cause::Endless.into())
    }
}

impl Type {
    /// The variant with the smallest value, of those that are known to have one.
    pub fn cheapest(&self) -> Option<usize> {
        let costs = self.variants.iter().enumerate();
        Some(
            costs
                .filter_map(|(index, it)| Some((it.cost?, index)))
                .min()?
                .1,
        )
    }

    /// The name of a variant that has never been made, though another has.
    fn missing_variant(&self) -> Option<&'static str> {
        let mut all = self.names.iter().zip(&self.variants);
        all.find(|it| it.1.cost.is_none() && self.cheapest().is_some())
            .map(|it| *it.0)
    }

    /// The variant that there is most to learn of.
    pub fn least_known(&self) -> Option<usize> {
        let open = (0..self.variants.len()).filter(|&it| !self.variants[it].is_explored);
        open.min_by_key(|&it| self.variants[it].tries)
    }

    /// Takes note of a value of a variant, or of why there is none, and says what the type has shown.
    pub fn learn(&mut self, variant: usize, outcome: Result<Seen, &Error>) -> Seen {
        let is_list = matches!(self.form, Form::List | Form::Map);
        let it = &mut self.variants[variant];
        it.tries += 1;
        match outcome {
            Ok(seen) => {
                it.cost = Some(it.cost.unwrap_or(usize::MAX).min(seen.cost + 1));
                it.is_explored |= !seen.has_more;
                let own = (is_list && variant > 0).then_some(&Growth::Lists);
                it.growth = *it.fields.iter().chain(own).max().unwrap_or(&Growth::None);
                self.growth = self.growth.max(it.growth);
            }
            Err(error) => {
                it.is_explored |= matches!(self.form, Form::Any(_)) && it.tries > MOST_REFUSALS;
                it.last_error = Some(error.clone());
            }
        }
        Seen {
            cost: (self.cheapest().and_then(|it| self.variants[it].cost)).unwrap_or(0),
            growth: self.growth,
            has_more: self.least_known().is_some(),
        }
    }

    fn put_in_order(&mut self) {
        let recurs = |it: usize| self.variants[it].growth == Growth::Recursion;
        if self.cheapest().is_some() {
            self.order.retain(|&it| self.variants[it].cost.is_some());
        }
        (self.order).sort_by_key(|&it| (recurs(it), self.variants[it].cost));
        self.endings = self.order.iter().filter(|&&it| !recurs(it)).count().max(1);
    }
}
