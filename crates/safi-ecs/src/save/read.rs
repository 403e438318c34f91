//! Turning bytes into values, before anything in the world changes.

use std::collections::HashMap;

use super::data::{Kind, WorldData};
use super::migrate::Then;
use super::{OldSave, assemble};
use crate::codec::{Derived, Names, SaveReader, from_message_pack};
use crate::loading::is_reloading;
use crate::local::LocalValue;
use crate::reader::Memory;
use crate::{BoxError, Error, Snapshot, World};

/// A save that has been read and found sound. [`World::load`] makes it the world.
pub struct ReadSave {
    pub(super) snapshot: crate::snapshot::Saved,
    /// What the file knew nothing of, by registry index.
    new_types: Vec<usize>,
    then: Vec<Then>,
    dropped: Vec<String>,
}

type Migrate<'a> = Box<dyn FnOnce(&mut OldSave) -> Result<(), BoxError> + 'a>;

impl World {
    /// Reads what [`Capture::to_bytes`](super::Capture::to_bytes) gave, in this process or another.
    /// It changes nothing, but that it registers the components that the save names.
    pub fn read_save(
        &mut self,
        bytes: &[u8],
        migrate: impl FnOnce(&mut OldSave) -> Result<(), BoxError>,
    ) -> Result<ReadSave, Error> {
        self.read_migrated(bytes, Box::new(migrate))
    }

    fn read_migrated(&mut self, bytes: &[u8], migrate: Migrate) -> Result<ReadSave, Error> {
        if !crate::codec::IS_BUILT {
            return Err(crate::codec::lacks_feature());
        }
        let read = || {
            let data: WorldData = from_message_pack(bytes)?;
            if data.foreign.is_some() && !self.foreign {
                return Err("it holds entities of C code, and this program has none".into());
            }
            self.sync_foreign();
            assemble::check_outline(&data)?;
            let mut old = OldSave::new(data);
            migrate(&mut old).map_err(|cause| format!("its migration failed: {cause}"))?;
            self.read_data(old.data, old.then)
        };
        let caught = std::panic::catch_unwind(std::panic::AssertUnwindSafe(read));
        let read = caught.unwrap_or_else(|panic| Err(Error::from_panic(panic).into()));
        read.map_err(|cause: BoxError| Error::BadSave(cause.to_string()))
    }

    fn read_data(&mut self, data: WorldData, then: Vec<Then>) -> Result<ReadSave, BoxError> {
        let indices = self.find_kinds(&data);
        let mut reader = SaveReader::new(self);
        let mut tables: Vec<Vec<_>> = data.tables.iter().map(|_| Vec::new()).collect();
        let (mut singletons, mut unfit) = (Vec::new(), Vec::new());
        let mut held = vec![0; reader.world.registry.types.len()];
        for column in &data.columns {
            let Kind { name, schema, .. } = &data.kinds[column.kind];
            let known = indices[column.kind].map(|index| &reader.world.registry.types[index]);
            let Some(known) = known.filter(|known| !known.transient) else {
                reader.report_dropped(format!("`{name}`, which is no component of this game"));
                continue;
            };
            if !known.is_in_columns() {
                continue;
            }
            let (index, ops) = (known.index, known.ops);
            let count = column.table.map_or(1, |table| data.tables[table].len());
            held[index] += column.table.map_or(0, |_| count);
            if held[index] > known.most_holders {
                return Err(
                    format!("more than {} entities have a `{name}`", known.most_holders).into(),
                );
            }
            let values = match ops.load(schema, &column.rows, count, &mut reader) {
                Ok(values) => values,
                Err(cause) if is_reloading() => {
                    let defaults = column.table.and_then(|_| ops.defaults(count));
                    let fate = match column.table.is_some() && defaults.is_none() {
                        true => ", which has no default and is taken off",
                        false => "",
                    };
                    reader.report_dropped(format!("all of `{name}`{fate}: {cause}"));
                    // A singleton then starts afresh, as a new one does.
                    unfit.extend(column.table.is_none().then_some(index));
                    let Some(defaults) = defaults else { continue };
                    defaults
                }
                Err(cause) => return Err(format!("`{name}` does not fit: {cause}").into()),
            };
            match column.table {
                Some(table) => tables[table].push((index, values)),
                None => singletons.push((index, values)),
            }
        }
        let locals = read_locals(&data, &mut reader);
        let mut dropped = reader.dropped;
        let flecs = self.assemble_foreign(&data, &indices, &mut tables, &mut dropped)?;
        let mut snapshot = self.assemble(&data, tables, singletons)?;
        snapshot.flecs = flecs;
        snapshot.locals = locals;
        let saved_readers: HashMap<_, _> = data.readers.into_iter().collect();
        let memory =
            |key| (saved_readers.get(key)).map(|saved| Memory::from_data(saved, snapshot.slots));
        snapshot.readers = self
            .readers
            .keys
            .iter()
            .map(|key| memory(key).unwrap_or_default())
            .collect();
        let is_new = |index: &usize| !indices.contains(&Some(*index)) || unfit.contains(index);
        Ok(ReadSave {
            snapshot,
            new_types: (0..self.registry.types.len()).filter(is_new).collect(),
            then,
            dropped,
        })
    }

    /// Whether this is the name of a component, even of one that the world has yet to meet.
    pub fn can_name(&self, component: &str) -> bool {
        let mut derived = Derived::all();
        self.registry.named(component).is_ok() || derived.any(|one| (one.names)().name == component)
    }

    /// The registry index for each kind in the file. The best match for each is a type with its path,
    /// then one that declares its name as a former one, and then the only one with its name.
    fn find_kinds(&mut self, data: &WorldData) -> Vec<Option<usize>> {
        let known = self.registry.types.iter().map(|known| Names {
            name: known.sort_key.0.clone(),
            path: known.sort_key.1.clone(),
            former: known.former_names,
        });
        let known: Vec<_> = known.collect();
        let derived = Derived::all();
        let derived: Vec<_> = derived.map(|one| ((one.names)(), one)).collect();
        let tests: [fn(&Names, &Kind) -> bool; 3] = [
            |names, kind| names.path == kind.path && names.name == kind.name,
            |names, kind| names.former.contains(&kind.name.as_str()),
            // A game's type is never one of Safi's internal ones, whatever its name.
            |names, kind| {
                let is_internal = |path: &str| path.starts_with("safi::");
                names.name == kind.name && is_internal(&names.path) == is_internal(&kind.path)
            },
        ];
        let mut indices = vec![None; data.kinds.len()];
        for fits in tests {
            for (nth, kind) in data.kinds.iter().enumerate() {
                if indices[nth].is_some() {
                    continue;
                }
                let is_free = |index: &usize| !indices.contains(&Some(*index));
                let met = (0..known.len()).filter(|&index| fits(&known[index], kind));
                let is_rusts = |&index: &usize| self.registry.types[index].described.is_none();
                let mut met = met.filter(is_free).filter(is_rusts);
                let mut others = derived.iter().filter(|(names, _)| fits(names, kind));
                indices[nth] = match (met.next(), met.next(), others.next(), others.next()) {
                    (Some(index), None, ..) => Some(index),
                    // Types of one function's blocks share a path, and go by their order.
                    (Some(index), ..) if known[index].path == kind.path => Some(index),
                    (None, _, Some((_, only)), None) => (only.register)(self).filter(is_free),
                    _ => None,
                };
            }
        }
        indices
    }

    /// Makes a save the world, and gives what was dropped from it, as phrases.
    ///
    /// An `unsaved` singleton stays as it is. One of a type that the saving program did not know is
    /// as in `start`, or with no `start` stays too. After an error the world is as it was.
    pub fn load(&mut self, save: ReadSave, start: Option<&Snapshot>) -> Result<Vec<String>, Error> {
        let mut saved = save.snapshot;
        saved.singletons.resize(self.registry.types.len(), None);
        for (known, value) in self.registry.types.iter().zip(&mut saved.singletons) {
            let is_new = save.new_types.contains(&known.index);
            *value = match start {
                _ if known.is_in_columns() && !is_new => continue,
                Some(start) if known.is_in_columns() => (start.saved().singletons.get(known.index))
                    .cloned()
                    .flatten(),
                _ => self.copy_singleton(known)?,
            };
        }
        let before = (!save.then.is_empty()).then(|| self.try_snapshot());
        let before = before.transpose()?;
        self.restore(&Snapshot::of(saved))?;
        let then = || save.then.into_iter().for_each(|then| then(self));
        if let Err(panic) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(then)) {
            before.iter().try_for_each(|before| self.restore(before))?;
            return Err(Error::from_panic(panic));
        }
        Ok(save.dropped)
    }
}

/// A `Local` that no longer fits starts afresh: no migration could name it.
fn read_locals(data: &WorldData, reader: &mut SaveReader) -> Vec<Box<dyn LocalValue>> {
    let keys = reader.world.locals.keys.clone();
    let mut locals = reader.world.locals.defaults();
    for (key, saved) in &data.locals {
        let place = keys.iter().position(|known| known == key);
        let loaded = match place {
            Some(nth) => locals[nth].load(saved, reader),
            None => Err("the system or the parameter is gone".into()),
        };
        if let Err(cause) = loaded {
            reader.report_dropped(format!("the `{}` of `{}`: {cause}", key.param, key.system));
        }
    }
    locals
}
