//! A value with parts: which variant it is, how long, and how much of the size each part gets.

use std::any::type_name;
use std::mem;

use protocol::Domain;

use super::drawer::{DEEPEST, Drawer, FEW};
use super::error::{Cause, Error};
use super::structure::{Form, Growth, Seen, Type, Variant};
use crate::draw::recorder::OpenList;
use crate::draw::{Draw, Fill};

/// A list whose elements have lists of their own leaves them this share each.
const SHARE_OF_AN_ELEMENT: usize = 4;

/// From this share on, a value that fills its size takes a variant with a list or a string.
const LARGE_SHARE: usize = 8;

pub(super) struct Parts<'a> {
    pub whole: Drawer<'a>,
    /// The index of its type.
    index: usize,
    pub variant: usize,
    /// Whether it lies inside a value of its own type.
    is_nested: bool,
    /// The names of its fields, if they have any.
    pub names: &'static [&'static str],
    /// The place of the next field.
    pub field: usize,
    /// How many fields or elements are still to be begun.
    pub left: usize,
    list: Option<OpenList>,
    /// The tape's length, the number of elements and what had been seen when it was begun.
    before: (usize, usize, Seen),
}

impl<'a> Parts<'a> {
    /// Chooses the variant or the length of a value whose visitor has this name.
    fn begin(whole: Drawer<'a>, form: Form, name: [&'static str; 2]) -> Result<Self, Error> {
        let progress = &mut *whole.progress;
        if progress.open.len() > 2 * DEEPEST || progress.patience == 0 {
            return Err(Cause::Endless.into());
        } else if form == Form::Enum(0) {
            return Err(Cause::Refused("it has no variants".to_owned()).into());
        }
        progress.patience -= 1;
        let index = progress.structure.index_of(form, name);
        let mut parts = Self {
            index,
            variant: 0,
            is_nested: progress.open.contains(&index),
            names: &[],
            field: 0,
            left: 0,
            list: None,
            before: (whole.draw.position(), progress.elements, progress.seen),
            whole,
        };
        match form {
            Form::Fields => {}
            Form::List | Form::Map => parts.begin_list()?,
            _ if parts.whole.progress.is_exploring => parts.variant = parts.variant_to_explore()?,
            _ => parts.choose_variant(),
        }
        parts.whole.progress.open.push(index);
        parts.whole.progress.seen = Seen::default();
        Ok(parts)
    }

    fn own_type(&self) -> &Type {
        &self.whole.progress.structure.types[self.index]
    }

    fn own_variant(&mut self) -> &mut Variant {
        &mut self.whole.progress.structure.types[self.index].variants[self.variant]
    }

    /// The name of its variant.
    pub fn variant_among(&mut self, names: &'static [&'static str]) -> &'static str {
        self.whole.progress.structure.types[self.index].names = names;
        names[self.variant]
    }

    fn variant_to_explore(&mut self) -> Result<usize, Error> {
        let own = &self.whole.progress.structure.types[self.index];
        let variant = if self.is_nested {
            own.cheapest()
        } else if self.whole.progress.is_retrying {
            Some(self.whole.draw.chance().below(own.variants.len()))
        } else {
            own.least_known().or(own.cheapest()).or(Some(0))
        };
        variant.ok_or(Cause::Endless.into())
    }

    fn choose_variant(&mut self) {
        let (progress, share) = (&*self.whole.progress, self.whole.share);
        let own = &progress.structure.types[self.index];
        let count = |has_room| {
            if has_room || !self.is_nested {
                own.order.len()
            } else {
                own.endings
            }
        };
        let steer = |draw: &mut Draw| {
            let must_grow = progress.fills
                && share
                    >= if own.growth == Growth::Recursion {
                        1
                    } else {
                        LARGE_SHARE
                    };
            let allowed = count(share.min(progress.room()) > 0);
            let suggested = draw.suggest(allowed - 1);
            let grows = |&it: &usize| own.variants[own.order[it]].growth == own.growth;
            let growing = || (0..allowed).filter(grows);
            match must_grow && !grows(&suggested) {
                true => growing()
                    .nth(suggested % growing().count().max(1))
                    .unwrap_or(suggested),
                false => suggested,
            }
        };
        let (draw, is_tagged) = (&mut *self.whole.draw, matches!(own.form, Form::Tagged(_)));
        let is_replayed = matches!(draw.fill, Fill::Replay(_));
        self.variant = match is_tagged {
            true => choose_tagged(draw, own, steer),
            false => own.order[draw.steered(count(progress.room() > 0) - 1, steer)],
        };
        if is_tagged && is_replayed {
            // Saved tapes have lists whose lengths leave no room for these nodes.
            return;
        }
        let fields = own.variants[self.variant].fields.iter();
        self.whole.progress.elements += fields.filter(|&&it| it == Growth::Recursion).count();
    }

    fn begin_list(&mut self) -> Result<(), Error> {
        let (room, place) = (self.whole.progress.room(), self.whole.draw.position());
        self.left = if self.whole.progress.is_exploring {
            let most = if self.whole.progress.is_retrying {
                room.min(FEW)
            } else {
                1
            };
            self.variant_to_explore().unwrap_or(0) * (1 + self.whole.draw.chance().below(most))
        } else {
            let (share, fills) = (self.whole.share.min(room), self.whole.progress.fills);
            let growth = self.own_type().variants[1].fields.iter().max().copied();
            self.whole.draw.steered(room, |draw| match growth {
                None | Some(Growth::None | Growth::Text) if fills => share,
                Some(Growth::Lists) if fills => share.div_ceil(SHARE_OF_AN_ELEMENT),
                _ if fills => share.isqrt(),
                // A tree whose root takes most of the size is never deep.
                Some(Growth::Recursion) if !draw.chance().one_in(4) => draw.suggest(share.min(3)),
                _ => draw.suggest(share),
            })
        };
        self.variant = usize::from(self.left > 0);
        self.whole.progress.elements += self.left;
        let length = (!self.whole.progress.is_exploring).then_some(place);
        self.list = Some(self.whole.draw.begin_list(length, self.left));
        Ok(())
    }

    /// Goes on to the next element or field, and says whether there is one.
    pub fn advance(&mut self) -> bool {
        while self.left > 0 && self.is_at_an_alias() {
            (self.field, self.left) = (self.field + 1, self.left - 1);
        }
        if self.left == 0 {
            return false;
        }
        self.left -= 1;
        if let Some(list) = &mut self.list {
            self.whole.draw.begin_element(list);
            self.field = 0;
        }
        true
    }

    fn is_at_an_alias(&self) -> bool {
        !self.names.is_empty()
            && self.own_type().variants[self.variant]
                .aliases
                .contains(&self.field)
    }

    /// Makes the next field, or the next part of an element.
    pub fn part<T>(
        &mut self,
        make: impl FnOnce(Drawer<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let share = self.begin_part();
        let mut value = make(Drawer::new(self.whole.draw, self.whole.progress, share));
        self.end_part(value.as_mut().err());
        value
    }

    /// Gives its share of the size.
    fn begin_part(&mut self) -> usize {
        let (progress, draw) = (&mut *self.whole.progress, &mut *self.whole.draw);
        progress.path.extend(self.names.get(self.field));
        progress.seen.growth = Growth::None;
        let own = &progress.structure.types[self.index].variants[self.variant];
        let takes_a_share =
            |it: &&Growth| (**it).min(Growth::Lists) == own.growth.min(Growth::Lists);
        let takers = |from: usize| own.fields.iter().skip(from).filter(takes_a_share).count();
        let unspent = (self.whole.share).saturating_sub(progress.elements - self.before.1);
        match own.fields.get(self.field).filter(takes_a_share) {
            None | Some(Growth::None) => 0,
            Some(Growth::Text) => self.whole.share / takers(0),
            _ if !matches!(draw.fill, Fill::Uniform(_)) && draw.chance().one_in(4) => unspent,
            _ if self.list.is_some() => unspent / (self.left * takers(0) + takers(self.field)),
            _ => unspent / takers(self.field),
        }
    }

    fn end_part(&mut self, error: Option<&mut Error>) {
        let (field, progress) = (self.field, &mut *self.whole.progress);
        if let Some(error) = error {
            error.path.get_or_insert_with(|| progress.path.clone());
        }
        if field < self.names.len() {
            progress.path.pop();
        }
        if progress.is_exploring {
            let growth = progress.seen.growth;
            let fields = &mut self.own_variant().fields;
            fields.resize(fields.len().max(field + 1), Growth::None);
            fields[field] = fields[field].max(growth);
        }
        self.field += 1;
    }

    /// Puts the name of its variant on the path, until it ends.
    pub fn within<T>(&mut self, name: &'static str, make: impl FnOnce(&mut Self) -> T) -> T {
        self.whole.progress.path.push(name);
        let value = make(self);
        self.whole.progress.path.pop();
        value
    }

    /// Ends the value that its visitor has made of these parts, and passes it on.
    pub fn end<T>(self, mut value: Result<T, Error>) -> Result<T, Error> {
        self.close(value.as_mut().err());
        value
    }

    fn close(mut self, mut error: Option<&mut Error>) {
        match self.list.take() {
            Some(list) => self.whole.draw.end_list(list),
            None => self.whole.draw.end_group(self.before.0),
        }
        self.whole.progress.open.pop();
        if !self.whole.progress.is_exploring {
            return;
        }
        if let Some(error) = error.as_mut().filter(|it| it.path.is_none()) {
            error.path = Some(self.whole.progress.path.clone());
            if error.cause == Cause::Alias {
                let field = self.field;
                self.own_variant().aliases.push(field);
            }
        }
        let (progress, outer) = (self.whole.progress, self.before.2);
        let outcome = error.map_or(Ok(mem::take(&mut progress.seen)), |it| Err(&*it));
        let seen = progress.structure.types[self.index].learn(self.variant, outcome);
        progress.seen = Seen {
            cost: outer.cost + seen.cost,
            growth: if self.is_nested {
                Growth::Recursion
            } else {
                seen.growth
            },
            has_more: outer.has_more || (seen.has_more && !self.is_nested),
        };
    }

    /// The value as a whole, for a type that only wraps another or takes any kind.
    pub fn into_whole<T>(
        mut self,
        make: impl FnOnce(Drawer<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let value = self.part(make);
        self.end(value)
    }
}

impl<'a> Drawer<'a> {
    pub fn parts<V>(self, form: Form) -> Result<Parts<'a>, Error> {
        let variant = if self.is_content::<V>() {
            self.progress.tag
        } else {
            ""
        };
        Parts::begin(self, form, [type_name::<V>(), variant])
    }
}

/// A variant of an enum with `tag` and `content`, of which `steer` gives the place in the type's order unless a tape says.
/// A tape numbers them as they are declared, as saved ones do.
fn choose_tagged(draw: &mut Draw, own: &Type, steer: impl FnOnce(&mut Draw) -> usize) -> usize {
    let (domain, recurs) = (
        Domain::indices(0, own.variants.len() - 1),
        own.endings < own.order.len(),
    );
    let variant = match draw.fill {
        Fill::Counting(_) if recurs => {
            // The first variant may never end, so they cannot be counted through. No count has room for this.
            draw.record(0, Domain::indices(0, usize::MAX));
            own.order[0]
        }
        Fill::Counting(_) => draw.fill.given(domain).unwrap_or(0) as usize,
        Fill::Replay(_) => (draw.fill.given(domain)).map_or(own.order[0], |it| it as usize),
        _ => own.order[steer(draw)],
    };
    draw.record(variant as i128, domain);
    variant
}
