//! The entities of a world with foreign code, as a snapshot holds them: by their flecs ids.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::Arc;

use flecs_ecs_sys as sys;

use super::ids::NextIds;
use super::slots::FilledSlot;
use super::values::ForeignValues;
use crate::column::Column;
use crate::raw_table::RawTable;
use crate::{Entity, World};

/// Marks the id of a component that can be switched off.
pub(super) const TOGGLE: u64 = 1 << 61;

/// Entities that shared a table, in the order of its rows.
#[derive(Default)]
pub(super) struct Group {
    pub(super) ids: Vec<u64>,
    /// Without the identifiers.
    pub(super) type_ids: Vec<u64>,
    /// Empty if they have none.
    pub(super) handles: Vec<Entity>,
    /// Each with the registry index of its component.
    pub(super) rust: Vec<(usize, Arc<Column>)>,
    pub(super) foreign: Vec<(u64, ForeignValues)>,
    pub(super) identifiers: Vec<(u64, Vec<Option<CString>>)>,
    pub(super) toggles: Vec<(u64, Vec<bool>)>,
}

/// State that sits on a definition: a singleton, or a system's timer.
pub(super) struct Attached {
    pub(super) owner: u64,
    pub(super) component: u64,
    pub(super) value: Option<ForeignValues>,
}

pub(crate) struct SavedFlecs {
    pub(super) groups: Vec<Group>,
    pub(super) attached: Vec<Attached>,
    pub(super) next_ids: NextIds,
    pub(super) timers: HashMap<u64, f64>,
    pub(super) slots: Vec<FilledSlot>,
    /// From a save: the types of the tables to make first, in this order.
    pub(super) tables: Vec<Vec<u64>>,
    /// From a save: entities that stay, though they are in no group.
    pub(super) spared: Vec<u64>,
}

/// Each with the index of its component type.
type RustColumns = [(usize, Arc<Column>)];

impl SavedFlecs {
    /// Each group's handles, with [`Entity::NONE`] for an entity that has none, and its Rust columns.
    pub(crate) fn rust_rows(&self) -> impl Iterator<Item = (Vec<Entity>, &RustColumns)> {
        self.groups.iter().map(|group| {
            let mut handles = group.handles.clone();
            handles.resize(group.ids.len(), Entity::NONE);
            (handles, &group.rust[..])
        })
    }

    pub(crate) fn bytes(&self) -> usize {
        let of_group = |group: &Group| {
            let rust: usize = group.rust.iter().map(|(_, column)| column.bytes()).sum();
            let foreign: usize = group.foreign.iter().map(|(_, values)| values.bytes()).sum();
            rust + foreign + size_of_val(&*group.ids) + size_of_val(&*group.handles)
        };
        let attached = self
            .attached
            .iter()
            .filter_map(|attached| attached.value.as_ref());
        self.groups
            .iter()
            .map(of_group)
            .chain(attached.map(ForeignValues::bytes))
            .sum()
    }
}

/// Every living flecs entity that is not flecs's own.
#[derive(Default)]
pub(super) struct Inventory {
    /// The game's entities, table by table.
    pub(super) tables: Vec<(RawTable, Vec<u64>)>,
    /// Foreign components, systems and so on.
    pub(super) definitions: Vec<u64>,
}

/// The pairs that hold a name, a symbol and an alias.
pub(super) fn identifier_pairs() -> [u64; 3] {
    // SAFETY: these are constants.
    unsafe {
        [sys::EcsName, sys::EcsSymbol, sys::EcsAlias]
            .map(|kind| sys::ecs_make_pair(sys::FLECS_IDEcsIdentifierID_, kind))
    }
}

impl World {
    pub(super) fn inventory(&self) -> Inventory {
        let mut inventory = Inventory::default();
        for &first in self.all_ids().0 {
            let Some((table, 0)) = self.place_of(first) else {
                continue;
            };
            // SAFETY: a living entity's table is alive.
            let ids = unsafe { table.flecs_ids() };
            if self.tables.find(table).is_some() {
                inventory.tables.push((table, ids.to_vec()));
            } else if !self.has_definition_type(first) {
                let (definitions, game): (Vec<u64>, _) =
                    ids.iter().partition(|&&id| self.is_definition(id));
                inventory.definitions.extend(definitions);
                inventory.tables.push((table, game));
            } else if !self.is_outside(first) {
                inventory
                    .definitions
                    .extend(ids.iter().filter(|&&id| !self.is_builtin(id)));
            }
        }
        inventory
    }

    /// A restore leaves alone an entity that is in use as a tag. A save needs those too, since the
    /// process that loads it may lack them.
    pub(crate) fn save_flecs(&self, with_tags: bool) -> SavedFlecs {
        // The first snapshot is the end of the program's setup.
        self.setup();
        let mut inventory = self.inventory();
        if with_tags {
            inventory
                .definitions
                .retain(|&id| self.has_definition_type(id));
            for (table, ids) in &mut inventory.tables {
                // SAFETY: a living entity's table is alive.
                *ids = unsafe { table.flecs_ids() }.to_vec();
            }
        }
        // SAFETY: these are constants.
        let timers = unsafe {
            [
                sys::FLECS_IDEcsTimerID_,
                sys::FLECS_IDEcsRateFilterID_,
                sys::FLECS_IDEcsTickSourceID_,
            ]
        };
        let mut attached = Vec::new();
        for &owner in &inventory.definitions {
            for &component in self
                .type_of(owner)
                .iter()
                .filter(|&&id| id == owner || timers.contains(&id))
            {
                let value = self.copy_foreign(component, &[owner]);
                attached.push(Attached {
                    owner,
                    component,
                    value,
                });
            }
        }
        let tables = inventory
            .tables
            .into_iter()
            .filter(|(_, ids)| !ids.is_empty());
        let groups: Vec<_> = tables
            .map(|(table, ids)| self.save_group(table, ids))
            .collect();
        SavedFlecs {
            slots: self.filled_slots(groups.iter().map(|group| &group.ids[..])),
            groups,
            attached,
            next_ids: self.next_ids(),
            timers: self.exact_timers().clone(),
            tables: Vec::new(),
            spared: Vec::new(),
        }
    }

    fn save_group(&self, table: RawTable, ids: Vec<u64>) -> Group {
        let mut group = Group {
            handles: self
                .tables
                .find(table)
                .map_or_else(Vec::new, |table| table.handles().to_vec()),
            ids,
            ..Group::default()
        };
        let ids = &group.ids;
        for &component in self.type_of(ids[0]) {
            if identifier_pairs().contains(&component) {
                let texts = ids
                    .iter()
                    .map(|&id| self.identifier(id, component).map(CStr::to_owned));
                group.identifiers.push((component, texts.collect()));
                continue;
            }
            group.type_ids.push(component);
            if let Some(known) = self.registry.with_flecs_id(component) {
                group.rust.extend(
                    self.save_rust(known.index, table, ids)
                        .map(|column| (known.index, column)),
                );
            } else if component & TOGGLE != 0 {
                // SAFETY: the entities are alive, and the component can be switched.
                let on = ids.iter().map(|&id| unsafe {
                    sys::ecs_is_enabled_id(self.raw, id, component & !TOGGLE)
                });
                group.toggles.push((component & !TOGGLE, on.collect()));
            } else {
                group.foreign.extend(
                    self.copy_foreign(component, ids)
                        .map(|values| (component, values)),
                );
            }
        }
        group
    }

    fn save_rust(&self, component: usize, table: RawTable, ids: &[u64]) -> Option<Arc<Column>> {
        let known = &self.registry.types[component];
        // SAFETY: the table holds the component, with a value for each row.
        unsafe {
            let values = table.column(sys::ecs_table_get_column_index(
                self.raw,
                table.0,
                known.flecs_id,
            ));
            if table.len() == ids.len() {
                return known.ops.capture(values, ids.len());
            }
            // Some rows are definitions, so the rest are gathered first. The buffer drops nothing.
            let mut words = Box::<[u128]>::new_uninit_slice(
                (known.size * ids.len()).div_ceil(size_of::<u128>()),
            );
            let gathered = words.as_mut_ptr().cast::<u8>();
            for (nth, &id) in ids.iter().enumerate().filter(|_| known.size > 0) {
                let value = values.add(self.place_of(id)?.1 * known.size);
                gathered
                    .add(nth * known.size)
                    .copy_from_nonoverlapping(value, known.size);
            }
            known.ops.capture(gathered, ids.len())
        }
    }

    pub(super) fn identifier(&self, id: u64, pair: u64) -> Option<&CStr> {
        // SAFETY: the entity is alive and holds the pair, whose value is null or a C string.
        unsafe {
            let held = self.type_of(id).contains(&pair);
            let text = held.then(|| {
                (*sys::ecs_get_id(self.raw, id, pair).cast::<sys::EcsIdentifier>()).value
            })?;
            (!text.is_null()).then(|| CStr::from_ptr(text))
        }
    }

    /// An entity's name in flecs, or its number.
    pub(crate) fn flecs_name(&self, id: u64) -> String {
        self.identifier(id, identifier_pairs()[0]).map_or_else(
            || format!("#{}", id as u32),
            |name| name.to_string_lossy().into_owned(),
        )
    }
}
