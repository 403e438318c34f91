//! Fingerprints of a simulation, for telling whether two runs agree.

use std::fmt;

use serde::ser::{self, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Entity, World};

/// A hash of the entities, their order and hierarchy, and every component and singleton that can be
/// serialized. It prints as 16 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Checksum(pub u64);

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Checksum {
    /// The name of the part that covers entity handles, their order and the hierarchy.
    pub const ENTITIES: &str = "(entities)";

    /// The whole that [`World::checksum_parts`] adds up to.
    #[doc(hidden)]
    pub fn of_parts<'a>(parts: impl IntoIterator<Item = (&'a str, Checksum)>) -> Self {
        Self(parts.into_iter().fold(0, |sum, (name, part)| {
            sum.wrapping_add(xxh3_64_with_seed(name.as_bytes(), part.0))
        }))
    }
}

impl World {
    /// A fingerprint of the simulation.
    pub fn checksum(&self) -> Checksum {
        Checksum::of_parts(self.checksum_parts())
    }

    /// The checksum component by component, sorted by name, to find which one differs. Components
    /// that no entity has, and singletons that cannot be serialized, are left out.
    pub fn checksum_parts(&self) -> Vec<(&str, Checksum)> {
        let types = &self.registry.types;
        let mut sums: Vec<Option<u64>> = vec![None; types.len()];
        let mut hasher = Hasher::default();
        let mut structure = 0;

        for table in self.tables.iter().filter(|table| table.len() > 0) {
            hasher.add_entities(table.handles().iter().copied());
            let handles = hasher.finish(0);
            structure = xxh3_64_with_seed(&handles.to_le_bytes(), structure);
            for member in &table.members {
                hasher.add(&handles);
                // SAFETY: the column holds a value of that type for each row.
                unsafe {
                    types[member.component].ops.hash(
                        table.column(member.column),
                        table.len(),
                        &mut hasher,
                    )
                };
                let sum = &mut sums[member.component];
                *sum = Some(hasher.finish(sum.unwrap_or(0)));
            }
        }
        for known in types
            .iter()
            .filter(|known| known.is_serializable() && !known.transient)
        {
            if let Some(value) = self.singleton_address(known) {
                // SAFETY: a singleton is one value of its type.
                unsafe { known.ops.hash(value, 1, &mut hasher) };
                sums[known.index] = Some(hasher.finish(sums[known.index].unwrap_or(0)));
            }
        }

        let hierarchy = self.hierarchy();
        for parent in (0..self.links.len() as u32).filter_map(|index| self.entities.at(index)) {
            hasher.add_entities(hierarchy.children(parent).flat_map(|child| [parent, child]));
        }
        hasher.add_entities(self.entities.free_list().iter().copied());

        let mut parts = vec![(Checksum::ENTITIES, Checksum(hasher.finish(structure)))];
        parts.extend(
            types
                .iter()
                .zip(sums)
                .filter_map(|(known, sum)| Some((known.lasting_name.as_str(), Checksum(sum?)))),
        );
        parts.sort_unstable_by_key(|(name, _)| *name);
        parts
    }
}

/// Gathers the bits of serialized values. Padding never enters, nor the order of a map or a set.
#[derive(Default)]
pub(crate) struct Hasher {
    bytes: Vec<u8>,
    /// The size of the map entries that were folded away.
    folded: usize,
    pub(crate) met_map: bool,
}

impl Hasher {
    #[inline]
    pub(crate) fn add(&mut self, value: &(impl Serialize + ?Sized)) {
        // A value that refuses to serialize counts by as much as it wrote.
        let _ = value.serialize(self);
    }

    pub(crate) fn bytes_seen(&self) -> usize {
        self.bytes.len() + self.folded
    }

    fn add_entities(&mut self, entities: impl Iterator<Item = Entity>) {
        entities.for_each(|entity| self.bytes.extend(entity.to_bits().to_le_bytes()));
    }

    fn finish(&mut self, seed: u64) -> u64 {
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
    numbers!(serialize_f32 f32 serialize_f64 f64);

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
        self.serialize_u8(0)
    }
    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.bytes.push(1);
        value.serialize(self)
    }
    #[inline]
    fn serialize_unit(self) -> Done {
        Ok(())
    }
    #[inline]
    fn serialize_unit_struct(self, _: &str) -> Done {
        Ok(())
    }
    #[inline]
    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Done {
        self.serialize_u32(variant)
    }
    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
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
        Ok(self)
    }
    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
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
        self.met_map = true;
        Ok(MapHasher {
            start: self.bytes.len(),
            hasher: self,
            sum: 0,
        })
    }
    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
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
