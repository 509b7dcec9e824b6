//! An enum with serde's `tag` and `content`.
//!
//! It asks for a struct of two fields, and only the first of those shows that it is an enum. From then on
//! it is drawn as one, so that each of its variants is explored and its recursion can end. Serde says
//! none of this, so it is told by the names of serde's own types.

use std::any::type_name;

use serde::de::value::{StrDeserializer, U64Deserializer, UnitDeserializer};
use serde::de::{Deserialize, DeserializeSeed, IgnoredAny, MapAccess, VariantAccess, Visitor};

use super::drawer::Drawer;
use super::error::{Cause, Error};
use super::parts::Parts;
use super::structure::Form;

type Names = &'static [&'static str];

pub(super) fn is_tag<V>() -> bool {
    type_name::<V>().starts_with("serde::") && type_name::<V>().contains("AdjacentlyTagged")
}

impl Drawer<'_> {
    /// The names of its variants, if a struct with these `fields` has turned out to be such an enum.
    pub fn tagged_variants<V>(&mut self, fields: Names) -> Names {
        if fields.len() != 2 {
            return &[];
        }
        let index = (self.progress.structure).index_of(Form::Fields, [type_name::<V>(), ""]);
        self.progress.structure.types[index].names
    }

    pub fn tagged<'de, V: Visitor<'de>>(
        self,
        variants: Names,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let mut parts = self.parts::<V>(Form::Tagged(variants.len()))?;
        let name = parts.variant_among(variants);
        parts.whole.progress.tag = name;
        let value = parts.within(name, |parts| parts.struct_variant(fields, visitor));
        parts.end(value)
    }

    /// The first of the two fields.
    pub fn tag<'de, V: Visitor<'de>>(self, variants: Names, visitor: V) -> Result<V::Value, Error> {
        if self.is_in_tagged() {
            return visitor.visit_enum(StrDeserializer::new(self.progress.tag));
        }
        let outer = *self.progress.open.last().expect("a tag is a field");
        self.progress.structure.types[outer].names = variants;
        Err(Cause::Tagged.into())
    }

    /// The fields of a struct variant, which asks for any value and takes only a map.
    pub fn struct_content<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut parts = self.parts::<V>(Form::Fields)?;
        let value = visitor.visit_map(Numbered {
            parts: &mut parts,
            has_ended: false,
        });
        parts.end(value)
    }
}

/// Fields whose names are not known. Serde takes their numbers too, and ignores or refuses one past the last.
struct Numbered<'a, 'b> {
    parts: &'a mut Parts<'b>,
    has_ended: bool,
}

impl<'de> MapAccess<'de> for Numbered<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let number = U64Deserializer::<Error>::new(self.parts.field as u64);
        Ok(seed.deserialize(number).ok().filter(|_| !self.has_ended))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.parts.next_value_seed(seed)
    }

    fn next_value<T: Deserialize<'de>>(&mut self) -> Result<T, Error> {
        self.has_ended = type_name::<T>() == type_name::<IgnoredAny>();
        match self.has_ended {
            true => T::deserialize(UnitDeserializer::new()),
            false => self.parts.typed_part(),
        }
    }
}
