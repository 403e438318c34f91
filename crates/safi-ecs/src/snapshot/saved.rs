//! What a snapshot holds. It is cut into pages, so that snapshots can share those that are the same.

use std::sync::Arc;

use crate::Entity;
use crate::column::Column;
use crate::foreign::SavedFlecs;
pub(crate) use crate::limits::ROWS;
use crate::links::Links;
use crate::local::LocalValue;
use crate::reader::Memory;

/// Entities in a page of links or of free handles.
pub(crate) const LIST_PAGE: usize = 256;

pub(crate) struct RowPage {
    pub(crate) handles: Box<[Entity]>,
    /// In the order of the table's members.
    pub(crate) columns: Box<[Arc<Column>]>,
}

pub(crate) struct SavedTable {
    /// flecs ids, from which the table is found again.
    pub(crate) type_ids: Vec<u64>,
    pub(crate) len: usize,
    pub(crate) pages: Vec<Arc<RowPage>>,
}

pub(crate) struct Saved {
    pub(crate) world: u64,
    pub(crate) tables: Vec<SavedTable>,
    /// Takes the place of `tables` once there is foreign code.
    pub(crate) flecs: Option<SavedFlecs>,
    /// One more than the highest entity index.
    pub(crate) slots: usize,
    pub(crate) free: Vec<Arc<[Entity]>>,
    pub(crate) links: Vec<Arc<[Links]>>,
    /// By registry index.
    pub(crate) singletons: Vec<Option<Arc<Column>>>,
    pub(crate) locals: Vec<Box<dyn LocalValue>>,
    pub(crate) readers: Vec<Memory>,
    /// The values that wait to be propagated: a registry index, a block, and its entities.
    pub(crate) unpropagated: Vec<(usize, usize, u64)>,
}
