//! Sharing a blow between a character and the dynamic body that has run into it.
//!
//! To the solver a character is kinematic, and stops anything dead. Right after its step, the
//! part of that impulse which the character's mass does not justify is given back to the body.

use rapier3d::prelude as rapier;
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;

use super::State;
use super::characters::Footing;
use crate::Character;
use crate::sign::Sign;

/// How hard a character's feet brake it, in m/s². They hold against any weaker push.
pub(super) const GRIP: f32 = 8.0;

/// What the solver has done to one body on a character's behalf.
struct Blow {
    body: rapier::RigidBodyHandle,
    point: Vec3,
    /// Level, from the body into the character.
    direction: Vec3,
    impulse: f32,
    friction: f32,
    bounce: f32,
}

impl State {
    pub(super) fn share_blows(&mut self, world: &World, dt: f32) {
        for (entity, character) in &world.read::<(Entity, &Character)>() {
            let Some(own) = self.colliders.get(entity).map(|slot| slot.handle) else {
                continue;
            };
            let pairs = self.solver.narrow_phase.contact_pairs_with(own);
            let blows = pairs.filter_map(|pair| self.blow_of(pair, own));
            let felt = blows.filter(|blow| blow.impulse > character.mass * GRIP * dt);
            for blow in felt.collect::<Vec<_>>() {
                let slot = self.bodies.get_mut(entity);
                let mut footing = slot
                    .and_then(|slot| slot.footing.take())
                    .unwrap_or_default();
                self.share(&blow, character, &mut footing);
                if let Some(slot) = self.bodies.get_mut(entity) {
                    slot.footing = Some(footing);
                }
            }
        }
    }

    fn blow_of(&self, pair: &rapier::ContactPair, own: rapier::ColliderHandle) -> Option<Blow> {
        let (other, sign) = match pair.collider1 == own {
            true => (pair.collider2, -1.0),
            false => (pair.collider1, 1.0),
        };
        let whole = pair.total_impulse() * sign;
        let (direction, impulse) = whole.with_y(0.0).normalize_and_length();
        // The floor takes what comes from above, and what comes from below is the floor.
        if impulse <= 0.5 * whole.length() {
            return None;
        }
        let body = self.solver.colliders.get(other)?.parent()?;
        let solved = &self.solver.bodies[body];
        let (manifold, _) = pair.find_deepest_contact()?;
        let (mut arm, mut total) = (Vec3::ZERO, 0.0);
        for point in pair.solver_manifolds().iter().flat_map(|one| &one.points) {
            let data = &point.data;
            arm += data.impulse
                * if sign > 0.0 {
                    data.solver_dp1
                } else {
                    data.solver_dp2
                };
            total += data.impulse;
        }
        (solved.is_dynamic() && !solved.is_sleeping()).then(|| Blow {
            body,
            point: solved.center_of_mass() + arm / total,
            direction,
            impulse,
            friction: manifold.data.friction,
            bounce: manifold.data.restitution,
        })
    }

    fn share(&mut self, blow: &Blow, character: &Character, footing: &mut Footing) {
        let Blow {
            point, direction, ..
        } = *blow;
        if footing
            .braced
            .is_some_and(|wall| wall.dot(direction) < -0.7)
        {
            return;
        }
        let body = &mut self.solver.bodies[blow.body];
        let inertia = body.mass_properties();
        let turn = (point - body.center_of_mass()).cross(direction);
        let spin = inertia.effective_world_inv_inertia.mul_vec(turn).dot(turn);
        let softness = (inertia.effective_inv_mass * direction).dot(direction) + spin;
        let its_speed = body.velocity_at_point(point).dot(direction) + blow.impulse * softness;
        let own_speed = (footing.knocked + footing.carried).dot(direction)
            + character.velocity.dot(direction).at_least_zero();
        let closing = (its_speed - own_speed).at_least_zero() * (1.0 + blow.bounce);
        let fair = (closing / (softness + 1.0 / character.mass)).min(blow.impulse);
        footing.knocked += direction * (fair / character.mass);

        // The solver does not say how much friction it used, so that is told from the speed lost.
        let before = self.bodies.get(Entity::from_bits(body.user_data as u64));
        let lost = before.map_or(Vec3::ZERO, |slot| slot.body.velocity - body.linvel());
        let (across, excess) = (direction.cross(Vec3::Y), blow.impulse - fair);
        let most = blow.friction * excess;
        let rubbed = (lost.dot(across) * body.mass()).clamp(-most, most);
        body.apply_impulse_at_point(direction * excess + across * rubbed, point, true);
    }
}
