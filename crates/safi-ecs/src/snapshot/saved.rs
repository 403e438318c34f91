//! What a snapshot holds. It is cut into pages, so that snapshots can share those that are the same.

use std::sync::Arc;

use crate::Entity;
use crate::column::Column;
use crate::foreign::SavedFlecs;
use crate::links::Links;
use crate::local::LocalValue;
use crate::reader::Memory;

/// Rows in a page: one for each bit of a [`RowMask`](crate::column::RowMask).
pub(super) const ROWS: usize = 128;
/// Entities in a page of links or of free handles.
pub(super) const LIST_PAGE: usize = 256;

pub(super) struct RowPage {
    pub(super) handles: Box<[Entity]>,
    /// In the order of the table's members.
    pub(super) columns: Box<[Arc<dyn Column>]>,
}

pub(super) struct SavedTable {
    /// flecs ids, from which the table is found again.
    pub(super) type_ids: Vec<u64>,
    pub(super) len: usize,
    pub(super) pages: Vec<Arc<RowPage>>,
}

pub(super) struct Saved {
    pub(super) world: u64,
    pub(super) tables: Vec<SavedTable>,
    /// Takes the place of `tables` once there is foreign code.
    pub(super) flecs: Option<SavedFlecs>,
    /// One more than the highest entity index.
    pub(super) slots: usize,
    pub(super) free: Vec<Arc<[Entity]>>,
    pub(super) links: Vec<Arc<[Links]>>,
    /// By registry index.
    pub(super) singletons: Vec<Option<Arc<dyn Column>>>,
    pub(super) locals: Vec<Box<dyn LocalValue>>,
    pub(super) readers: Vec<Memory>,
    /// The values that wait to be propagated: a registry index, a block, and its entities.
    pub(super) unpropagated: Vec<(usize, usize, u64)>,
}
