//! Which entities' bodies and colliders may differ from what physics last read.

use safi_core::ecs::{ChangeCursor, ChangeSet, Entity, Or, Query, With, World};
use safi_core::{Geometry, Shape, Transform};

use crate::{Body, Character, Collider};

/// Passes the entities that have a part in physics.
pub(crate) type Member = Or<(With<Collider>, With<Body>, With<Character>)>;

pub(crate) fn members(world: &World) -> Query<'_, Entity, Member> {
    world.read_filtered()
}

/// It may hold more than has changed, and how much more depends on seeks. So whoever reads it must
/// do nothing about an entity that is as it was.
#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) all: ChangeSet,
    /// Those whose change reaches their descendants.
    pub(crate) roots: ChangeSet,
}

impl Changes {
    /// Adds to what the two sets hold. `known` is the indices of which the reader keeps something,
    /// and `known_count` at least their number.
    pub(crate) fn collect(
        &mut self,
        world: &World,
        since: ChangeCursor,
        known_count: usize,
        known: impl Iterator<Item = usize>,
    ) {
        let members = members(world);
        let most = members.len() + known_count;
        if most == 0 {
            return;
        }
        self.roots.add::<Transform>(world, since);
        self.roots.add::<Body>(world, since);
        self.roots.add::<Character>(world, since);
        self.roots.add_reparented(world, since);
        self.all.add::<Collider>(world, since);
        self.all.add::<Shape>(world, since);
        self.all.add::<Geometry>(world, since);
        if self.roots.len() + self.all.len() <= 2 * most {
            self.all.add_families(world, &self.roots);
        } else {
            // Most of what has changed has nothing to do with physics.
            self.all.clear();
            let members = members.iter().map(Entity::index);
            members
                .chain(known)
                .for_each(|index| self.all.insert(index));
        }
    }

    pub(crate) fn clear(&mut self) {
        self.all.clear();
        self.roots.clear();
    }
}
