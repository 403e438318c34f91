//! A quick reader for the numbers and vectors that most rows are made of.
//!
//! rmp-serde tries every form that a value could have. This takes only the one that was written,
//! and leaves any other to rmp-serde.

use std::fmt;

use rmp::Marker;
use serde::de::{self, DeserializeSeed, Deserializer, SeqAccess, Visitor};

/// The value is not in the usual form.
#[derive(Debug)]
pub(super) struct Unusual;

impl fmt::Display for Unusual {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the value is not in the usual form")
    }
}

impl std::error::Error for Unusual {}

impl de::Error for Unusual {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

/// The bytes that are yet to be read.
pub(super) struct Quick<'a>(pub(super) &'a [u8]);

impl Quick<'_> {
    #[inline(always)]
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Unusual> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(Unusual)?;
        self.0 = rest;
        Ok(*bytes)
    }

    #[inline(always)]
    fn expect(&mut self, marker: Marker) -> Result<(), Unusual> {
        (self.bytes()? == [marker.to_u8()])
            .then_some(())
            .ok_or(Unusual)
    }
}

macro_rules! as_unsigned {
    ($($method:ident)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unusual> {
            self.deserialize_u64(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Quick<'_> {
    type Error = Unusual;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Unusual> {
        Err(Unusual)
    }

    #[inline(always)]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unusual> {
        self.expect(Marker::F32)?;
        visitor.visit_f32(f32::from_be_bytes(self.bytes()?))
    }

    #[inline(always)]
    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Unusual> {
        let [first] = self.bytes()?;
        visitor.visit_u64(match Marker::from_u8(first) {
            Marker::FixPos(number) => number.into(),
            Marker::U8 => u8::from_be_bytes(self.bytes()?).into(),
            Marker::U16 => u16::from_be_bytes(self.bytes()?).into(),
            Marker::U32 => u32::from_be_bytes(self.bytes()?).into(),
            Marker::U64 => u64::from_be_bytes(self.bytes()?),
            _ => return Err(Unusual),
        })
    }

    as_unsigned!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_i32 deserialize_i64);

    #[inline(always)]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Unusual> {
        let short = u8::try_from(len).ok().filter(|&len| len < 16);
        self.expect(Marker::FixArray(short.ok_or(Unusual)?))?;
        let mut items = Items(self, len);
        let value = visitor.visit_seq(&mut items)?;
        (items.1 == 0).then_some(value).ok_or(Unusual)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i128 u128 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple map struct enum identifier ignored_any
    }
}

/// With how many are left.
struct Items<'a, 'b>(&'a mut Quick<'b>, usize);

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Unusual;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Unusual> {
        let Some(left) = self.1.checked_sub(1) else {
            return Ok(None);
        };
        self.1 = left;
        seed.deserialize(&mut *self.0).map(Some)
    }
}
