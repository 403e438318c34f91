//! Saving what only foreign code knows of a world.
//!
//! It is done on the game's thread, because a value may point to text that the game frees.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use flecs_ecs_sys as sys;

use super::capture::{Attached, Group, SavedFlecs, identifier_pairs};
use super::data::{Definition, ForeignData, GroupData, ValuesData};
use super::ids::halves;
use super::values::can_be_rebuilt;
use crate::World;
use crate::meta::{Scalar, Shape};

struct Writer<'w> {
    world: &'w World,
    /// `None` for a component that cannot be saved.
    shapes: BTreeMap<u64, Option<Shape>>,
    /// The indices of the entities that are mentioned.
    mentioned: BTreeSet<u64>,
    problems: Vec<String>,
}

impl World {
    /// `saved` must be of the world as it is. The error names each thing that cannot be saved.
    pub(crate) fn foreign_data(&self, saved: &SavedFlecs) -> Result<ForeignData, Vec<String>> {
        let mut writer = Writer {
            world: self,
            shapes: BTreeMap::new(),
            mentioned: BTreeSet::new(),
            problems: Vec::new(),
        };
        let mut data = ForeignData {
            setup: self.setup().clone(),
            tables: self.game_tables(),
            groups: saved
                .groups
                .iter()
                .map(|group| writer.group(group))
                .collect(),
            slots: saved.slots.clone(),
            free: saved.next_ids.free.clone(),
            highest: saved.next_ids.highest,
            timers: saved.timers.iter().map(|(id, time)| (*id, *time)).collect(),
            ..ForeignData::default()
        };
        let is_state = |held: &&Attached| {
            !self.is_outside(held.component) && !self.is_empty_module(held.component)
        };
        for held in saved.attached.iter().filter(is_state) {
            let value = writer.values(held.component, &[held.owner]);
            data.attached.push((held.owner, held.component, value));
            writer.mention(held.owner);
            writer.mention(held.component);
        }
        data.tables
            .iter()
            .flatten()
            .for_each(|&id| writer.mention(id));
        // SAFETY: it is a constant.
        let outside_tables = unsafe { sys::EcsDontFragment };
        let slots = self.slots();
        for id in self.inventory().definitions {
            if self.type_of(id).contains(&outside_tables) && !slots.contains(&id) {
                writer.refuse(id, "it is DontFragment");
            }
        }
        if !writer.problems.is_empty() {
            return Err(writer.problems);
        }
        let of_game: HashSet<u64> = saved
            .groups
            .iter()
            .flat_map(|group| &group.ids)
            .copied()
            .collect();
        let mentioned = writer
            .mentioned
            .iter()
            .filter_map(|&index| self.living_version(index));
        let others = mentioned.chain(data.setup.values().copied().filter(|&id| self.is_alive(id)));
        let others = others.filter(|id| !of_game.contains(id));
        data.definitions = others.map(|id| (id, self.definition(id))).collect();
        let tags = of_game.into_iter().filter(|&id| self.is_definition(id));
        data.tags = tags
            .filter_map(|id| Some((id, self.flecs_path(id)?)))
            .collect();
        for (id, shape) in writer.shapes {
            let pointers = shape.iter().flat_map(Shape::pointers);
            data.fields
                .insert(id, pointers.map(str::to_owned).collect());
        }
        Ok(data)
    }

    fn definition(&self, id: u64) -> Definition {
        match self.registry.with_flecs_id(id) {
            Some(known) => Definition::Kind(known.index),
            None if id == self.handle_id => Definition::Handle,
            None => Definition::Other(self.flecs_path(id)),
        }
    }

    /// C++ keeps each module as a singleton, and gives a struct without fields one byte.
    pub(super) fn is_empty_module(&self, id: u64) -> bool {
        // SAFETY: it is a constant.
        self.type_of(id).contains(&unsafe { sys::EcsModule })
            && self.type_info(id).is_none_or(|info| info.size == 1)
            && self.shape_of(id).is_none()
    }

    /// The types of the tables that can hold the game's entities, oldest first.
    fn game_tables(&self) -> Vec<Vec<u64>> {
        // SAFETY: these are constants.
        let (any, module) = unsafe { (sys::EcsWildcard, sys::EcsModule) };
        let (owners, marks) = (super::definition_owners(), [module, self.bridge.outside_id]);
        // SAFETY: the tables are alive.
        let types = self
            .tables_with(any)
            .map(|table| unsafe { table.type_ids() }.to_vec());
        let is_mark = |id: &u64| owners.contains(id) || marks.contains(id);
        types.filter(|ids| !ids.iter().any(is_mark)).collect()
    }
}

impl Writer<'_> {
    fn mention(&mut self, id: u64) {
        self.mentioned.extend(halves(id));
    }

    fn refuse(&mut self, component: u64, cause: &str) {
        let name = self.world.flecs_name(component);
        self.problems.push(format!(
            "`{name}`: {cause}. Change that, or tag it SafiTransient"
        ));
    }

    fn group(&mut self, group: &Group) -> GroupData {
        group.type_ids.iter().for_each(|&id| self.mention(id));
        let values =
            (group.type_ids.iter()).filter_map(|&id| Some((id, self.values(id, &group.ids)?)));
        let texts = |pair| {
            let texts = group.identifiers.iter().filter(move |(of, _)| *of == pair);
            let texts = texts.flat_map(|(_, texts)| texts);
            texts
                .map(|text| Some(text.as_ref()?.to_bytes().to_vec().into()))
                .collect()
        };
        GroupData {
            ids: group.ids.clone(),
            type_ids: group.type_ids.clone(),
            values: values.collect(),
            identifiers: identifier_pairs().map(texts),
            toggles: group.toggles.clone(),
        }
    }

    /// `None` for a tag, for what is outside the simulation, and for Rust's components.
    fn values(&mut self, id: u64, holders: &[u64]) -> Option<ValuesData> {
        let world = self.world;
        let info = world.data_info(id)?;
        let of = info.component;
        if !self.shapes.contains_key(&of) {
            let shape = match world.shape_of(of) {
                None => Err(
                    "flecs has no description of it, such as ECS_META_COMPONENT gives".to_owned(),
                ),
                _ if !can_be_rebuilt(info) => {
                    Err("it lacks a constructor or a copy hook".to_owned())
                }
                Some(mut shape) => shape.obstacle.take().map_or(Ok(shape), Err),
            };
            let shape = shape.map_err(|cause| self.refuse(of, &cause)).ok();
            self.shapes.insert(of, shape);
        }
        let shape = self.shapes[&of].as_ref()?;
        // SAFETY: each holder has a value of that type.
        let read =
            |&holder: &u64| unsafe { shape.read(sys::ecs_get_id(world.raw, holder, id).cast()) };
        let scalars: Vec<_> = holders.iter().flat_map(read).collect();
        for one in &scalars {
            if let Scalar::Id(linked) = one {
                self.mention(*linked);
            }
        }
        Some(ValuesData { of, scalars })
    }
}
