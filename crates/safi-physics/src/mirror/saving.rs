//! A mirror in a save game, with its entries in the order of inserting.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Entry, Mirror};

impl<T: Serialize> Serialize for Mirror<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.iter().collect::<Vec<_>>(), self.inserted).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Mirror<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (entries, inserted) = <(Vec<Entry<T>>, u64)>::deserialize(deserializer)?;
        let keyed = entries
            .into_iter()
            .map(|entry| (entry.entity.index() as u32, entry));
        let entries = keyed.collect();
        Ok(Self { entries, inserted })
    }
}
