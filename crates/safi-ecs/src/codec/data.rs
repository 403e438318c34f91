//! The parts of a saved world that do not depend on its tables.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::Entity;

/// How each value of a type is laid out: as a row of MessagePack values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Schema {
    /// One, as serde writes the type.
    #[default]
    Whole,
    /// One for each of these fields.
    Struct(Vec<String>),
    /// The number of one of these variants, and then its fields.
    Enum(Vec<(String, Vec<String>)>),
}

/// Values of one type, from [`SaveWriter::values`](super::SaveWriter::values).
#[derive(Serialize, Deserialize)]
pub struct SavedValues {
    pub(super) schema: Schema,
    pub(super) count: usize,
    pub(super) rows: ByteBuf,
}

/// Finds a system's own state again in a program whose other systems differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct StateKey {
    pub(crate) system: String,
    /// The parameter, such as `Local<u32>`.
    pub(crate) param: String,
    /// How many of the system's parameters of that type come before it.
    pub(crate) nth: usize,
}

impl StateKey {
    /// A system's keys are added together, so its others are at the end.
    pub(crate) fn push(keys: &mut Arc<Vec<Self>>, system: &str, param: String) {
        let own = keys.iter().rev().take_while(|key| key.system == system);
        let nth = own.filter(|key| key.param == param).count();
        let system = system.to_owned();
        Arc::make_mut(keys).push(Self { system, param, nth });
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ReaderData {
    pub(crate) seen: Vec<(Entity, u64)>,
    pub(crate) unread: [Vec<(usize, u64)>; 2],
}
