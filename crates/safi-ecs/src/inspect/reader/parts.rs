//! Hands a type the parts of a list, a map or a variant.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};
use serde_json::Value;

use super::Reader;
use crate::inspect::{Context, Field, Problem};

/// The items of a list or the entries of a map, and the types of those read so far.
pub(super) struct Parts<'de, 'a> {
    pub(super) values: Vec<(&'de str, Option<&'de Value>)>,
    pub(super) fields: Vec<Field>,
    context: Context<'a>,
}

impl<'de, 'a> Parts<'de, 'a> {
    pub(super) fn new(
        values: impl Iterator<Item = (&'de str, Option<&'de Value>)>,
        context: Context<'a>,
    ) -> Self {
        Self {
            values: values.collect(),
            fields: Vec::new(),
            context,
        }
    }
}

impl<'de> de::SeqAccess<'de> for Parts<'de, '_> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Problem> {
        if self.fields.len() == self.values.len() {
            return Ok(None);
        }
        de::MapAccess::next_value_seed(self, seed).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Parts<'de, '_> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Problem> {
        /// Lets serde_json read the key, which may be a number or a variant inside its quotes.
        struct Key<S>(S);
        impl<'de, S: DeserializeSeed<'de>> Visitor<'de> for Key<S> {
            type Value = Option<S::Value>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a key")
            }
            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                map.next_key_seed(self.0)
            }
        }
        let Some((key, _)) = self.values.get(self.fields.len()) else {
            return Ok(None);
        };
        let single = Value::from_iter([(*key, ())]);
        single.deserialize_map(Key(seed)).map_err(de::Error::custom)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Problem> {
        let value = self.values.get(self.fields.len()).and_then(|part| part.1);
        let mut field = Field::Any;
        let result = self.context.read(seed, value, &mut field);
        self.fields.push(field);
        result
    }
}

/// The parts of a struct, whose keys are plain text.
pub(super) struct Fields<'p, 'de, 'a>(pub(super) &'p mut Parts<'de, 'a>);

impl<'de> de::MapAccess<'de> for Fields<'_, 'de, '_> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Problem> {
        let key = self.0.values.get(self.0.fields.len());
        key.map(|(key, _)| seed.deserialize(StrDeserializer::new(key)))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Problem> {
        self.0.next_value_seed(seed)
    }
}

pub(super) struct Variant<'de, 'a>(pub(super) &'de str, pub(super) Reader<'de, 'a>);

impl<'de, 'a> de::EnumAccess<'de> for Variant<'de, 'a> {
    type Error = Problem;
    type Variant = Reader<'de, 'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), Problem> {
        Ok((seed.deserialize(StrDeserializer::new(self.0))?, self.1))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'de, '_> {
    type Error = Problem;

    fn unit_variant(self) -> Result<(), Problem> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Problem> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.deserialize_struct("", names, visitor)
    }
}
