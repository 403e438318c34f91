//! Writing what the solver has done into `Transform` and `Body`.

use std::mem;

use rapier3d::prelude as rapier;
use safi_core::Transform;
use safi_core::ecs::{ChangeSet, Entity, Tracked, Without, World};

use super::State;
use crate::placement::{Locator, Placement};
use crate::{Body, BodyKind, Character};

impl State {
    /// Leaves in `moved` the bodies that it may have written.
    pub(super) fn write_bodies(&mut self, world: &mut World, moved: &mut ChangeSet) {
        self.clear_requests(world);
        moved.clear();
        let active = self.solver.islands.active_bodies();
        let active = active.map(|one| Entity::from_bits(self.solver.bodies[one].user_data as u64));
        for entity in active.chain(self.awake.drain(..)) {
            moved.insert(entity.index());
        }
        // Dynamic bodies with a parent, and whether each one rests.
        let mut children = Vec::new();
        let mut bodies = world.query_filtered::<(&mut Transform, &mut Body), Without<Character>>();
        for index in moved.indices() {
            let Some((entity, slot)) = self.bodies.at_index_mut(index) else {
                continue;
            };
            if slot.body.kind != BodyKind::Dynamic {
                continue;
            }
            let solved = &self.solver.bodies[slot.handle];
            let rests = mem::replace(&mut slot.asleep, solved.is_sleeping()) && slot.asleep;
            self.awake.extend((!slot.asleep).then_some(entity));
            children.extend(slot.parented.then_some((entity, rests)));
            if !rests && let Some((mut transform, body)) = bodies.get_mut(entity) {
                (body.velocity, body.angular_velocity) = (solved.linvel(), solved.angvel());
                (slot.body.velocity, slot.body.angular_velocity) =
                    (body.velocity, body.angular_velocity);
                if !slot.parented {
                    (transform.position, transform.rotation) =
                        (solved.translation(), *solved.rotation());
                    slot.placement = Placement::of(Some(&transform));
                }
            }
        }
        let hierarchy = world.hierarchy();
        let has_children = |entity: &&Entity| hierarchy.children(**entity).next().is_some();
        let moving = |entity: &Entity| {
            self.bodies
                .get(*entity)
                .is_some_and(|slot| slot.is_dynamic())
        };
        let parents = moved.entities(world).filter(|one| has_children(&one));
        let parents: Vec<_> = parents.filter(moving).collect();
        // One that sleeps stays where it is in the world, so its transform must undo its parent's move.
        for below in parents.iter().flat_map(|&one| hierarchy.descendants(one)) {
            if !moved.contains(below.index()) && moving(&below) {
                moved.insert(below.index());
                children.push((below, true));
            }
        }
        self.reread.extend(parents);
        self.write_children(world, children);
    }

    /// Takes back what the game asked of its bodies for this one step.
    fn clear_requests(&mut self, world: &mut World) {
        let mut bodies = world.query_filtered::<(&mut Transform, &mut Body), Without<Character>>();
        self.stirred.sort_by_key(|&entity| bodies.rank(entity));
        for entity in self.stirred.drain(..) {
            let Some(slot) = self.bodies.get_mut(entity) else {
                continue;
            };
            slot.stirred = false;
            self.awake.extend(slot.is_dynamic().then_some(entity));
            if (slot.teleported || slot.pushed)
                && let Some((mut transform, body)) = bodies.get_mut(entity)
            {
                if mem::take(&mut slot.teleported) {
                    Tracked::restart_diff(&mut transform);
                }
                if mem::take(&mut slot.pushed) {
                    (body.requests, slot.body.requests) = Default::default();
                    self.solver.bodies[slot.handle].reset_forces(false);
                    self.solver.bodies[slot.handle].reset_torques(false);
                }
            }
        }
    }

    /// Parents first, since a child's `Transform` counts from where its parent has ended up.
    fn write_children(&mut self, world: &mut World, mut children: Vec<(Entity, bool)>) {
        children.sort_by_cached_key(|(entity, _)| world.hierarchy().depth(*entity));
        let mut locator = Locator::default();
        for (entity, rests) in children {
            let Some(slot) = self.bodies.get_mut(entity) else {
                continue;
            };
            if !rests
                || locator
                    .locate_with(world, entity, world.get(entity), None)
                    .placement
                    != slot.placement
            {
                let pose = self.solver.bodies[slot.handle].position();
                let placement = write_pose(world, &mut locator, entity, pose);
                self.note_placement(entity, placement);
            }
        }
    }

    /// Turning under an unevenly scaled parent changes a body's scale, and so its collider.
    pub(super) fn note_placement(&mut self, entity: Entity, placement: Placement) {
        if let Some(slot) = self.bodies.get_mut(entity)
            && std::mem::replace(&mut slot.placement, placement).stretch != placement.stretch
        {
            self.reread.push(entity);
        }
    }
}

/// Gives an entity that pose in the world, and returns the placement that will be read back.
pub(super) fn write_pose(
    world: &mut World,
    locator: &mut Locator,
    entity: Entity,
    pose: &rapier::Pose,
) -> Placement {
    let local = match world.hierarchy().parent(entity) {
        Some(parent) => locator.locate(world, parent).placement.localize(pose),
        None => (pose.translation, pose.rotation),
    };
    if let Some(mut transform) = world.get_mut::<Transform>(entity) {
        (transform.position, transform.rotation) = local;
    }
    locator
        .locate_with(world, entity, world.get(entity), None)
        .placement
}
