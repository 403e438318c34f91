//! One step of every agent: plan, follow the path, give way, and turn.

use std::sync::atomic::Ordering::Relaxed;

use safi_core::ecs::{BoxError, Entity, Query, With, Without};
use safi_core::glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use safi_core::{Dt, GlobalTransform, Transform};
use safi_physics::{Character, PhysicsSettings};

use crate::agent::Progress;
use crate::avoidance::{Crowd, Walker};
use crate::mesh::Tiles;
use crate::{NavAgent, NavLink, NavStatus, Navigation, NoPath};

/// Seconds between plans, which is how changes to the level are noticed. A failed search costs more.
const REPLAN: f32 = 0.6;
const RETRY: f32 = 2.0;
/// An agent is blocked once it has stayed within this many metres for this many seconds.
const HELD_UP: (f32, f32) = (0.3, 2.0);
/// One that is this much farther on than it could have walked has been teleported.
const TELEPORT: f32 = 2.0;
/// An agent gives up a link that has taken this many seconds longer than a walk would.
const LINK_PATIENCE: f32 = 5.0;
/// How far a jump clears its higher end.
const JUMP_CLEARANCE: f32 = 0.6;
/// Seconds ahead for which a swerve must stay on the mesh.
const LOOK_AHEAD: f32 = 0.1;

type Walkers<'a> = (
    Entity,
    &'a mut Character,
    &'a mut Transform,
    &'a GlobalTransform,
    Option<&'a mut NavAgent>,
);

pub(crate) fn steer(
    dt: Dt,
    navigation: Navigation,
    physics: &PhysicsSettings,
    (places, links): (Query<&GlobalTransform>, Query<&NavLink>),
    mut walkers: Query<Walkers>,
    bodiless: Query<Entity, (With<NavAgent>, Without<Character>)>,
) -> Result<(), BoxError> {
    let (seconds, mut tiles, mut all) = (dt.seconds(), navigation.tiles(), Vec::new());
    (tiles.mesh.settings.check()).map_err(|cause| format!("the `NavSettings`: {cause}"))?;
    if let Some(entity) = bodiless.iter().next()
        && !tiles.mesh.has_warned.swap(true, Relaxed)
    {
        tracing::warn!("{entity} has a `NavAgent` but no `Character`, so it cannot move");
    }
    for (entity, character, _, place, agent) in &mut walkers {
        let position = place.position();
        let mut walker = Walker {
            entity,
            position,
            velocity: character.velocity.xz(),
            radius: tiles.mesh.settings.radius,
            ..Walker::default()
        };
        if let Some(agent) = agent {
            agent
                .check()
                .map_err(|cause| format!("the `NavAgent` of {entity}: {cause}"))?;
            let goal = match agent.follows {
                Entity::NONE => agent.destination.map(Ok),
                other => Some(
                    places
                        .get(other)
                        .map(GlobalTransform::position)
                        .ok_or(NoPath::TargetGone),
                ),
            };
            let gravity = -physics.gravity.y * character.gravity_scale;
            let jumps = |link| links.get(link).is_some_and(|own| own.jump) && gravity > 0.0;
            (walker.radius, walker.target) = (agent.radius, agent.follows);
            match goal {
                Some(Ok(goal)) => {
                    agent
                        .progress
                        .note_place(position, agent.speed * seconds, seconds);
                    agent
                        .progress
                        .plan(&mut tiles, entity, [position, goal], seconds);
                    (walker.wanted, walker.left) =
                        follow(agent, character, position, seconds, |link| {
                            jumps(link).then_some(gravity)
                        });
                }
                _ => {
                    if matches!(
                        agent.progress.status,
                        NavStatus::Moving | NavStatus::Blocked | NavStatus::Failed(_)
                    ) {
                        character.walk(Vec3::ZERO);
                    }
                    let status = goal
                        .and_then(Result::err)
                        .map_or(NavStatus::Idle, NavStatus::Failed);
                    agent.progress = Progress {
                        status,
                        ..Progress::default()
                    };
                }
            }
        }
        all.push(walker);
    }
    let crowd = Crowd::new(&all);
    for (walker, (_, character, mut transform, place, agent)) in all.iter().zip(&mut walkers) {
        let (Some(wanted), Some(agent)) = (walker.wanted, agent) else {
            continue;
        };
        let mut velocity = if agent.progress.on_link.is_some() {
            wanted
        } else {
            crowd.avoid(walker, wanted)
        };
        if velocity != wanted {
            let ahead = walker.position + flat(velocity) * LOOK_AHEAD;
            let ground = tiles.nearest(ahead, tiles.mesh.settings.reach());
            let held = ground.map_or(wanted, |ground| {
                (ground.1 - walker.position).xz() / LOOK_AHEAD
            });
            velocity = held.clamp_length_max(agent.speed);
        }
        character.walk(flat(velocity));
        let heading = if velocity.length() > 0.3 * agent.speed {
            velocity
        } else {
            wanted
        };
        let facing = place.affine().transform_vector3(agent.facing).xz();
        if let [Some(facing), Some(heading)] = [facing, heading].map(Vec2::try_normalize) {
            let most = agent.turn_degrees.to_radians() * seconds;
            let turn = heading.angle_to(facing).clamp(-most, most);
            if turn.abs() > 1e-3 {
                transform.rotation = (Quat::from_rotation_y(turn) * transform.rotation).normalize();
            }
        }
    }
    Ok(())
}

fn flat(vector: Vec2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y)
}

impl Progress {
    fn note_place(&mut self, position: Vec3, stride: f32, seconds: f32) {
        let moved = position.distance(self.last_place);
        if moved > TELEPORT + stride {
            (self.planned_for, self.on_link) = (None, None);
        }
        self.held_up += seconds;
        if moved > HELD_UP.0 || !matches!(self.status, NavStatus::Moving | NavStatus::Blocked) {
            (self.last_place, self.held_up) = (position, 0.0);
        }
    }

    fn plan(
        &mut self,
        tiles: &mut Tiles,
        entity: Entity,
        [position, goal]: [Vec3; 2],
        seconds: f32,
    ) {
        self.replan_in -= seconds;
        let has_failed = matches!(self.status, NavStatus::Failed(_));
        // The nearer the goal, the less it may move before the path is wrong.
        let slack = if has_failed { 2.0 } else { 0.05 } + 0.25 * position.xz().distance(goal.xz());
        let is_stale = self
            .planned_for
            .is_none_or(|old| old.distance(goal) > slack);
        if self.on_link.is_some() || !(is_stale || self.replan_in <= 0.0) {
            return;
        }
        let (path, failure) = match tiles.search(position, goal) {
            Ok((path, failure)) => (path.waypoints, failure),
            Err(failure) => (Vec::new(), Some(failure)),
        };
        // Agents that start together drift apart, so that no step plans for all of them.
        let wait = if matches!(failure, Some(NoPath::Unreachable | NoPath::TooFar)) {
            RETRY
        } else {
            REPLAN
        };
        self.replan_in = wait * (0.75 + (entity.index() % 32) as f32 / 64.0);
        (self.path, self.planned_for) = (path, Some(goal));
        self.status = failure.map_or(NavStatus::Moving, NavStatus::Failed);
    }
}

/// The velocity that keeps to the path, and the distance that is left. `jump_gravity` gives the
/// gravity for a link that is to be jumped.
fn follow(
    agent: &mut NavAgent,
    character: &mut Character,
    position: Vec3,
    seconds: f32,
    jump_gravity: impl Fn(Entity) -> Option<f32>,
) -> (Option<Vec2>, f32) {
    let (progress, here) = (&mut agent.progress, position.xz());
    let stride = agent.speed * seconds;
    if let (Some(time), Some(end)) = (&mut progress.on_link, progress.path.first()) {
        *time -= seconds;
        let (apart, is_jump) = (
            end.position.xz() - here,
            end.link.and_then(&jump_gravity).is_some(),
        );
        let is_over = if is_jump {
            character.is_grounded() && character.velocity.y <= 0.0
        } else {
            apart.length() <= stride
        };
        if !is_over && *time > 0.0 {
            let speed = if is_jump {
                character.velocity.xz().length()
            } else {
                agent.speed
            };
            return (Some((apart / seconds).clamp_length_max(speed)), 0.0);
        }
        progress.replan_in = 0.0;
        progress.path.clear();
    }
    progress.on_link = None;
    while let [corner, next, ..] = progress.path[..] {
        let (apart, onwards) = (
            corner.position.xz() - here,
            (next.position - corner.position).xz(),
        );
        let is_at = apart.length() <= stride.max(0.5 * agent.radius);
        let is_past =
            next.link.is_none() && apart.dot(onwards) < 0.0 && apart.length() < 2.0 * agent.radius;
        if !(is_at || is_past) {
            break;
        }
        progress.path.remove(0);
        if let Some(link) = next.link {
            progress.on_link = Some(LINK_PATIENCE + onwards.length() / agent.speed.max(0.01));
            let Some(gravity) = jump_gravity(link) else {
                return (Some(onwards.normalize_or_zero() * agent.speed), 0.0);
            };
            let rise = next.position.y - corner.position.y;
            let peak = rise.max(0.0) + JUMP_CLEARANCE;
            let [up, down] = [peak, peak - rise].map(|height| (2.0 * height / gravity).sqrt());
            character.jump(gravity * up);
            return (Some((next.position.xz() - here) / (up + down)), 0.0);
        }
    }
    let Some(corner) = progress.path.first() else {
        return (Some(Vec2::ZERO), 0.0);
    };
    let apart = corner.position.xz() - here;
    let onwards = progress
        .path
        .windows(2)
        .map(|pair| pair[0].position.distance(pair[1].position));
    let left = apart.length() + onwards.sum::<f32>();
    let to_go = left - agent.stop_distance;
    if !matches!(progress.status, NavStatus::Failed(_)) {
        progress.status = if to_go < 0.01 {
            NavStatus::Arrived
        } else if progress.held_up > HELD_UP.1 && agent.speed * HELD_UP.1 > HELD_UP.0 {
            NavStatus::Blocked
        } else {
            NavStatus::Moving
        };
    }
    let speed = if to_go < 0.01 {
        0.0
    } else {
        agent.speed.min(to_go / seconds)
    };
    (Some(apart.normalize_or_zero() * speed), left)
}
