//! Changing a save from an earlier build, before it is loaded.

use serde::de::DeserializeOwned;

use super::data::{ColumnData, Kind, WorldData};
use super::derived::names;
use crate::codec::{RowsIn, SaveWriter, Schema, whole};
use crate::erased::erase;
use crate::loading::while_loading;
use crate::{BoxError, Component, World};

pub(super) type Then = Box<dyn FnOnce(&mut World)>;

/// A save from an earlier build of the game, as a migration sees it. Components go by the names
/// that they had then. A call that names one which the save lacks does nothing.
pub struct OldSave {
    pub(super) data: WorldData,
    pub(super) then: Vec<Then>,
}

impl OldSave {
    pub(super) fn new(data: WorldData) -> Self {
        let then = Vec::new();
        Self { data, then }
    }

    fn is_of(&self, column: &ColumnData, name: &str) -> bool {
        self.data.kinds[column.kind].name == name
    }

    /// Whether an entity or the world holds this component.
    pub fn has(&self, name: &str) -> bool {
        (self.data.columns.iter()).any(|column| self.is_of(column, name))
            || self.data.foreign.iter().any(|foreign| foreign.has(name))
    }

    /// Gives a component another name.
    pub fn rename(&mut self, old: &str, new: &str) {
        (self.data.foreign.iter_mut()).for_each(|foreign| foreign.rename(old, new));
        for kind in self.data.kinds.iter_mut().filter(|kind| kind.name == old) {
            new.clone_into(&mut kind.name);
        }
    }

    /// Gives a component's field another name.
    pub fn rename_field(&mut self, component: &str, old: &str, new: &str) {
        (self.data.foreign.iter_mut()).for_each(|all| all.rename_field(component, old, new));
        let kinds = self.data.kinds.iter_mut();
        for kind in kinds.filter(|kind| kind.name == component) {
            let lists = match &mut kind.schema {
                Schema::Whole => Vec::new(),
                Schema::Struct(fields) => vec![fields],
                Schema::Enum(variants) => variants.iter_mut().map(|(_, fields)| fields).collect(),
            };
            for field in lists.into_iter().flatten().filter(|field| *field == old) {
                new.clone_into(field);
            }
        }
    }

    /// Drops a component, with no report.
    pub fn remove(&mut self, name: &str) {
        (self.data.foreign.iter_mut()).for_each(|foreign| foreign.remove(name));
        let WorldData { columns, kinds, .. } = &mut self.data;
        columns.retain(|column| kinds[column.kind].name != name);
    }

    /// Replaces each value of a component by what `convert` makes of it. `Old` is any type that
    /// serde can read from the old fields, such as a copy of the old struct.
    pub fn convert<Old: DeserializeOwned, New: Component>(
        &mut self,
        name: &str,
        convert: impl FnMut(Old) -> New,
    ) -> Result<(), BoxError> {
        let (kind, columns) = self.made_from(name, convert)?;
        self.remove(name);
        self.put(kind, columns);
        Ok(())
    }

    /// As [`convert`](Self::convert), but keeps the old component beside the new one.
    pub fn add_beside<Old: DeserializeOwned, New: Component>(
        &mut self,
        name: &str,
        make: impl FnMut(Old) -> New,
    ) -> Result<(), BoxError> {
        let (kind, columns) = self.made_from(name, make)?;
        self.put(kind, columns);
        Ok(())
    }

    /// Runs `work` on the world once the save has been loaded into it.
    pub fn then(&mut self, work: impl FnOnce(&mut World) + 'static) {
        self.then.push(Box::new(work));
    }

    fn made_from<Old: DeserializeOwned, New: Component>(
        &self,
        name: &str,
        mut make: impl FnMut(Old) -> New,
    ) -> Result<(Kind, Vec<ColumnData>), BoxError> {
        let (layout, names) = (erase::<New>().layout()?, names(erase::<New>()));
        let mut columns = Vec::new();
        for column in (self.data.columns.iter()).filter(|column| self.is_of(column, name)) {
            let (schema, mut from) = (
                &self.data.kinds[column.kind].schema,
                RowsIn::new(&column.rows),
            );
            let count = column.table.map_or(1, |nth| self.data.tables[nth].len());
            let mut read = || while_loading(|| RowsIn::new(&whole(schema, &mut from)?).take());
            let values: Result<Vec<_>, _> = (0..count).map(|_| read().map(&mut make)).collect();
            let values = values.map_err(|cause| format!("`{name}` does not fit: {cause}"))?;
            let mut values = values
                .iter()
                .map(|one| std::ptr::from_ref::<New>(one).cast());
            // SAFETY: the layout is that of `New`.
            let rows = unsafe { layout.encode(&mut values, &mut SaveWriter::default()) }?.into();
            columns.push(ColumnData { rows, ..*column });
        }
        let kind = Kind {
            name: names.name,
            path: names.path,
            schema: layout.schema(),
        };
        Ok((kind, columns))
    }

    /// Each kind has one schema, so these get a kind of their own. They replace what their owners
    /// held under that name.
    fn put(&mut self, kind: Kind, mut new: Vec<ColumnData>) {
        let WorldData { columns, kinds, .. } = &mut self.data;
        let is_replaced = |old: &ColumnData| new.iter().any(|new| new.table == old.table);
        columns.retain(|old| kinds[old.kind].name != kind.name || !is_replaced(old));
        new.iter_mut().for_each(|column| column.kind = kinds.len());
        kinds.push(kind);
        columns.extend(new);
    }
}
