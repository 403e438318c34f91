//! Checking a save's entities, and laying its values out as a snapshot.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::data::WorldData;
use crate::column::Decoded;
use crate::foreign::SavedFlecs;
use crate::limits::MAX_TYPES;
use crate::links::{Links, NONE, UNLINKED};
use crate::snapshot::{LIST_PAGE, ROWS, RowPage, Saved, SavedTable};
use crate::{BoxError, Entity, MAX_DEPTH, MAX_ENTITIES, World};

/// How many indices may be neither in use nor free. One retires after four billion despawns.
const MAX_RETIRED: usize = 1 << 12;
const MAX_TABLES: usize = 1 << 16;
const MAX_STATES: usize = 1 << 16;

/// Values, each with the registry index of its type.
pub(super) type Columns = Vec<(usize, Decoded)>;

fn handles(data: &WorldData) -> impl Iterator<Item = &Entity> {
    let all = data.tables.iter().flatten();
    all.filter(|&&entity| entity != Entity::NONE || data.foreign.is_none())
}

/// Fails unless every index in the data is in range, and no handle comes twice.
pub(super) fn check_outline(data: &WorldData) -> Result<(), BoxError> {
    let limits = [
        (data.slots as usize, MAX_ENTITIES, "entities"),
        (data.kinds.len(), MAX_TYPES, "component types"),
        (data.tables.len(), MAX_TABLES, "sets of components"),
        (data.locals.len(), MAX_STATES, "`Local`s"),
    ];
    if let Some((_, most, what)) = limits.into_iter().find(|(count, most, _)| count > most) {
        return Err(format!("it has more than the limit of {most} {what}").into());
    }
    let listed = data.free.len() + data.tables.iter().map(Vec::len).sum::<usize>();
    if data.slots as usize > listed + MAX_RETIRED {
        return Err("it lacks most of its entities".into());
    }
    let mut is_taken = vec![false; data.slots as usize];
    for entity in handles(data).chain(&data.free) {
        let taken = is_taken.get_mut(entity.index());
        if taken.is_none_or(|taken| std::mem::replace(taken, true)) {
            return Err(format!("the entity {entity} is out of range, or comes twice").into());
        }
    }
    let is_sound = |column: &super::data::ColumnData| {
        column.kind < data.kinds.len() && column.table.is_none_or(|nth| nth < data.tables.len())
    };
    match data.columns.iter().all(is_sound) {
        true => Ok(()),
        false => Err("a column belongs to nothing".into()),
    }
}

fn links(data: &WorldData) -> Result<Vec<Links>, BoxError> {
    let mut is_alive = vec![false; data.slots as usize];
    handles(data).for_each(|entity| is_alive[entity.index()] = true);
    let mut links = Vec::new();
    for &(parent, child) in &data.children {
        let (above, below) = (parent as usize, child as usize);
        if [above, below]
            .iter()
            .any(|&one| is_alive.get(one) != Some(&true))
        {
            return Err("the hierarchy holds an entity that does not exist".into());
        }
        links.resize(links.len().max(above.max(below) + 1), UNLINKED);
        // A child that has no links yet cannot close a cycle.
        let depth = links[above].depth + 1;
        if parent == child || links[below] != UNLINKED || depth as usize >= MAX_DEPTH {
            return Err("the hierarchy is not a tree of a depth that a world can have".into());
        }
        let previous = std::mem::replace(&mut links[above].last_child, child);
        match previous {
            NONE => links[above].first_child = child,
            _ => links[previous as usize].next = child,
        }
        links[below] = Links {
            parent,
            previous,
            depth,
            ..UNLINKED
        };
    }
    Ok(links)
}

impl World {
    pub(super) fn assemble(
        &self,
        data: &WorldData,
        tables: Vec<Columns>,
        singletons: Columns,
    ) -> Result<Saved, BoxError> {
        let types = &self.registry.types;
        // Tables that differed only in a dropped component become one. The map is in query order.
        let mut merged: BTreeMap<Vec<_>, (Vec<Entity>, Columns)> = BTreeMap::new();
        for (handles, mut columns) in data.tables.iter().zip(tables) {
            self.complete_columns(&mut columns, handles.len())?;
            let key = columns.iter().map(|(index, _)| &types[*index].sort_key);
            let (all_handles, all) = merged.entry(key.collect()).or_default();
            all_handles.extend(handles);
            if all.is_empty() {
                *all = columns;
                continue;
            }
            (all.iter_mut().zip(columns)).for_each(|((_, all), (_, more))| all.append(more));
        }
        let mut saved_singletons = vec![None; types.len()];
        for (index, value) in singletons {
            saved_singletons[index] = value.into_pages(1).pop();
        }
        let tables = merged
            .into_values()
            .filter(|(handles, _)| !handles.is_empty());
        Ok(Saved {
            world: self.id,
            tables: tables
                .map(|(handles, all)| self.table(&handles, all))
                .collect(),
            flecs: None,
            slots: data.slots as usize,
            free: data.free.chunks(LIST_PAGE).map(Arc::from).collect(),
            links: links(data)?.chunks(LIST_PAGE).map(Arc::from).collect(),
            singletons: saved_singletons,
            locals: Vec::new(),
            readers: Vec::new(),
            unpropagated: Vec::new(),
        })
    }

    /// If the save has foreign entities, takes all of `tables` into that part of a snapshot.
    pub(super) fn assemble_foreign(
        &self,
        data: &WorldData,
        kinds: &[Option<usize>],
        tables: &mut Vec<Columns>,
        dropped: &mut Vec<String>,
    ) -> Result<Option<SavedFlecs>, BoxError> {
        let Some(foreign) = &data.foreign else {
            return Ok(None);
        };
        let mut rows = Vec::new();
        for (handles, mut columns) in data.tables.iter().zip(tables.drain(..)) {
            self.complete_columns(&mut columns, handles.len())?;
            let whole = |(index, values): (usize, Decoded)| {
                Some((index, values.into_pages(handles.len().max(1)).pop()?))
            };
            rows.push((
                &handles[..],
                columns.into_iter().filter_map(whole).collect(),
            ));
        }
        self.read_foreign(foreign, kinds, rows, dropped).map(Some)
    }

    /// Adds the companions, and sorts by name.
    fn complete_columns(&self, columns: &mut Columns, count: usize) -> Result<(), BoxError> {
        let types = &self.registry.types;
        let mut nth = 0;
        while let Some((index, _)) = columns.get(nth) {
            let companion = types[*index].companion;
            if let Some(lacking) = companion.filter(|one| columns.iter().all(|(has, _)| has != one))
            {
                let values = types[lacking].ops.defaults(count);
                let fail = || format!("`{}` has no default", types[lacking].name());
                columns.push((lacking, values.ok_or_else(fail)?));
            }
            nth += 1;
        }
        columns.sort_by_key(|(index, _)| &types[*index].sort_key);
        if let Some(twice) = columns.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(format!("an entity has `{}` twice", types[twice[0].0].name()).into());
        }
        Ok(())
    }

    fn table(&self, handles: &[Entity], columns: Columns) -> SavedTable {
        let ids = columns
            .iter()
            .map(|(index, _)| self.registry.types[*index].flecs_id);
        let mut type_ids: Vec<_> = ids.chain([self.handle_id]).collect();
        type_ids.sort_unstable();
        let pages = columns
            .into_iter()
            .map(|(_, values)| values.into_pages(ROWS).into_iter());
        let mut pages: Vec<_> = pages.collect();
        let page = |handles: &[Entity]| {
            Arc::new(RowPage {
                handles: handles.into(),
                columns: pages.iter_mut().filter_map(Iterator::next).collect(),
            })
        };
        SavedTable {
            type_ids,
            len: handles.len(),
            pages: handles.chunks(ROWS).map(page).collect(),
        }
    }
}
