//! Reads what rmp-serde writes, taking only the form that a type asks for.
//!
//! rmp-serde's own reader is compiled for every form that each type could have. That is slower,
//! and made a third of a game's code.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use rmp::Marker;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::tokens::{MAX_NESTING, Mismatch, Token, Tokens};

type Result<T> = std::result::Result<T, Mismatch>;

pub(super) struct Reader<'a> {
    pub(super) tokens: Tokens<'a>,
    /// Whether text is made to last for ever, as a `&'static str` needs.
    pub(super) interns: bool,
    levels_left: usize,
    /// How many bytes were left at the last `Some`, and how many have begun at that place.
    somes: (usize, usize),
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self {
            tokens: Tokens(bytes),
            interns: false,
            levels_left: MAX_NESTING,
            somes: (0, 0),
        }
    }

    #[inline]
    fn inside<T>(
        &mut self,
        count: usize,
        visit: impl FnOnce(&mut Items) -> Result<T>,
    ) -> Result<T> {
        self.levels_left = (self.levels_left.checked_sub(1)).ok_or_else(Mismatch::too_deep)?;
        let mut items = Items(self, count);
        let value = visit(&mut items)?;
        if items.1 > 0 {
            return Err(Mismatch::new(&"it has more items than its type"));
        }
        self.levels_left += 1;
        Ok(value)
    }

    fn visit_text<'de, V: Visitor<'de>>(&self, text: &str, visitor: V) -> Result<V::Value> {
        match self.interns {
            true => visitor.visit_borrowed_str(intern_text(text)),
            false => visitor.visit_str(text),
        }
    }

    /// A `Some` takes no byte, so a type that is only an option of itself would never end.
    #[inline(never)]
    fn is_some(&mut self) -> Result<bool> {
        let left = self.tokens.0.len();
        let before = if self.somes.0 == left {
            self.somes.1
        } else {
            0
        };
        self.somes = (left, before + 1);
        match before < 8 {
            true => Ok(!self.tokens.eat(Marker::Null)),
            false => Err(Mismatch::too_deep()),
        }
    }

    /// A type may write bytes, and read them as a `Vec<u8>`.
    #[inline(never)]
    fn bytes_as_list(&mut self) -> Option<Vec<u8>> {
        let mut tokens = self.tokens;
        let Token::Bytes(bytes) = tokens.next().ok()? else {
            return None;
        };
        self.tokens = tokens;
        rmp_serde::to_vec(bytes).ok()
    }
}

/// Bytes that last for ever. Equal ones are kept once.
fn intern(bytes: &[u8]) -> &'static [u8] {
    static KEPT: Mutex<BTreeSet<&[u8]>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.get(bytes).copied().unwrap_or_else(|| {
        let new: &[u8] = Box::leak(bytes.into());
        kept.insert(new);
        new
    })
}

fn intern_text(text: &str) -> &'static str {
    str::from_utf8(intern(text.as_bytes())).expect("a copy of text is text")
}

/// Methods that take one token and give it to the visitor.
macro_rules! single {
    ($($($method:ident)+: $take:ident => $visit:ident;)*) => {$($(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let value = self.tokens.$take(&visitor)?;
            visitor.$visit(value)
        }
    )+)*};
}

impl<'de> Deserializer<'de> for &mut Reader<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.tokens.next()? {
            Token::Nil => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Unsigned(value) => visitor.visit_u64(value),
            Token::Negative(value) => visitor.visit_i64(value),
            Token::F32(value) => visitor.visit_f32(value),
            Token::F64(value) => visitor.visit_f64(value),
            Token::Text(text) => self.visit_text(text, visitor),
            Token::Bytes(bytes) if self.interns => visitor.visit_borrowed_bytes(intern(bytes)),
            Token::Bytes(bytes) => visitor.visit_bytes(bytes),
            Token::List(count) => self.inside(count, |items| visitor.visit_seq(items)),
            Token::Map(count) => self.inside(count, |items| visitor.visit_map(items)),
        }
    }

    single! {
        deserialize_bool: bool => visit_bool;
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64: unsigned => visit_u64;
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64: signed => visit_i64;
        deserialize_i128: i128 => visit_i128;
        deserialize_u128: u128 => visit_u128;
        deserialize_f32: f32 => visit_f32;
        deserialize_f64: f64 => visit_f64;
        deserialize_char deserialize_string: text => visit_str;
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // Only a struct that flattens a map has room for a key that is not one of its names.
        match const { size_of::<V::Value>() > 2 } {
            true => self.deserialize_any(visitor),
            false => self.deserialize_string(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = self.tokens.text(&visitor)?;
        self.visit_text(text, visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.is_some()? {
            true => visitor.visit_some(self),
            false => visitor.visit_none(),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.tokens.unit(&visitor)?;
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.bytes_as_list() {
            Some(list) => Reader::new(&list).deserialize_tuple(0, visitor),
            None => self.deserialize_tuple(0, visitor),
        }
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        let count = self.tokens.list(&visitor)?;
        self.inside(count, |items| visitor.visit_seq(items))
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let count = self.tokens.map(&visitor)?;
        self.inside(count, |items| visitor.visit_map(items))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        // A variant is its name, or a map from that to its fields.
        let count = self.tokens.eat(Marker::FixMap(1)).into();
        let levels = self.levels_left;
        self.levels_left += 1 - count;
        let value = self.inside(count, |items| visitor.visit_enum(items));
        self.levels_left = levels;
        value
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.tokens.skip(self.levels_left)?;
        visitor.visit_unit()
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any!(bytes byte_buf);
}

/// The inside of a list, a map or a variant, with how many items are left.
struct Items<'a, 'b>(&'a mut Reader<'b>, usize);

impl<'b> Items<'_, 'b> {
    #[inline]
    fn next(&mut self) -> Option<&mut Reader<'b>> {
        self.1 = self.1.checked_sub(1)?;
        Some(self.0)
    }

    fn fields(&mut self) -> Result<&mut Reader<'b>> {
        (self.next()).ok_or_else(|| Mismatch::new(&"its variant was saved without fields"))
    }
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Mismatch;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.next() {
            Some(reader) => seed.deserialize(reader).map(Some),
            None => Ok(None),
        }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.1.min(self.0.tokens.0.len()))
    }
}

impl<'de> MapAccess<'de> for Items<'_, '_> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(&mut *self.0)
    }

    fn size_hint(&self) -> Option<usize> {
        SeqAccess::size_hint(self)
    }
}

impl<'de> EnumAccess<'de> for &mut Items<'_, '_> {
    type Error = Mismatch;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(&mut *self.0)?, self))
    }
}

impl<'de> VariantAccess<'de> for &mut Items<'_, '_> {
    type Error = Mismatch;

    fn unit_variant(self) -> Result<()> {
        (self.next()).map_or(Ok(()), |reader| {
            reader.tokens.unit(&"a variant without fields")
        })
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.fields()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        self.fields()?.deserialize_tuple(count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        self.fields()?.deserialize_map(visitor)
    }
}
