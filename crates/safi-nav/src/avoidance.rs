//! Keeps walkers out of each other's way, by the time until they would meet.

use safi_core::ecs::Entity;
use safi_core::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// Others farther off are ignored. It is also the side of the grid's cells.
const SIGHT: f32 = 2.5;
/// Meetings later than this many seconds are ignored.
const HORIZON: f32 = 1.0;
/// The room that walkers keep between them.
const GAP: f32 = 0.15;
/// One that going round would slow to this share of its speed pushes on, if it has the right of way.
const SLOWEST: f32 = 0.2;
/// The share of its speed at which one steps back from another that touches it and goes first.
const RETREAT: f32 = 0.6;

/// Any character.
#[derive(Clone, Copy)]
pub(crate) struct Walker {
    pub(crate) entity: Entity,
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec2,
    pub(crate) radius: f32,
    /// Whom it follows, and so does not swerve from.
    pub(crate) target: Entity,
    /// For an agent with a goal, its velocity if it were alone, and how far it has to go.
    pub(crate) wanted: Option<Vec2>,
    pub(crate) left: f32,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            entity: Entity::NONE,
            position: Vec3::ZERO,
            velocity: Vec2::ZERO,
            radius: 0.0,
            target: Entity::NONE,
            wanted: None,
            left: 0.0,
        }
    }
}

fn cell_of(position: Vec3) -> IVec2 {
    (position.xz() / SIGHT)
        .floor()
        .clamp(Vec2::splat(-1e8), Vec2::splat(1e8))
        .as_ivec2()
}

/// Walkers in the order of their cells.
pub(crate) struct Crowd(Vec<([i32; 2], Walker)>);

impl Crowd {
    pub(crate) fn new(all: &[Walker]) -> Self {
        let mut sorted: Vec<([i32; 2], _)> = all
            .iter()
            .map(|own| (cell_of(own.position).into(), *own))
            .collect();
        sorted.sort_unstable_by_key(|own| (own.0, own.1.entity));
        Self(sorted)
    }

    fn near(&self, own: &Walker) -> impl Iterator<Item = &Walker> {
        let (cell, entity, position) = (cell_of(own.position), own.entity, own.position);
        let column = move |x| {
            let first = self.0.partition_point(|one| one.0 < [x, cell.y - 1]);
            self.0[first..]
                .iter()
                .take_while(move |one| one.0 <= [x, cell.y + 1])
        };
        let all = (cell.x - 1..=cell.x + 1).flat_map(column).map(|one| &one.1);
        all.filter(move |other| {
            other.entity != entity && other.position.distance_squared(position) < SIGHT * SIGHT
        })
    }

    /// A velocity like `wanted`, and no faster, that runs into nobody.
    pub(crate) fn avoid(&self, own: &Walker, wanted: Vec2) -> Vec2 {
        let Some(heading) = wanted.try_normalize().filter(|_| own.radius > 0.0) else {
            return wanted;
        };
        let (mut swerve, mut touched, mut count) = (Vec2::ZERO, [(Vec2::ZERO, false); 6], 0);
        // Stepping back is what opens a doorway that two have reached together.
        let mut retreat = Vec2::ZERO;
        for other in self.near(own).filter(|other| other.entity != own.target) {
            let (apart, room) = (
                (other.position - own.position).xz(),
                own.radius + other.radius + GAP,
            );
            let closing = wanted - other.velocity;
            let time = apart.dot(closing) / closing.length_squared().max(1e-6);
            let miss = closing * time - apart;
            if time > 0.0 && time < HORIZON && miss.length() < room && apart.dot(heading) > 0.0 {
                // Two that meet head on both keep to the right.
                let across = heading.perp();
                let side = if miss.dot(across) < -0.05 * room {
                    -across
                } else {
                    across
                };
                swerve += side * (1.0 - miss.length() / room) * (1.0 - time / HORIZON) * 2.0;
            }
            if apart.length() < room && count < touched.len() {
                // Whoever has less far to go has the right of way, so two never wait for each other.
                let goes_first = (other.left, other.entity) < (own.left, own.entity);
                touched[count] = (apart.normalize_or_zero(), goes_first);
                if goes_first {
                    retreat -=
                        touched[count].0 * ((room - apart.length()) / GAP).min(1.0) * RETREAT;
                }
                count += 1;
            }
        }
        if swerve == Vec2::ZERO && count == 0 {
            return wanted;
        }
        let velocity =
            (heading + swerve.clamp_length_max(1.5)).normalize_or_zero() * wanted.length();
        let round_all = slide(velocity, touched[..count].iter().map(|one| one.0));
        let onwards = match round_all.length() > SLOWEST * wanted.length() {
            true => round_all,
            false => slide(
                velocity,
                touched[..count].iter().filter(|one| one.1).map(|one| one.0),
            ),
        };
        (onwards + retreat * wanted.length()).clamp_length_max(wanted.length())
    }
}

/// What is left of a velocity that may not go any of these ways.
fn slide(velocity: Vec2, mut ways: impl Iterator<Item = Vec2> + Clone) -> Vec2 {
    let left = (ways.clone()).fold(velocity, |left, way| left - way * left.dot(way).max(0.0));
    // Sliding along one must not lead into another.
    if ways.any(|way| left.dot(way) > 1e-3) {
        Vec2::ZERO
    } else {
        left
    }
}
