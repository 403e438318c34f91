//! Which flecs id each one in a save is to have here.
//!
//! In the build that wrote the save, all keep theirs. In another, what the program sets up goes by
//! its path, and the rest keep theirs unless they are taken.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use flecs_ecs_sys as sys;

use super::data::{Definition, ForeignData};
use super::ids::{INDEX, PAIR, halves};
use crate::{BoxError, World};

pub(super) struct Renumbering<'a> {
    world: &'a World,
    data: &'a ForeignData,
    /// By a saved id's index: that id, and the one that it has here.
    ids: HashMap<u64, (u64, u64)>,
    /// The indices that are given out.
    taken: HashSet<u64>,
    /// The ids that the program's variables may hold.
    known_to_program: HashSet<u64>,
    next_fresh: u64,
    pub(super) is_same_numbering: bool,
    /// Entities here that are in no saved group, and must stay.
    pub(super) spared: Vec<u64>,
    /// Entities with handles that are new in this build. They lose all but their names.
    pub(super) emptied: Vec<u64>,
}

impl<'a> Renumbering<'a> {
    /// `kinds` has the registry index of each of the save's Rust types.
    pub(super) fn new(
        world: &'a World,
        data: &'a ForeignData,
        kinds: &[Option<usize>],
    ) -> Result<Self, BoxError> {
        let setup = world.setup();
        let of_game = || data.groups.iter().flat_map(|group| &group.ids).copied();
        let mut seen = HashSet::new();
        let mut all = of_game()
            .chain(data.definitions.keys().copied())
            .chain(data.free.iter().copied());
        if let Some(id) =
            all.find(|id| id & INDEX == 0 || id >> 48 != 0 || !seen.insert(id & INDEX))
        {
            return Err(format!("the flecs id {id} is not valid, or comes twice").into());
        }
        let mut this = Self {
            world,
            data,
            ids: HashMap::new(),
            taken: HashSet::new(),
            known_to_program: setup.values().copied().collect(),
            next_fresh: seen.into_iter().fold(world.next_ids().highest, u64::max) + 1,
            is_same_numbering: (data.setup.iter())
                .all(|(path, id)| setup.get(path).is_none_or(|now| now == id)),
            spared: Vec::new(),
            emptied: Vec::new(),
        };
        this.spare_new_setup();
        for (&saved, definition) in &data.definitions {
            if let Some(id) = this.find(saved, definition, kinds) {
                this.give(saved, id);
                this.spared.push(id);
            }
        }
        let paths: HashMap<_, _> = data.setup.iter().map(|(path, id)| (*id, path)).collect();
        for saved in of_game() {
            let of_setup = paths.get(&saved).and_then(|&path| setup.get(path).copied());
            let as_tag = || {
                world
                    .find_by_path(data.tags.get(&saved)?)
                    .filter(|&id| world.is_definition(id))
            };
            if let Some(id) = of_setup.or_else(as_tag).filter(|&id| this.is_free(id)) {
                this.give(saved, id);
            }
        }
        for saved in of_game() {
            if !this.ids.contains_key(&(saved & INDEX)) {
                this.place(saved)?;
            }
        }
        Ok(this)
    }

    fn give(&mut self, saved: u64, id: u64) {
        self.ids.insert(saved & INDEX, (saved, id));
        self.taken.insert(id & INDEX);
    }

    /// A tag or a prefab that is new in this build is an ordinary entity, which a load would delete.
    /// flecs aborts if a query or a system still names such a one.
    fn spare_new_setup(&mut self) {
        let world = self.world;
        let new = (world.setup().iter()).filter(|(path, _)| !self.data.setup.contains_key(*path));
        let (with_handles, mut new): (Vec<u64>, Vec<u64>) = new
            .map(|(_, id)| *id)
            .partition(|&id| world.handle_of(id).is_some());
        if !self.is_same_numbering {
            // SAFETY: it is a constant.
            let is_system = |id: &u64| world.type_of(*id).contains(&unsafe { sys::EcsSystem });
            let systems = world.inventory().definitions.into_iter().filter(is_system);
            let timers = systems.flat_map(|id| world.tick_sources_of(id));
            new.extend(timers.filter(|&id| world.flecs_path(id).is_none()));
        }
        let new = HashSet::<u64>::from_iter(new);
        let is_new = |id| {
            successors(Some(id), |&below| world.flecs_parent(below)).any(|one| new.contains(&one))
        };
        let present = world
            .inventory()
            .tables
            .into_iter()
            .flat_map(|(_, ids)| ids);
        self.spared
            .extend(present.filter(|&id| world.handle_of(id).is_none() && is_new(id)));
        self.emptied = with_handles;
        let staying = self.spared.iter().chain(&self.emptied);
        self.taken.extend(staying.map(|id| id & INDEX));
    }

    fn find(&self, saved: u64, definition: &Definition, kinds: &[Option<usize>]) -> Option<u64> {
        let world = self.world;
        let id = match definition {
            Definition::Handle => return Some(world.handle_id),
            Definition::Kind(kind) => {
                return Some(world.registry.types[(*kinds.get(*kind)?)?].flecs_id);
            }
            Definition::Other(Some(path)) => {
                let of_setup = world.setup().get(path).copied();
                of_setup
                    .filter(|&id| world.is_alive(id))
                    .or_else(|| world.find_by_path(path))?
            }
            Definition::Other(None) => {
                let is_like = world.is_alive(saved)
                    && world.flecs_path(saved).is_none()
                    && world.has_definition_type(saved);
                (self.is_same_numbering && is_like).then_some(saved)?
            }
        };
        let is_rusts = id == world.handle_id || world.registry.with_flecs_id(id).is_some();
        (!is_rusts && world.handle_of(id).is_none()).then_some(id)
    }

    /// Whether a game's entity can have this id.
    fn is_free(&self, id: u64) -> bool {
        let world = self.world;
        // An entity of the save may have come into use as a tag since, and is still the same one.
        let stays = |now| match now == id {
            true => world.has_definition_type(now),
            false => world.is_definition(now),
        };
        !self.taken.contains(&(id & INDEX))
            && !world.is_own_id(id)
            && !world.living_version(id).is_some_and(stays)
    }

    fn place(&mut self, saved: u64) -> Result<(), BoxError> {
        let id = match self.is_free(saved) && !self.known_to_program.contains(&saved) {
            true => saved,
            false if self.next_fresh >= INDEX => return Err("its flecs ids are used up".into()),
            false => {
                self.next_fresh += 1;
                self.next_fresh - 1
            }
        };
        if id != saved && self.is_same_numbering {
            tracing::warn!(
                "entity #{} is loaded as #{id}, because its id is taken",
                saved & INDEX
            );
        }
        self.give(saved, id);
        Ok(())
    }

    /// `None` if it was dead, or is gone from this build.
    pub(super) fn entity(&self, saved: u64) -> Option<u64> {
        let (known, id) = self.ids.get(&(saved & INDEX))?;
        (*known == saved).then_some(*id)
    }

    /// What a field that held this id is to hold.
    pub(super) fn link(&self, saved: u64) -> u64 {
        let stays_dead = self.is_same_numbering
            && !self.data.definitions.contains_key(&saved)
            && !self.known_to_program.contains(&saved);
        (self.entity(saved)).unwrap_or(if stays_dead || self.was_set_up(saved) {
            saved
        } else {
            0
        })
    }

    /// Whether both builds set up an entity with this id, under one name.
    fn was_set_up(&self, saved: u64) -> bool {
        let setup = self.world.setup();
        self.known_to_program.contains(&saved)
            && (self.data.setup.iter())
                .any(|(path, id)| *id == saved && setup.get(path) == Some(id))
    }

    /// A component, a tag or a pair. The error is the saved id of what this build lacks.
    pub(super) fn component(&self, saved: u64) -> Result<u64, u64> {
        let now = |index| self.ids.get(&index).map(|(_, id)| *id).ok_or(index);
        let flags = saved >> 60 << 60;
        match halves(saved).map(now).collect::<Result<Vec<_>, _>>()?[..] {
            [first, second] if saved & PAIR != 0 => {
                Ok(flags | (first & INDEX) << 32 | second & INDEX)
            }
            [only] => Ok(flags | only),
            _ => Err(saved),
        }
    }

    /// The saved ids that `ecs_new` was to give next, but for those that cannot be used here.
    pub(super) fn free(&self) -> Vec<u64> {
        let free = self.data.free.iter().copied();
        free.filter(|&id| self.is_free(id) && !self.known_to_program.contains(&id))
            .collect()
    }
}
