//! Turning the foreign part of a save into a snapshot's, before anything in the world changes.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::Arc;

use flecs_ecs_sys as sys;
use serde_bytes::ByteBuf;

use super::capture::{Attached, Group, SavedFlecs, TOGGLE, identifier_pairs};
use super::data::{Definition, ForeignData, GroupData, ValuesData};
use super::ids::{INDEX, NextIds, PAIR};
use super::renumber::Renumbering;
use super::values::{ForeignValues, can_be_rebuilt};
use crate::column::Column;
use crate::meta::{Scalar, owns_text};
use crate::{BoxError, Entity, World};

/// What Rust knows of a group: its handles, and its columns with their registry indices.
pub(crate) type RustRows<'a> = (&'a [Entity], Vec<(usize, Arc<Column>)>);

struct Reader<'a> {
    world: &'a World,
    data: &'a ForeignData,
    ids: Renumbering<'a>,
    dropped: &'a mut Vec<String>,
}

impl World {
    /// `kinds` has the registry index of each of the save's Rust types.
    pub(crate) fn read_foreign(
        &self,
        data: &ForeignData,
        kinds: &[Option<usize>],
        rust: Vec<RustRows>,
        dropped: &mut Vec<String>,
    ) -> Result<SavedFlecs, BoxError> {
        if rust.len() != data.groups.len() {
            return Err("its entities of C code do not match the others".into());
        }
        let mut reader = Reader {
            world: self,
            data,
            ids: Renumbering::new(self, data, kinds)?,
            dropped,
        };
        let groups = data.groups.iter().zip(rust);
        let mut groups: Vec<_> = groups
            .map(|(group, rust)| reader.group(group, rust))
            .collect::<Result<_, _>>()?;
        groups.extend(reader.ids.emptied.iter().map(|&id| self.only_named(id)));
        let attached = reader.attached()?;
        let ids = reader.ids;
        let tables = data.tables.iter().filter_map(|saved| {
            let now = saved.iter().map(|&id| ids.component(id).ok());
            now.collect::<Option<_>>().map(sorted)
        });
        let timers = data
            .timers
            .iter()
            .filter_map(|(id, time)| Some((ids.entity(*id)?, *time)));
        let slots = data
            .slots
            .iter()
            .map(|slot| slot.map(|id| ids.entity(id).unwrap_or(0)));
        Ok(SavedFlecs {
            groups,
            slots: slots.collect(),
            attached,
            next_ids: NextIds {
                free: ids.free(),
                highest: data.highest,
            },
            timers: timers.collect(),
            tables: tables.collect(),
            spared: ids.spared,
        })
    }

    fn only_named(&self, id: u64) -> Group {
        let pair = identifier_pairs()[0];
        Group {
            ids: vec![id],
            identifiers: vec![(pair, vec![self.identifier(id, pair).map(CStr::to_owned)])],
            ..Group::default()
        }
    }
}

fn sorted(mut ids: Vec<u64>) -> Vec<u64> {
    ids.sort_unstable();
    ids.dedup();
    ids
}

impl Reader<'_> {
    fn report(&mut self, what: String) {
        if !self.dropped.contains(&what) {
            self.dropped.push(what);
        }
    }

    /// `None` for Rust's types, which are reported already.
    fn name(&self, saved: u64) -> Option<String> {
        let mut all = self.data.definitions.iter();
        match all.find(|(id, _)| *id & INDEX == saved & INDEX)?.1 {
            Definition::Other(path) => Some(
                path.clone()
                    .unwrap_or_else(|| format!("#{}", saved & INDEX)),
            ),
            _ => None,
        }
    }

    fn component(&mut self, saved: u64) -> Option<u64> {
        let now = self.ids.component(saved);
        if let Some(name) = now.err().and_then(|lacking| self.name(lacking)) {
            self.report(format!("`{name}`, which this game does not define"));
        }
        now.ok()
    }

    fn group(&mut self, saved: &GroupData, (handles, rust): RustRows) -> Result<Group, BoxError> {
        let (world, count) = (self.world, saved.ids.len());
        let lengths = saved
            .identifiers
            .iter()
            .map(Vec::len)
            .filter(|&len| len > 0);
        let mut lengths = lengths.chain(saved.toggles.iter().map(|(_, on)| on.len()));
        if count == 0 || handles.len() != count || lengths.any(|len| len != count) {
            return Err("its entities of C code do not match their values".into());
        }
        let has_handles = handles.iter().any(|&one| one != Entity::NONE);
        // Rust's components come only with their values.
        let is_foreign =
            |id: &u64| *id != world.handle_id && world.registry.with_flecs_id(*id).is_none();
        let type_ids = saved.type_ids.iter().filter_map(|&id| self.component(id));
        let mut type_ids: Vec<_> = type_ids.filter(is_foreign).collect();
        let can_toggle = |id: u64| {
            world
                .type_of(id & !TOGGLE)
                // SAFETY: it is a constant.
                .contains(&unsafe { sys::EcsCanToggle })
        };
        for id in type_ids.extract_if(.., |id| *id & (TOGGLE | PAIR) == TOGGLE && !can_toggle(*id))
        {
            self.report(format!(
                "which `{}` are switched off, as it is not CanToggle",
                world.flecs_name(id & !TOGGLE)
            ));
        }
        let mut group = Group::default();
        for (id, values) in &saved.values {
            if let Some(id) = self
                .ids
                .component(*id)
                .ok()
                .filter(|id| type_ids.contains(id))
            {
                group
                    .foreign
                    .extend(self.values(id, values, count)?.map(|values| (id, values)));
            }
        }
        for (id, on) in &saved.toggles {
            let id = self.ids.component(*id).ok();
            let id = id.filter(|id| type_ids.contains(&(id | TOGGLE)));
            group.toggles.extend(id.map(|id| (id, on.clone())));
        }
        for (pair, texts) in identifier_pairs().into_iter().zip(&saved.identifiers) {
            let text = |text: &Option<ByteBuf>| CString::new(text.as_ref()?.to_vec()).ok();
            if !texts.is_empty() {
                group
                    .identifiers
                    .push((pair, texts.iter().map(text).collect()));
            }
        }
        type_ids.extend(
            rust.iter()
                .map(|(index, _)| world.registry.types[*index].flecs_id),
        );
        type_ids.extend(has_handles.then_some(world.handle_id));
        Ok(Group {
            ids: saved
                .ids
                .iter()
                .filter_map(|&id| self.ids.entity(id))
                .collect(),
            type_ids: sorted(type_ids),
            handles: if has_handles {
                handles.to_vec()
            } else {
                Vec::new()
            },
            rust,
            ..group
        })
    }

    /// Fields go by name. A new one is as the component's constructor leaves it.
    fn values(
        &mut self,
        id: u64,
        saved: &ValuesData,
        count: usize,
    ) -> Result<Option<ForeignValues>, BoxError> {
        let (world, name) = (self.world, self.name(saved.of).unwrap_or_default());
        let misfit = |cause: &str| format!("`{name}` does not fit: {cause}");
        let fields = self.data.fields.get(&saved.of);
        let fields = fields.filter(|all| Some(saved.scalars.len()) == all.len().checked_mul(count));
        let fields = fields.ok_or_else(|| misfit("it has too few or too many values"))?;
        // The other half of a pair may not be alive yet, so only the component is asked.
        let of = self.ids.entity(saved.of).filter(|&of| world.is_alive(of));
        let Some(info) = of
            .filter(|&of| world.gives_type_to(of, id))
            .and_then(|of| world.data_info(of))
        else {
            self.report(format!(
                "the values of `{name}`, which is now a tag or transient"
            ));
            return Ok(None);
        };
        let shape = world
            .shape_of(info.component)
            .filter(|_| can_be_rebuilt(info));
        let shape = shape.ok_or_else(|| misfit("it has lost its description or a hook"))?;
        let leaves: HashMap<_, _> = shape.pointers().zip(0..).collect();
        let mut values = ForeignValues::constructed(info, count);
        for (nth, pointer) in fields.iter().enumerate() {
            let Some(&leaf) = leaves.get(pointer.as_str()) else {
                let field = pointer.trim_start_matches('/');
                self.report(format!("the field `{field}` of `{name}`, which is gone"));
                continue;
            };
            for (row, scalar) in saved
                .scalars
                .iter()
                .skip(nth)
                .step_by(fields.len())
                .enumerate()
            {
                let scalar = match scalar {
                    Scalar::Id(id) => Scalar::Id(self.ids.link(*id)),
                    other => other.clone(),
                };
                let scalar = shape.fit(leaf, scalar).map_err(|cause| misfit(&cause))?;
                // SAFETY: it is a constructed value of that type.
                unsafe { shape.write(values.at_mut(row).cast(), leaf, &scalar, owns_text(info)) };
            }
        }
        Ok(Some(values))
    }

    fn attached(&mut self) -> Result<Vec<Attached>, BoxError> {
        let (world, data, mut attached) = (self.world, self.data, Vec::new());
        for (owner, component, values) in &data.attached {
            let is_singleton = owner == component;
            // A system that is gone takes its timer along, and nothing is lost by that.
            let owner = if is_singleton {
                self.component(*owner)
            } else {
                self.ids.entity(*owner)
            };
            let is_foreign =
                |id: &u64| *id != world.handle_id && world.registry.with_flecs_id(*id).is_none();
            let (Some(owner), Some(component)) =
                (owner, self.ids.entity(*component).filter(is_foreign))
            else {
                continue;
            };
            if is_singleton
                || self.ids.is_same_numbering
                || world.type_of(owner).contains(&component)
            {
                let value = values
                    .as_ref()
                    .map(|values| self.values(component, values, 1));
                attached.push(Attached {
                    owner,
                    component,
                    value: value.transpose()?.flatten(),
                });
            }
        }
        // A singleton that the saving program did not know stays as it is.
        let new = world
            .setup()
            .iter()
            .filter(|(path, _)| !data.setup.contains_key(*path));
        let modules = world
            .inventory()
            .definitions
            .into_iter()
            .filter(|&id| world.is_empty_module(id));
        let new = new
            .map(|(_, id)| *id)
            .chain(modules)
            .filter(|id| world.type_of(*id).contains(id));
        attached.extend(new.map(|id| Attached {
            owner: id,
            component: id,
            value: None,
        }));
        Ok(attached)
    }
}
