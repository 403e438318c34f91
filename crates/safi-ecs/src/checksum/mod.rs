//! Fingerprints of a simulation, for telling whether two runs agree.

mod running;

use std::fmt;

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use self::running::RunningChecksum;
use crate::hasher::Hasher;
use crate::{Error, World};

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

    /// Combines named parts, such as those of [`World::checksum_parts`]. Their order does not matter.
    pub fn of_parts<'a>(parts: impl IntoIterator<Item = (&'a str, Checksum)>) -> Self {
        Self(parts.into_iter().fold(0, |sum, (name, part)| {
            sum.wrapping_add(xxh3_64_with_seed(name.as_bytes(), part.0))
        }))
    }
}

impl World {
    /// A fingerprint of the simulation. It hashes everything; for one in every step, use a
    /// [`RunningChecksum`].
    pub fn checksum(&self) -> Checksum {
        Checksum::of_parts(self.checksum_parts())
    }

    /// The checksum component by component, sorted by name, to find which one differs. Components
    /// that no entity has, and singletons that cannot be serialized, are left out.
    pub fn checksum_parts(&self) -> Vec<(&str, Checksum)> {
        self.hash_parts(true)
    }

    /// The parts as recordings of format 1 hold them, with the
    /// [frame-timed](crate::serialize_frame_timed) fields and without foreign components.
    #[doc(hidden)]
    pub fn first_release_checksum_parts(&self) -> Vec<(&str, Checksum)> {
        self.hash_parts(false)
    }

    /// Why a checksum since the last call could not cover a value: its `Serialize` panicked.
    pub fn take_checksum_fault(&self) -> Option<Error> {
        self.checksum_fault.take()
    }

    /// Sorts the parts by name, and adds up those of two types with one path.
    fn finish_parts(&self, parts: &mut Vec<(&str, Checksum)>, hasher: &mut Hasher) {
        if let Some(fault) = hasher.fault.take() {
            self.checksum_fault
                .set(self.checksum_fault.take().or(Some(fault)));
        }
        parts.sort_unstable_by_key(|(name, _)| *name);
        parts.dedup_by(|(name, sum), (kept_name, kept)| {
            kept.0 = kept
                .0
                .wrapping_add(if name == kept_name { sum.0 } else { 0 });
            name == kept_name
        });
    }

    fn hash_parts(&self, is_current: bool) -> Vec<(&str, Checksum)> {
        let types = &self.registry.types;
        let mut sums: Vec<Option<u64>> = vec![None; types.len()];
        let mut hasher = Hasher::default();
        hasher.leaves_out_frame_timed = is_current;
        hasher.keeps_nan_bits = !is_current;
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
        if is_current {
            self.add_foreign_parts(&mut parts, &mut hasher);
        }
        self.finish_parts(&mut parts, &mut hasher);
        parts
    }

    fn add_foreign_parts<'w>(&'w self, parts: &mut Vec<(&'w str, Checksum)>, hasher: &mut Hasher) {
        for known in self.registry.types.iter().filter(|_| self.foreign) {
            let sum = self.hash_described(known, hasher);
            parts.extend(sum.map(|sum| (known.lasting_name.as_str(), Checksum(sum))));
        }
    }
}
