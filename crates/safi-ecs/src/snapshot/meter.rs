//! Counting the memory of snapshots that share pages.

use std::collections::HashMap;
use std::sync::Arc;

use super::Snapshot;
use super::saved::Saved;
use crate::column::Column;
use crate::foreign::SavedFlecs;
use crate::reader::Memory;

/// What the allocator and the reference counts add to each shared part.
const OVERHEAD: usize = 64;

/// Adds up the memory of several snapshots of one world, counting once what they share.
#[derive(Debug, Default)]
pub struct SnapshotMeter {
    /// How many holders each part has, by its address.
    holders: HashMap<usize, usize>,
    bytes: usize,
}

impl SnapshotMeter {
    /// Counts a snapshot in. Keep it until it has been [removed](Self::remove).
    pub fn add(&mut self, snapshot: &Snapshot) {
        visit(&snapshot.0, &mut |address, bytes| {
            let holders = self.holders.entry(address).or_default();
            *holders += 1;
            self.bytes += if *holders == 1 { bytes() } else { 0 };
            *holders == 1
        });
    }

    /// Counts out a snapshot that was added.
    pub fn remove(&mut self, snapshot: &Snapshot) {
        visit(&snapshot.0, &mut |address, bytes| {
            match self.holders.get_mut(&address) {
                Some(holders @ 2..) => *holders -= 1,
                Some(_) => {
                    self.bytes = self.bytes.saturating_sub(bytes());
                    return self.holders.remove(&address).is_some();
                }
                None => {}
            }
            false
        });
    }

    /// Roughly how many bytes they take together, with the limits of [`Snapshot::bytes`].
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

/// Gets a part's address and its own size, and says whether to go on into its parts.
pub(super) type Visitor<'a> = dyn FnMut(usize, &dyn Fn() -> usize) -> bool + 'a;

pub(super) fn visit(saved: &Arc<Saved>, each: &mut Visitor) {
    fn part<T: ?Sized>(each: &mut Visitor, part: &Arc<T>, heap: impl Fn(&T) -> usize) -> bool {
        let bytes = || OVERHEAD + size_of_val(&**part) + heap(part);
        each(Arc::as_ptr(part).addr(), &bytes)
    }
    let column = |each: &mut Visitor, one: &Arc<Column>| part(each, one, |one| one.bytes());
    if !part(each, saved, own_bytes) {
        return;
    }
    for page in saved.tables.iter().flat_map(|table| &table.pages) {
        if part(each, page, |page| {
            size_of_val(&*page.handles) + size_of_val(&*page.columns)
        }) {
            page.columns.iter().for_each(|one| _ = column(each, one));
        }
    }
    (saved.singletons.iter().flatten()).for_each(|one| _ = column(each, one));
    saved.free.iter().for_each(|one| _ = part(each, one, |_| 0));
    saved
        .links
        .iter()
        .for_each(|one| _ = part(each, one, |_| 0));
    for page in saved
        .readers
        .iter()
        .flat_map(|reader| &reader.seen)
        .flatten()
    {
        part(each, page, |_| 0);
    }
}

/// The lists of pages, which every snapshot has for itself.
fn own_bytes(saved: &Saved) -> usize {
    let tables = saved.tables.iter();
    let tables = tables.map(|table| {
        OVERHEAD + size_of_val(table) + size_of_val(&*table.type_ids) + size_of_val(&*table.pages)
    });
    let readers = saved.readers.iter().map(Memory::own_bytes);
    tables.chain(readers).sum::<usize>()
        + size_of_val(&*saved.unpropagated)
        + size_of_val(&*saved.free)
        + size_of_val(&*saved.links)
        + size_of_val(&*saved.singletons)
        + saved.flecs.as_ref().map_or(0, SavedFlecs::bytes)
}
