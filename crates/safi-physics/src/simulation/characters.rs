//! Moving characters, after the solver has moved everything that they can stand on.

use rapier3d::prelude as rapier;
use safi_core::Transform;
use safi_core::ecs::{ChangeSet, Entity, Tracked, World};
use safi_core::glam::{Quat, Vec3};

use super::State;
use super::blows::GRIP;
use super::contacts::Side;
use super::nearby::{Firmness, Nearby};
use super::results::write_pose;
use super::walk::{Obstacle, Pin, Walker};
use crate::Character;
use crate::character::Surroundings;
use crate::placement::{Locator, Placement};
use crate::sign::Sign;

/// A body with less than this share of a character's mass never moves it.
const LIGHT: f32 = 0.1;
/// A collider without a moving body carries a character this far in one step, and no farther.
pub(super) const LONGEST_NUDGE: f32 = 1.0;
/// Ground that gains this many metres a second in one step has been put elsewhere.
const SUDDEN: f32 = 10.0;

/// What a character carries over from its last step.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Footing {
    /// What it stood on, and that collider's pose then.
    pub(super) ground: Option<(Obstacle, rapier::Pose)>,
    /// The level velocity of the ground that it last stood on, which it keeps in the air.
    pub(super) carried: Vec3,
    /// How fast that ground seemed to move, even if it had only been put elsewhere.
    ground_speed: Option<f32>,
    /// The level velocity that blows have given it.
    pub(super) knocked: Vec3,
    /// The normal of the wall that it was knocked against.
    pub(super) braced: Option<Vec3>,
    pins: Vec<Pin>,
    /// Its parent, where that was, and its own position in it.
    pub(super) aboard: Option<(Entity, Placement, Vec3)>,
}

/// The result of one character's step.
struct Stride {
    travel: Vec3,
    turn: Quat,
    footing: Footing,
    wall: Option<Obstacle>,
    crusher: Option<rapier::ColliderHandle>,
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
        self.jumped.clear();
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
        let parent_then = kept.aboard.map(|(_, placement, _)| placement);
        let stride = self.stride(entity, handle, &mut character, &kept, dt);
        *kept = stride.footing;
        let entity_of = |collider| Side::of(&self.solver.colliders[collider]).entity;
        let describe = |obstacle: &Obstacle| (entity_of(obstacle.collider), obstacle.surface);
        character.surroundings = Surroundings {
            ground: kept.ground.as_ref().map(|(ground, _)| describe(ground)),
            wall: stride.wall.as_ref().map(describe),
            crusher: stride.crusher.map(entity_of),
        };
        if let Some(wall) = stride.wall {
            self.shove(&wall, &character, dt);
        }
        if let Some(component) = world.get_mut::<Character>(entity) {
            *component = character;
        }
        let mut locator = Locator::default();
        let parent = world.hierarchy().parent(entity);
        let above = parent.map(|parent| (parent, locator.locate(world, parent)));
        // A parent without a body is a vehicle too, from when the character stands on a part of it.
        let is_on_deck = |parent| match character.ground() {
            Some((deck, _)) => {
                deck == parent || world.hierarchy().ancestors(deck).any(|up| up == parent)
            }
            None => parent_then.is_some(),
        };
        let vehicle =
            above.filter(|(parent, above)| above.is_on_moving_body() || is_on_deck(*parent));
        let has_moved = stride.travel != Vec3::ZERO || stride.turn != Quat::IDENTITY;
        // Its `Transform` counts from its parent, and must undo that one's move.
        if has_moved || vehicle.is_some_and(|(_, now)| Some(now.placement) != parent_then) {
            pose.translation += stride.travel;
            pose.rotation = stride.turn * pose.rotation;
            let placement = write_pose(world, &mut locator, entity, &pose);
            self.note_placement(entity, placement);
            self.solver.bodies[handle].set_next_kinematic_position(pose);
        }
        kept.aboard = vehicle.map(|(parent, now)| {
            let own = Placement::of(world.get(entity));
            (parent, now.placement, own.position)
        });
        if let Some(slot) = self.bodies.get_mut(entity) {
            slot.footing = Some(kept);
        }
    }

    /// How firm a collider is, and by what share of an overlap a character of this mass gives way.
    fn weigh(&self, collider: &rapier::Collider, mass: f32) -> (Firmness, f32) {
        let body = collider.parent().map(|body| &self.solver.bodies[body]);
        let Some(body) = body.filter(|body| !body.is_fixed()) else {
            return (Firmness::Fixed, 1.0);
        };
        let share = |other: f32| other / (other + mass);
        match self.bodies.get(Side::of(collider).body) {
            _ if body.is_dynamic() && body.mass() < LIGHT * mass => (Firmness::Loose, 0.0),
            _ if body.is_dynamic() => (Firmness::Loose, share(body.mass())),
            // Each sees the other where it was a step ago, so equals both go all the way.
            Some(slot) if slot.walks => (Firmness::Loose, (2.0 * share(slot.body.mass)).min(1.0)),
            _ => (Firmness::Kinematic, 1.0),
        }
    }

    /// Moves the walker with what it stood on, and returns that ground as it is now.
    fn ride(
        &self,
        walker: &mut Walker,
        last: &Footing,
        stride: &mut Stride,
        dt: f32,
    ) -> Option<Obstacle> {
        let (stood_on, then) = last.ground?;
        let collider = self.solver.colliders.get(stood_on.collider)?;
        let footing = &mut stride.footing;
        (footing.carried, footing.ground_speed) = (Vec3::ZERO, Some(0.0));
        if *collider.position() == then {
            return Some(stood_on);
        }
        let moved = collider.position() * then.inverse();
        let shift = moved * stood_on.point - stood_on.point;
        let body = (collider.parent()).filter(|body| !self.solver.bodies[*body].is_fixed());
        let has_jumped = match body {
            Some(body) => self.jumped.contains(&body),
            None => shift.length() > LONGEST_NUDGE,
        };
        if has_jumped {
            return None;
        }
        let held_back = walker.ride(shift, stood_on.collider).unwrap_or_default();
        let (velocity, before) = (shift.with_y(0.0) / dt, last.ground_speed);
        // Only a speed that the ground has had for two steps is passed on, unless it is a body's.
        let (slack, unknown) = body.map_or((0.0, 0.0), |_| (SUDDEN, f32::INFINITY));
        let before = before.unwrap_or(unknown);
        let is_sudden = velocity.length() > before + slack;
        let kept = velocity.clamp_length_max(if is_sudden { before } else { f32::INFINITY });
        footing.carried = kept - held_back.with_y(0.0) * kept.dot(held_back).at_most_zero();
        footing.ground_speed = Some(velocity.length());
        let ahead = moved.rotation * Vec3::Z;
        stride.turn = Quat::from_rotation_y(safi_core::math::atan2(ahead.x, ahead.z));
        Some(Obstacle {
            point: stood_on.point + shift,
            ..stood_on
        })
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
            crusher: None,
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
        let mass = character.mass;
        let weigh = |collider: &rapier::Collider| self.weigh(collider, mass);
        let nearby = Nearby::new(self.scene(filter), &weigh);
        let mut walker = Walker::new(nearby, handle, character, last.pins.clone());

        stride.footing.carried = last.carried;
        let ground = self.ride(&mut walker, last, &mut stride, dt);
        walker.ground = ground.map(|ground| ground.collider);
        walker.separate();

        let braked = last.knocked.move_towards(Vec3::ZERO, GRIP * dt);
        let (drift, knocked) = match ground {
            Some(_) => (Vec3::ZERO, braked),
            // One that does not fall would never find ground to brake on.
            None if fall >= 0.0 => (stride.footing.carried, braked),
            None => (stride.footing.carried, last.knocked),
        };
        let ground = ground.filter(|_| character.velocity.y <= 0.0 && fall <= 0.0);
        if knocked != Vec3::ZERO {
            let wall = walker.reel(knocked * dt, ground.as_ref());
            let braced = wall.map(|wall| wall.normal.with_y(0.0).normalize_or_zero());
            let lost = braced.map_or(Vec3::ZERO, |normal| {
                normal * knocked.dot(normal).at_most_zero()
            });
            (stride.footing.knocked, stride.footing.braced) = (knocked - lost, braced);
        }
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
        (stride.footing.ground, stride.footing.pins) = (ground, walker.pins);
        stride.crusher = walker.crusher;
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
        let lacking = (character.velocity - body.linvel())
            .dot(into)
            .at_least_zero();
        body.apply_impulse(
            into * (lacking * body.mass()).min(character.push_force * dt),
            true,
        );
    }
}
