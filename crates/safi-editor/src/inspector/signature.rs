//! Recognises a Rust type among a component's fields, by what it asks of serde.

use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};

use safi_core::ecs::Field;

type Names = &'static [&'static str];

/// As much of a type's identity as a [`Field`] holds.
#[derive(Clone, Copy)]
pub(super) enum Signature {
    Fields(Names),
    Variants(Names),
    TupleStruct(&'static str),
    /// A newtype around a string.
    Text(&'static str),
}

impl Signature {
    /// `None` for a type that looks like any other to serde, such as a number or a list.
    pub(super) fn of<T: DeserializeOwned>() -> Option<Self> {
        let mut found = None;
        // The probe has no data to give, so this always fails.
        let _ = T::deserialize(Probe {
            found: &mut found,
            newtype: None,
        });
        found
    }

    pub(super) fn matches(self, field: &Field) -> bool {
        match (self, field) {
            (Self::Fields(names), Field::Struct(fields)) => {
                fields.iter().map(|(name, _)| name).eq(names)
            }
            (Self::Variants(names), Field::Enum(variants, _)) => names == *variants,
            (Self::TupleStruct(name), Field::Tuple(other, _))
            | (Self::Text(name), Field::Text(other)) => name == *other,
            _ => false,
        }
    }
}

struct Probe<'a> {
    found: &'a mut Option<Signature>,
    /// The name of the newtype that is being read.
    newtype: Option<&'static str>,
}

impl Probe<'_> {
    /// A newtype around a struct is not told from the struct, so it must not claim its signature.
    fn finish<T>(self, signature: Option<Signature>) -> Result<T, Error> {
        let is_text = matches!(signature, Some(Signature::Text(_)));
        *self.found = signature.filter(|_| is_text || self.newtype.is_none());
        Err(Error::custom("no data"))
    }
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        self.finish(None)
    }

    fn deserialize_str<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        let signature = self.newtype.map(Signature::Text);
        self.finish(signature)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.newtype {
            Some(_) => self.finish(None),
            None => visitor.visit_newtype_struct(Probe {
                newtype: Some(name),
                ..self
            }),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: usize,
        _: V,
    ) -> Result<V::Value, Error> {
        self.finish(Some(Signature::TupleStruct(name)))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Names,
        _: V,
    ) -> Result<V::Value, Error> {
        self.finish(Some(Signature::Fields(fields)))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Names,
        _: V,
    ) -> Result<V::Value, Error> {
        self.finish(Some(Signature::Variants(variants)))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf option unit
        unit_struct seq tuple map identifier ignored_any
    }
}
