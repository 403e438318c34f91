//! Moving characters, after the solver has moved everything that they can stand on.

use rapier3d::prelude as rapier;
use safi_core::Transform;
use safi_core::ecs::{ChangeSet, Entity, Tracked, World};
use safi_core::glam::{Quat, Vec3};

use super::State;
use super::contacts::Side;
use super::results::write_pose;
use super::walk::{Obstacle, Walker};
use crate::Character;
use crate::character::Surroundings;
use crate::placement::Locator;

/// What a character carries over from its last step.
#[derive(Clone, Default)]
pub(super) struct Footing {
    /// What it stood on, and that collider's pose then.
    ground: Option<(Obstacle, rapier::Pose)>,
    /// The level velocity of the ground that it last stood on, which it keeps in the air.
    pub(super) carried: Vec3,
}

/// The result of one character's step.
struct Stride {
    travel: Vec3,
    turn: Quat,
    footing: Footing,
    wall: Option<Obstacle>,
}

impl State {
    pub(super) fn move_characters(&mut self, world: &mut World, moved: &mut ChangeSet, dt: f32) {
        let characters = world.read::<(Entity, &Character)>();
        let characters: Vec<_> = characters
            .into_iter()
            .map(|(entity, character)| (entity, *character))
            .collect();
        for (entity, character) in characters {
            self.move_character(world, entity, character, dt);
            moved.insert(entity.index());
            if world.hierarchy().children(entity).next().is_some() {
                self.reread.push(entity);
            }
        }
    }

    fn move_character(
        &mut self,
        world: &mut World,
        entity: Entity,
        mut character: Character,
        dt: f32,
    ) {
        let Some(slot) = self.bodies.get_mut(entity) else {
            return;
        };
        let (handle, mut pose) = (slot.handle, slot.placement.pose());
        let mut kept = slot.footing.take().unwrap_or_default();
        if std::mem::take(&mut slot.teleported) {
            *kept = Footing::default();
            if let Some(mut transform) = world.get_mut::<Transform>(entity) {
                Tracked::restart_diff(&mut transform);
            }
        }
        let stride = self.stride(entity, handle, &mut character, &kept, dt);
        *kept = stride.footing;
        let describe = |obstacle: &Obstacle| {
            (
                Side::of(&self.solver.colliders[obstacle.collider]).entity,
                obstacle.surface,
            )
        };
        character.surroundings = Surroundings {
            ground: kept.ground.as_ref().map(|(ground, _)| describe(ground)),
            wall: stride.wall.as_ref().map(describe),
        };
        if let Some(wall) = stride.wall {
            self.shove(&wall, &character, dt);
        }
        if let Some(component) = world.get_mut::<Character>(entity) {
            *component = character;
        }
        let Some(slot) = self.bodies.get_mut(entity) else {
            return;
        };
        slot.footing = Some(kept);
        if stride.travel != Vec3::ZERO || stride.turn != Quat::IDENTITY {
            pose.translation += stride.travel;
            pose.rotation = stride.turn * pose.rotation;
            let placement = write_pose(world, &mut Locator::default(), entity, &pose);
            self.note_placement(entity, placement);
            self.solver.bodies[handle].set_next_kinematic_position(pose);
        }
    }

    fn stride(
        &self,
        entity: Entity,
        body: rapier::RigidBodyHandle,
        character: &mut Character,
        last: &Footing,
        dt: f32,
    ) -> Stride {
        let solver = &self.solver;
        let fall = self.settings.gravity.y * character.gravity_scale * dt;
        let mut stride = Stride {
            travel: Vec3::ZERO,
            turn: Quat::IDENTITY,
            footing: Footing::default(),
            wall: None,
        };
        let Some(handle) = self.colliders.get(entity).map(|slot| slot.handle) else {
            stride.travel = (character.velocity + Vec3::Y * fall / 2.0) * dt;
            character.velocity.y += fall;
            return stride;
        };
        let own = &solver.colliders[handle];
        let filter = rapier::QueryFilter::new()
            .exclude_sensors()
            .exclude_rigid_body(body)
            .groups(own.collision_groups());
        let dispatcher = solver.narrow_phase.query_dispatcher();
        let scene = solver.broad_phase.as_query_pipeline(
            dispatcher,
            &solver.bodies,
            &solver.colliders,
            filter,
        );
        let mut walker = Walker::new(scene, handle, character);

        let mut carried = last.carried;
        let mut ground = None;
        if let Some((stood_on, then)) = last.ground
            && let Some(now) = solver
                .colliders
                .get(stood_on.collider)
                .map(rapier::Collider::position)
        {
            ground = Some(stood_on);
            carried = Vec3::ZERO;
            if *now != then {
                let moved = now * then.inverse();
                let shift = moved * stood_on.point - stood_on.point;
                walker.ride(shift, stood_on.collider);
                ground = Some(Obstacle {
                    point: stood_on.point + shift,
                    ..stood_on
                });
                carried = shift.with_y(0.0) / dt;
                let ahead = moved.rotation * Vec3::Z;
                stride.turn = Quat::from_rotation_y(ahead.x.atan2(ahead.z));
            }
        }
        walker.separate();

        let drift = if ground.is_some() {
            Vec3::ZERO
        } else {
            carried
        };
        let ground = ground.filter(|_| character.velocity.y <= 0.0 && fall <= 0.0);
        stride.wall = walker.walk(
            (character.velocity + drift).with_y(0.0) * dt,
            ground.as_ref(),
        );
        let mut landed = ground.and_then(|_| walker.snap_down());
        if landed.is_none() {
            // The mean speed makes a jump as high at any step length.
            let (stopped, below) = walker.rise((character.velocity.y + fall / 2.0) * dt);
            character.velocity.y = if stopped {
                0.0
            } else {
                character.velocity.y + fall
            };
            landed = below;
        } else {
            character.velocity.y = 0.0;
        }
        // A sweep that grazes a curved solid now and then misses it.
        walker.separate();
        stride.travel = walker.position() - own.translation();
        let ground = landed.map(|ground| (ground, *solver.colliders[ground.collider].position()));
        stride.footing = Footing { ground, carried };
        stride
    }

    /// Brings a dynamic body that is in the way up to walking speed, as far as the force allows.
    fn shove(&mut self, wall: &Obstacle, character: &Character, dt: f32) {
        let parent = self.solver.colliders[wall.collider].parent();
        let Some(handle) = parent.filter(|handle| self.solver.bodies[*handle].is_dynamic()) else {
            return;
        };
        let body = &mut self.solver.bodies[handle];
        let into = -wall.normal.with_y(0.0).normalize_or_zero();
        let lacking = (character.velocity - body.linvel()).dot(into).max(0.0);
        body.apply_impulse(
            into * (lacking * body.mass()).min(character.push_force * dt),
            true,
        );
    }
}
