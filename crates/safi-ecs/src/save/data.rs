//! What a saved world holds. It is written as MessagePack, with the names of these fields.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::Entity;
use crate::codec::{ReaderData, SavedValues, Schema, StateKey};
use crate::foreign::ForeignData;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct WorldData {
    /// One more than the highest entity index.
    pub(super) slots: u32,
    pub(super) free: Vec<Entity>,
    /// The entities of each table, in the order of its rows.
    pub(super) tables: Vec<Vec<Entity>>,
    /// Indices of a parent and a child. Parents come first, and siblings in their order.
    pub(super) children: Vec<(u32, u32)>,
    /// Every component type that the world knew, whether or not it held one.
    pub(super) kinds: Vec<Kind>,
    /// In the order in which they must be read.
    pub(super) columns: Vec<ColumnData>,
    pub(super) locals: Vec<(StateKey, SavedValues)>,
    pub(super) readers: Vec<(StateKey, ReaderData)>,
    /// With this, `tables` also has [`Entity::NONE`] for each entity that only foreign code knows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) foreign: Option<ForeignData>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Kind {
    pub(super) name: String,
    pub(super) path: String,
    pub(super) schema: Schema,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ColumnData {
    pub(super) kind: usize,
    /// `None` for a singleton.
    pub(super) table: Option<usize>,
    pub(super) rows: ByteBuf,
}
