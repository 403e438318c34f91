//! Sweeping one shape through the scene, as a walker moves.
//!
//! rapier's own controller is not used: it follows a platform only in steps in which it hits it,
//! and takes any contact short of a wall for ground.

mod overlaps;

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{self, Ray, ShapeCastOptions};
use rapier3d::prelude as rapier;
use safi_core::glam::Vec3;

pub(super) use self::overlaps::Pin;
use super::nearby::{Firmness, Nearby, Neighbour};
use super::upright::Upright;
use crate::Character;
use crate::mesh_sweep::sweep_capsule;
use crate::near_part::least_in_near_part;
use crate::sign::Sign;

/// The gap that a walker keeps round itself, so that a sweep never starts inside what it touches.
const SKIN: f32 = 0.01;
/// What a sweep counts as a hit. It is less than the gap, or rounding would make the floor and its
/// seams into obstacles.
const GRAZE: f32 = SKIN / 2.0;
/// Lengths below this are rounding.
const TINY: f32 = 1e-4;
/// What a walker gets away from. Whatever is farther off than this plays no part in a test.
const TOO_NEAR: f32 = GRAZE + 10.0 * TINY;
/// Room for rounding round [`TOO_NEAR`], which still leaves out the floor under a resting walker.
const REACH: f32 = 0.8 * SKIN;
const MAX_SLIDES: usize = 5;

/// Where a sweep was stopped.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Obstacle {
    pub(super) collider: rapier::ColliderHandle,
    pub(super) point: Vec3,
    /// The direction in which it holds the walker off.
    pub(super) normal: Vec3,
    /// The normal of its face. On an edge that the walker can stand on, that of the face on top.
    pub(super) surface: Vec3,
}

/// Which colliders stop a sweep.
#[derive(Clone, Copy)]
struct Blockers {
    least: Firmness,
    except_body: Option<rapier::RigidBodyHandle>,
}

impl Blockers {
    const ALL: Self = Self::from(Firmness::Loose);

    const fn from(least: Firmness) -> Self {
        let except_body = None;
        Self { least, except_body }
    }

    fn include(&self, firmness: Firmness, collider: &rapier::Collider) -> bool {
        firmness >= self.least
            && (self.except_body).is_none_or(|body| collider.parent() != Some(body))
    }
}

pub(super) struct Walker<'a> {
    nearby: Nearby<'a>,
    handle: rapier::ColliderHandle,
    shape: &'a dyn rapier::Shape,
    pose: rapier::Pose,
    step_height: f32,
    /// The least Y of a normal that can be stood on.
    least_up: f32,
    blockers: Blockers,
    /// These stop no sweep.
    passable: Vec<rapier::ColliderHandle>,
    /// What it stood on at the start of the step.
    pub(super) ground: Option<rapier::ColliderHandle>,
    pub(super) pins: Vec<Pin>,
    pub(super) crusher: Option<rapier::ColliderHandle>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(
        nearby: Nearby<'a>,
        handle: rapier::ColliderHandle,
        character: &Character,
        pins: Vec<Pin>,
    ) -> Self {
        let own = &nearby.scene.colliders[handle];
        Self {
            nearby,
            handle,
            shape: own.shape(),
            pose: *own.position(),
            step_height: character.step_height,
            least_up: safi_core::math::cos(character.max_slope_angle) - TINY,
            blockers: Blockers::ALL,
            passable: Vec::new(),
            ground: None,
            pins,
            crusher: None,
        }
    }

    fn stopped_by<R>(&mut self, blockers: Blockers, work: impl FnOnce(&mut Self) -> R) -> R {
        self.blockers = blockers;
        let result = work(self);
        self.blockers = Blockers::ALL;
        result
    }

    pub(super) fn position(&self) -> Vec3 {
        self.pose.translation
    }

    /// Moves as far along `motion` as it can. Returns what stopped it, and the motion that is left.
    fn sweep(&mut self, motion: Vec3) -> Option<(Obstacle, Vec3)> {
        let (direction, length) = motion.normalize_and_length();
        if length < TINY * TINY {
            return None;
        } else if let Some(obstacle) = self.pin_against(direction) {
            return Some((obstacle, motion));
        }
        let options = ShapeCastOptions {
            max_time_of_impact: length + 2.0 * SKIN,
            target_distance: GRAZE,
            stop_at_penetration: false,
            compute_impact_geometry_on_penetration: true,
        };
        let bounds = self.shape.compute_aabb(&self.pose);
        let swept = bounds
            .merged(&bounds.translated(motion))
            .loosened(3.0 * SKIN);
        let farthest = bounds.translated(direction * options.max_time_of_impact);
        let (own_pose, own_shape) = (&self.pose, self.shape);
        let own = Upright::of(self.handle, own_pose, own_shape);
        let cast = |other: &Neighbour| {
            if let Some((own, other)) = own.zip(other.upright) {
                let distance = other.stops(own, direction, GRAZE)?;
                let there = own.moved(direction * distance);
                let normal = other.gap_to(there).1;
                let hit = (distance, (other.nearest_to(there, normal), normal));
                return (distance <= options.max_time_of_impact).then_some(hit);
            }
            let other = other.collider;
            least_in_near_part(other.position(), other.shape(), &swept, |pose, shape| {
                let hit = match shape.as_trimesh().zip(own_shape.as_capsule()) {
                    Some((mesh, own)) => {
                        sweep_capsule((pose, mesh), (own_pose, own), direction, options)?
                    }
                    None => query::cast_shapes(
                        pose,
                        Vec3::ZERO,
                        shape,
                        own_pose,
                        direction,
                        own_shape,
                        options,
                    )
                    .ok()??,
                };
                let place = (pose * hit.witness1, pose.rotation * hit.normal1);
                Some((hit.time_of_impact, place))
            })
        };
        let near = self.nearby.within(bounds.merged(&farthest).loosened(REACH));
        let near = near.filter(|other| {
            self.blockers.include(other.firmness, other.collider)
                && !self.passable.contains(&other.handle)
                // The rest of a mesh that pins it, such as a cabin's floor, still holds.
                && (self.pins.iter().all(|pin| pin.collider != other.handle) || !other.collider.shape().is_convex())
        });
        let hits = near.filter_map(|other| {
            let (distance, (point, normal)) = cast(other)?;
            let obstacle = Obstacle {
                collider: other.handle,
                point,
                normal,
                surface: normal,
            };
            Some((obstacle, distance, own.and(other.upright).is_some()))
        });
        let stop =
            hits.min_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(mut obstacle, distance, is_exact)| {
                    if !is_exact {
                        self.refine(&mut obstacle);
                    }
                    let squareness = (-direction.dot(obstacle.normal)).max(0.25);
                    (
                        obstacle,
                        (distance - (SKIN - GRAZE) / squareness).at_least_zero(),
                    )
                });
        let stop = stop.filter(|(_, free)| *free < length);
        self.pose.translation += stop.map_or(motion, |(_, free)| direction * free);
        stop.map(|(obstacle, free)| (obstacle, direction * (length - free)))
    }

    /// A sweep's normal is only roughly right, and on an edge is that of no face. Rays are exact.
    fn refine(&self, obstacle: &mut Obstacle) {
        let collider = &self.nearby.scene.colliders[obstacle.collider];
        let face = |point: Vec3, direction: Vec3| {
            let ray = Ray::new(point - direction * 5.0 * SKIN, direction);
            let hit = collider.shape().cast_ray_and_get_normal(
                collider.position(),
                &ray,
                10.0 * SKIN,
                true,
            )?;
            (hit.time_of_impact > 0.0).then_some(hit.normal)
        };
        if let Some(exact) = face(obstacle.point, -obstacle.normal)
            .filter(|exact| exact.dot(obstacle.normal) > 0.999)
        {
            (obstacle.normal, obstacle.surface) = (exact, exact);
        }
        if obstacle.normal.y > 0.05 {
            let beyond = obstacle.point - obstacle.normal.with_y(0.0).normalize_or_zero() * SKIN;
            if let Some(top) = face(beyond, Vec3::NEG_Y).filter(|top| top.y > obstacle.surface.y) {
                obstacle.surface = top;
            }
        }
    }

    /// Whether the walker can stand on it where it is now: an edge must be under its feet.
    fn is_ground(&self, obstacle: &Obstacle) -> bool {
        let feet = self.shape.compute_aabb(&self.pose).mins.y;
        obstacle.normal.y >= self.least_up
            || (obstacle.surface.y >= self.least_up && obstacle.point.y - feet <= self.step_height)
    }

    /// Goes along with its ground, which has moved already and so is not in the way. Returns the
    /// normal of what held it back.
    pub(super) fn ride(&mut self, mut shift: Vec3, ground: rapier::ColliderHandle) -> Option<Vec3> {
        let scene = &self.nearby.scene;
        let body = scene.colliders[ground].parent();
        let blockers = Blockers {
            except_body: body.filter(|body| !scene.bodies[*body].is_fixed()),
            ..Blockers::ALL
        };
        let mut held_back = None;
        self.passable.push(ground);
        self.stopped_by(blockers, |walker| {
            for _ in 0..MAX_SLIDES {
                let Some((obstacle, rest)) = walker.sweep(shift) else {
                    break;
                };
                (shift, held_back) = (slide(rest, obstacle.normal), Some(obstacle.normal));
            }
        });
        self.passable.pop();
        held_back
    }

    /// Walks as far as a blow has sent it, barging into whatever is loose. Returns the wall that it met.
    pub(super) fn reel(&mut self, motion: Vec3, ground: Option<&Obstacle>) -> Option<Obstacle> {
        let firm = Blockers::from(Firmness::Kinematic);
        self.stopped_by(firm, |walker| walker.walk(motion, ground))
    }

    /// Moves level, up slopes and, from `ground`, up steps. Returns the wall that it met.
    pub(super) fn walk(&mut self, wish: Vec3, ground: Option<&Obstacle>) -> Option<Obstacle> {
        let mut wall = None;
        let mut motion = ground
            .filter(|ground| ground.normal.y >= self.least_up)
            .map_or(wish, |ground| over(wish, ground.normal));
        for _ in 0..MAX_SLIDES {
            let Some((obstacle, rest)) = self.sweep(motion) else {
                break;
            };
            let rest = rest.with_y(0.0);
            if obstacle.normal.y >= self.least_up {
                motion = over(rest, obstacle.normal);
                continue;
            }
            let may_climb = ground.filter(|ground| !self.towers_over(&obstacle, ground));
            if may_climb.is_some_and(|ground| self.step_up(rest, ground)) {
                break;
            }
            // A steep slope counts as upright, or walking into it would climb it.
            motion = slide(rest, obstacle.normal.with_y(0.0).normalize_or_zero());
            wall = Some(obstacle);
            if motion.dot(wish) <= TINY * wish.length() {
                break;
            }
        }
        wall
    }

    /// Whether it is an upright capsule, such as another character, that is too tall to step onto.
    fn towers_over(&self, obstacle: &Obstacle, ground: &Obstacle) -> bool {
        let collider = &self.nearby.scene.colliders[obstacle.collider];
        Upright::of(obstacle.collider, collider.position(), collider.shape())
            .is_some_and(|other| other.shoulder() - ground.point.y > self.step_height + SKIN)
    }

    /// Tries up, ahead and down, and stays there if that ends on a ledge that is low enough.
    fn step_up(&mut self, ahead: Vec3, ground: &Obstacle) -> bool {
        let start = self.pose;
        self.sweep(Vec3::Y * (self.step_height + SKIN));
        let blocked = self
            .sweep(ahead)
            .is_some_and(|(_, rest)| rest.length() > 0.9 * ahead.length());
        let lifted = self.pose.translation.y - start.translation.y;
        let stepped = !blocked
            && self
                .sweep(Vec3::NEG_Y * (lifted + SKIN))
                .is_some_and(|(ledge, _)| {
                    self.is_ground(&ledge)
                        && ledge.point.y - ground.point.y <= self.step_height + 10.0 * TINY
                });
        if !stepped {
            self.pose = start;
        }
        stepped
    }

    /// What it stands on, if light things touch it too. They must not lift it or carry it off.
    fn ground_among_litter(&mut self) -> Option<Obstacle> {
        let (start, always) = (self.pose, self.passable.len());
        let near = self
            .nearby
            .within(self.shape.compute_aabb(&start).loosened(3.0 * SKIN));
        let litter = near.filter(|other| other.share == 0.0);
        self.passable.extend(litter.map(|other| other.handle));
        let found = (self.passable.len() > always).then(|| self.sweep(Vec3::NEG_Y * SKIN));
        self.passable.truncate(always);
        self.pose = start;
        let (ground, rest) = found??;
        (self.is_ground(&ground) && rest.length() > SKIN - 10.0 * TINY).then_some(ground)
    }

    /// Follows the ground down by as much as a step.
    pub(super) fn snap_down(&mut self) -> Option<Obstacle> {
        if let Some(ground) = self.ground_among_litter() {
            return Some(ground);
        }
        let start = self.pose;
        let ground = self.fall(self.step_height + 2.0 * SKIN, 2).1;
        let moved = self.pose.translation - start.translation;
        // Settling at the foot of a steep slope is fine, but sliding down one takes time.
        if ground.is_none() || moved.with_y(0.0).length() > SKIN {
            self.pose = start;
            return None;
        }
        if moved.length() < 10.0 * TINY {
            self.pose = start;
        }
        ground
    }

    /// Moves up, or down if `height` is negative. Returns whether that was stopped, and the ground.
    pub(super) fn rise(&mut self, height: f32) -> (bool, Option<Obstacle>) {
        if height <= 0.0 {
            return self.fall(-height, MAX_SLIDES);
        }
        let mut motion = Vec3::Y * height;
        for _ in 0..MAX_SLIDES {
            match self.sweep(motion) {
                Some((ceiling, _)) if ceiling.normal.y < -0.5 => return (true, None),
                Some((obstacle, rest)) => motion = slide(rest, obstacle.normal),
                None => break,
            }
        }
        (false, None)
    }

    fn fall(&mut self, depth: f32, slides: usize) -> (bool, Option<Obstacle>) {
        let start = self.pose.translation.y;
        let mut motion = Vec3::NEG_Y * depth;
        let mut last = None;
        for _ in 0..slides {
            match self.sweep(motion) {
                Some((obstacle, _)) if self.is_ground(&obstacle) => return (true, Some(obstacle)),
                Some((obstacle, rest)) => {
                    (motion, last) = (slide(rest, obstacle.normal), Some(obstacle))
                }
                None => return (false, None),
            }
        }
        // Wedged between steep faces, it must count as standing, or it could never jump out.
        let wedged = slides == MAX_SLIDES && start - self.pose.translation.y < 0.1 * depth;
        (wedged, last.filter(|_| wedged))
    }
}

/// What is left of a motion along a surface, turned a little away so as not to hit it again.
fn slide(motion: Vec3, normal: Vec3) -> Vec3 {
    motion - normal * (motion.dot(normal).at_most_zero() - TINY)
}

/// A level motion lifted or lowered onto a slope, keeping its speed and heading on the map.
fn over(motion: Vec3, normal: Vec3) -> Vec3 {
    if motion == Vec3::ZERO {
        return motion;
    }
    motion.with_y(TINY - motion.dot(normal) / normal.y)
}
