//! Names by which another process can find a flecs entity.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::iter::successors;

use flecs_ecs_sys as sys;

use super::capture::identifier_pairs;
use crate::World;

impl World {
    /// Its name and those of its parents, joined by dots; `None` unless they all have one.
    pub(super) fn flecs_path(&self, id: u64) -> Option<String> {
        let line = successors(Some(id), |&below| self.flecs_parent(below));
        let name = |id| {
            Some(
                self.identifier(id, identifier_pairs()[0])?
                    .to_string_lossy(),
            )
        };
        let mut names: Vec<_> = line.map(name).collect::<Option<_>>()?;
        names.reverse();
        Some(names.join("."))
    }

    pub(super) fn find_by_path(&self, path: &str) -> Option<u64> {
        path.split('.').try_fold(0, |parent, name| {
            let name = CString::new(name).ok().filter(|name| !name.is_empty())?;
            // SAFETY: the parent is zero or alive.
            let id = unsafe { sys::ecs_lookup_child(self.raw, parent, name.as_ptr()) };
            self.is_alive(id).then_some(id)
        })
    }

    pub(super) fn is_of_setup(&self, id: u64) -> bool {
        self.flecs_path(id)
            .is_some_and(|path| self.setup().get(&path) == Some(&id))
    }

    /// The named entities that the program had set up when it first took a snapshot or read a save.
    /// It may keep their ids in variables, so a load gives each the id that it has here.
    pub(super) fn setup(&self) -> &BTreeMap<String, u64> {
        self.bridge.setup.get_or_init(|| {
            let inventory = self.inventory();
            let of_game = inventory.tables.into_iter().flat_map(|(_, ids)| ids);
            let ids = of_game.chain(inventory.definitions);
            ids.filter_map(|id| Some((self.flecs_path(id)?, id)))
                .collect()
        })
    }
}
