//! A serde serializer that gathers a value's bits, for checksums and for estimates of size.

use std::fmt;

use serde::ser::{self, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::Entity;

/// The name of a newtype whose contents the hasher leaves out.
const LEFT_OUT: &str = "safi::LeftOut";

/// Serializes a field that a component has gained since recordings were made of it. It is written
/// as usual, but counts in checksums only when it differs from `default`, so those still verify.
pub fn serialize_added_field<T: Serialize + PartialEq, S: ser::Serializer>(
    value: &T,
    default: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match value == default && !serializer.is_human_readable() {
        true => serializer.serialize_newtype_struct(LEFT_OUT, value),
        false => value.serialize(serializer),
    }
}

/// The same, but for the checksums of the first release.
const FRAME_TIMED: &str = "safi::FrameTimed";

/// Serializes a field that follows the length of frames, as the playing of a sound does. It is
/// written as usual, and left out of checksums so that they are the same at any frame rate.
pub fn serialize_frame_timed<T: Serialize, S: ser::Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match serializer.is_human_readable() {
        true => value.serialize(serializer),
        false => serializer.serialize_newtype_struct(FRAME_TIMED, value),
    }
}

/// Gathers the bits of serialized values. Padding never enters, nor the order of a map or a set.
#[derive(Default)]
pub(crate) struct Hasher {
    bytes: Vec<u8>,
    /// The size of the map entries that were folded away.
    folded: usize,
    pub(crate) met_map: bool,
    /// Off for `World::checksum`, whose numbers are in old recordings.
    marks_skips: bool,
    pub(crate) leaves_out_frame_timed: bool,
    /// As the first release did.
    pub(crate) keeps_nan_bits: bool,
    /// How many bytes there were after a `Some` whose contents have yet to begin, and whether one
    /// has held nothing.
    some_at: usize,
    met_empty_some: bool,
    /// The first panic of a `Serialize`.
    pub(crate) fault: Option<crate::Error>,
}

impl Hasher {
    /// One that tells apart values that differ only in which of their fields are skipped.
    pub(crate) fn marking_skips() -> Self {
        Self {
            marks_skips: true,
            ..Self::default()
        }
    }

    /// Whether a `Some` in what `add` adds holds `None` or `()`, which most formats write as `None`.
    pub(crate) fn finds_empty_some(add: &dyn Fn(&mut Self)) -> bool {
        let mut hasher = Self::default();
        add(&mut hasher);
        hasher.met_empty_some
    }

    #[inline]
    fn note_nothing(&mut self) {
        self.met_empty_some |= self.some_at == self.bytes_seen() && self.some_at > 0;
    }

    #[inline]
    pub(crate) fn add(&mut self, value: &(impl Serialize + ?Sized)) {
        // A value that refuses to serialize counts by as much as it wrote.
        let _ = value.serialize(self);
    }

    pub(crate) fn bytes_seen(&self) -> usize {
        self.bytes.len() + self.folded
    }

    pub(crate) fn add_entities(&mut self, entities: impl Iterator<Item = Entity>) {
        entities.for_each(|entity| self.bytes.extend(entity.to_bits().to_le_bytes()));
    }

    pub(crate) fn finish(&mut self, seed: u64) -> u64 {
        let hash = xxh3_64_with_seed(&self.bytes, seed);
        self.bytes.clear();
        hash
    }
}

type Done = Result<(), fmt::Error>;

macro_rules! numbers {
    ($($method:ident $type:ty)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            self.bytes.extend_from_slice(&value.to_le_bytes());
            Ok(())
        }
    )*};
}

/// A NaN's bits depend on the processor, so all NaNs count as one.
macro_rules! floats {
    ($($method:ident $type:ty)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            let value = if value.is_nan() && !self.keeps_nan_bits { <$type>::NAN } else { value };
            self.bytes.extend_from_slice(&value.to_le_bytes());
            Ok(())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Hasher {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = MapHasher<'a>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers!(serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128);
    numbers!(serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128);
    floats!(serialize_f32 f32 serialize_f64 f64);

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }
    #[inline]
    fn serialize_bool(self, value: bool) -> Done {
        self.serialize_u8(value.into())
    }
    #[inline]
    fn serialize_char(self, value: char) -> Done {
        self.serialize_u32(value.into())
    }
    #[inline]
    fn serialize_str(self, value: &str) -> Done {
        self.serialize_bytes(value.as_bytes())
    }
    #[inline]
    fn serialize_bytes(self, value: &[u8]) -> Done {
        self.bytes.extend_from_slice(value);
        self.serialize_u32(value.len() as u32)
    }
    #[inline]
    fn serialize_none(self) -> Done {
        self.note_nothing();
        self.serialize_u8(0)
    }
    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.bytes.push(1);
        self.some_at = self.bytes_seen();
        value.serialize(self)
    }
    #[inline]
    fn serialize_unit(self) -> Done {
        self.note_nothing();
        Ok(())
    }
    #[inline]
    fn serialize_unit_struct(self, _: &str) -> Done {
        self.some_at = 0;
        Ok(())
    }
    #[inline]
    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Done {
        self.serialize_u32(variant)
    }
    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Done {
        match name {
            LEFT_OUT if self.marks_skips => self.serialize_u8(0),
            LEFT_OUT => Ok(()),
            FRAME_TIMED if self.leaves_out_frame_timed => Ok(()),
            _ => value.serialize(self),
        }
    }
    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        variant: u32,
        _: &str,
        value: &T,
    ) -> Done {
        self.add(&variant);
        value.serialize(self)
    }
    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Self, fmt::Error> {
        self.add(&(len.unwrap_or(0) as u32));
        Ok(self)
    }
    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        self.some_at = 0;
        Ok(self)
    }
    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.some_at = 0;
        Ok(self)
    }
    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &str,
        variant: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.add(&variant);
        Ok(self)
    }
    /// A hash set is a sequence to serde, and only its type's name tells it from one with an order.
    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Done {
        let name = std::any::type_name::<I>();
        let is_unordered = name
            .split_once('<')
            .is_some_and(|(path, _)| path.ends_with("HashSet"));
        let mut items = items.into_iter();
        if is_unordered {
            return self.collect_map(items.map(|item| (item, ())));
        }
        self.add(&(items.size_hint().0 as u32));
        items.try_for_each(|item| item.serialize(&mut *self))
    }
    fn serialize_map(self, _: Option<usize>) -> Result<MapHasher<'a>, fmt::Error> {
        self.some_at = 0;
        self.met_map = true;
        Ok(MapHasher {
            start: self.bytes.len(),
            hasher: self,
            sum: 0,
        })
    }
    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.some_at = 0;
        Ok(self)
    }
    #[inline]
    fn serialize_struct_variant(
        self,
        _: &str,
        variant: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.add(&variant);
        Ok(self)
    }
}

macro_rules! in_order {
    ($($trait:ident $method:ident $($name:ty)?;)*) => {$(
        impl ser::$trait for &mut Hasher {
            type Ok = ();
            type Error = fmt::Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Done {
                value.serialize(&mut **self)
            }
            $(fn skip_field(&mut self, name: $name) -> Done {
                match self.marks_skips {
                    true => name.serialize(&mut **self),
                    false => Ok(()),
                }
            })?
            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

in_order! {
    SerializeSeq serialize_element;
    SerializeTuple serialize_element;
    SerializeTupleStruct serialize_field;
    SerializeTupleVariant serialize_field;
    SerializeStruct serialize_field &'static str;
    SerializeStructVariant serialize_field &'static str;
}

/// Sums the entries' hashes, because a hash map's order differs from run to run.
pub(crate) struct MapHasher<'a> {
    hasher: &'a mut Hasher,
    start: usize,
    sum: u64,
}

impl ser::SerializeMap for MapHasher<'_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        key.serialize(&mut *self.hasher)
    }
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(&mut *self.hasher)?;
        self.sum = self
            .sum
            .wrapping_add(xxh3_64(&self.hasher.bytes[self.start..]));
        self.hasher.folded += self.hasher.bytes.len() - self.start;
        self.hasher.bytes.truncate(self.start);
        Ok(())
    }
    fn end(self) -> Done {
        self.sum.serialize(self.hasher)
    }
}
