//! What serde asks for, and what it is given.

use std::any::type_name;
use std::marker::PhantomData;

use serde::de::value::StrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Visitor};

use super::drawer::Drawer;
use super::error::{Cause, Error};
use super::parts::Parts;
use super::structure::Form;
use super::tagged;
use crate::draw::{Draw, types};

macro_rules! scalars {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.scalar())
        }
    )*};
}

impl<'de> Deserializer<'de> for Drawer<'_> {
    type Error = Error;

    /// Addresses, times and the like are then numbers, where they would be texts that have to parse.
    fn is_human_readable(&self) -> bool {
        false
    }

    scalars! {
        deserialize_bool visit_bool deserialize_char visit_char
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32
        deserialize_i64 visit_i64 deserialize_i128 visit_i128
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32
        deserialize_u64 visit_u64 deserialize_u128 visit_u128
        deserialize_f32 visit_f32 deserialize_f64 visit_f64
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_string(visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_string(types::string(&self.text(Draw::any)))
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_byte_buf(self.text(Draw::any))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.parts::<V>(Form::Enum(2))? {
            parts if parts.variant == 0 => parts.end(visitor.visit_none()),
            parts => parts.into_whole(|it| visitor.visit_some(it)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        (self.parts::<V>(Form::Fields)?).into_whole(|it| visitor.visit_newtype_struct(it))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut parts = self.parts::<V>(Form::List)?;
        let value = visitor.visit_seq(&mut parts);
        parts.end(value)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut parts = self.parts::<V>(Form::Map)?;
        let value = visitor.visit_map(&mut parts);
        parts.end(value)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Error> {
        let mut parts = self.parts::<V>(Form::Fields)?;
        let value = de::VariantAccess::tuple_variant(&mut parts, len, visitor);
        parts.end(value)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if let variants @ [_, ..] = self.tagged_variants::<V>(names) {
            return self.tagged(variants, names, visitor);
        }
        let mut parts = self.parts::<V>(Form::Fields)?;
        let value = de::VariantAccess::struct_variant(&mut parts, names, visitor);
        parts.end(value)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if tagged::is_tag::<V>() {
            return self.tag(names, visitor);
        }
        let mut parts = self.parts::<V>(Form::Enum(names.len()))?;
        let name = parts.variant_among(names);
        let value = parts.within(name, |parts| visitor.visit_enum(Named(name, parts)));
        parts.end(value)
    }

    /// Only a struct with a flattened field asks, where a map's keys would be.
    fn deserialize_identifier<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Cause::Hidden.into())
    }

    /// A type such as JSON's `Value` gets any of the kinds that JSON has.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        // Serde's own visitors take anything, and only later hold it against the variants.
        // Chance would reach the simplest of those, and say nothing of the others.
        if type_name::<V>().starts_with("serde::") && type_name::<V>().contains("ContentVisitor") {
            return Err(Cause::Hidden.into());
        } else if self.is_content::<V>() {
            return self.struct_content(visitor);
        }
        let parts = self.parts::<V>(Form::Any(8))?;
        let kind = parts.variant;
        parts.into_whole(|it| match kind {
            0 => it.deserialize_unit(visitor),
            1 => it.deserialize_bool(visitor),
            2 => it.deserialize_u64(visitor),
            3 => it.deserialize_i64(visitor),
            4 => it.deserialize_f64(visitor),
            5 => it.deserialize_string(visitor),
            6 => it.deserialize_seq(visitor),
            _ => it.deserialize_map(visitor),
        })
    }
}

// Where a part's type is known, and not only a seed that is used up, the part can be drawn again by itself.

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        (self.advance().then(|| self.part(|it| seed.deserialize(it)))).transpose()
    }

    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, Error> {
        self.advance().then(|| self.typed_part()).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let key = self.advance().then(|| match self.names.get(self.field) {
            Some(name) => seed.deserialize(StrDeserializer::new(name)),
            None => self.part(|it| seed.deserialize(it)),
        });
        key.transpose()
    }

    fn next_key<K: Deserialize<'de>>(&mut self) -> Result<Option<K>, Error> {
        match self.names {
            [] => de::SeqAccess::next_element(self),
            _ => self.next_key_seed(PhantomData),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.part(|it| seed.deserialize(it))
    }

    fn next_value<T: Deserialize<'de>>(&mut self) -> Result<T, Error> {
        self.typed_part()
    }

    fn next_entry<K: Deserialize<'de>, V: Deserialize<'de>>(
        &mut self,
    ) -> Result<Option<(K, V)>, Error> {
        (self.next_key()?.map(|key| Ok((key, self.next_value()?)))).transpose()
    }
}

impl<'de> de::VariantAccess<'de> for &mut Parts<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        self.part(|it| seed.deserialize(it))
    }

    fn newtype_variant<T: Deserialize<'de>>(self) -> Result<T, Error> {
        self.typed_part()
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Error> {
        self.left = len;
        visitor.visit_seq(self)
    }

    /// By name, since with aliases there are more names than fields.
    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        (self.names, self.left) = (names, names.len());
        visitor.visit_map(self)
    }
}

impl Parts<'_> {
    pub fn typed_part<'de, T: Deserialize<'de>>(&mut self) -> Result<T, Error> {
        self.part(|it| it.retrying(|it| T::deserialize(it)))
    }
}

/// A variant's name, and its parts.
struct Named<'a, 'b>(&'static str, &'a mut Parts<'b>);

impl<'de, 'a, 'b> de::EnumAccess<'de> for Named<'a, 'b> {
    type Error = Error;
    type Variant = &'a mut Parts<'b>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), Error> {
        Ok((
            seed.deserialize(StrDeserializer::<Error>::new(self.0))?,
            self.1,
        ))
    }
}
