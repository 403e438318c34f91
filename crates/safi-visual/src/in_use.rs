//! Which files the entities name, kept up to date so that freeing the others walks no entities.

use std::collections::HashMap;

use safi_core::AssetPath;
use safi_core::ecs::{ChangeCursor, ChangeSet, Component, World};

/// The paths in one field of one component.
#[derive(Default)]
pub(crate) struct PathsInUse {
    since: ChangeCursor,
    changed: ChangeSet,
    /// By entity index.
    named: Vec<Option<AssetPath>>,
    counts: HashMap<AssetPath, usize>,
}

impl PathsInUse {
    pub(crate) fn update<T: Component>(&mut self, world: &World, field: impl Fn(&T) -> &AssetPath) {
        self.changed.clear();
        self.changed.add::<T>(world, self.since);
        if self.changed.is_empty() {
            return;
        }
        self.since = world.change_cursor();
        let holders = world.read::<&T>();
        for index in self.changed.indices() {
            let holder = world.entity_at(index).and_then(|one| holders.get(one));
            let new = holder.map(&field).filter(|path| !path.is_empty());
            if new == self.named.get(index).and_then(Option::as_ref) {
                continue;
            }
            self.named.resize(self.named.len().max(index + 1), None);
            if let Some(old) = std::mem::replace(&mut self.named[index], new.cloned()) {
                match self.counts.get_mut(&old) {
                    Some(count @ 2..) => *count -= 1,
                    _ => _ = self.counts.remove(&old),
                }
            }
            if let Some(new) = new {
                *self.counts.entry(new.clone()).or_default() += 1;
            }
        }
    }

    /// In no set order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &AssetPath> {
        self.counts.keys()
    }
}
