//! The paths of entities in two futures, side by side.

use std::collections::{BTreeMap, HashMap};

use safi_core::ecs::Entity;
use safi_core::glam::{Quat, Vec3};

use crate::timeline::motion::{Moves, Pose};

const MAX_GHOSTS: usize = 32;
/// Paths that stay closer than this, in metres and in radians, cannot be told apart by eye.
const LEAST_GAP: f32 = 1e-3;

/// Where an entity is after a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// How many fixed steps had run.
    pub step: u64,
    /// In the world.
    pub position: Vec3,
    /// In the world.
    pub rotation: Quat,
}

/// An entity that moves differently in the two futures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ghost {
    /// Its handle.
    pub entity: Entity,
    /// Its start, and its place after each frame that moved it. Empty if it was never there.
    pub old: Vec<Waypoint>,
    /// The same in the new future.
    pub new: Vec<Waypoint>,
    /// The greatest distance between the two at one moment.
    pub gap: f32,
}

/// The first difference between the two futures, apart from what was changed to get them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parting {
    /// The frame, counted as [`Seek::Frame`](crate::Seek::Frame) is.
    pub frame: u64,
    /// How many fixed steps had run by its end.
    pub step: u64,
    /// The components that differ then.
    pub components: Vec<String>,
}

/// A frame, its count of steps, and the pose after it.
type Entry = (u64, u64, Option<Pose>);

/// Gives the ghosts, farthest apart first, and the first frame in which any pose differs.
/// `start` has the poses at `first_step`.
pub(super) fn compare(
    (first_step, start): (u64, &HashMap<Entity, Pose>),
    futures: [&[Moves]; 2],
) -> (Vec<Ghost>, Option<Parting>) {
    let mut paths: BTreeMap<Entity, [Vec<Entry>; 2]> = BTreeMap::new();
    for (side, future) in futures.into_iter().enumerate() {
        for moves in future {
            for &(entity, pose) in moves.poses.iter() {
                paths.entry(entity).or_default()[side].push((moves.frame, moves.steps, pose));
            }
        }
    }
    let (mut ghosts, mut first) = (Vec::new(), None::<(u64, u64)>);
    for (entity, both) in paths {
        let start = start.get(&entity).copied();
        let (parts_at, gap, turn) = measure(start, &both);
        first = first.into_iter().chain(parts_at).min();
        if gap.max(turn) >= LEAST_GAP {
            let [old, new] = both.map(|path| {
                let entries = std::iter::once((0, first_step, start)).chain(path);
                let waypoint = |(_, step, pose): Entry| {
                    pose.map(|(position, rotation)| Waypoint {
                        step,
                        position,
                        rotation,
                    })
                };
                entries.filter_map(waypoint).collect()
            });
            ghosts.push(Ghost {
                entity,
                old,
                new,
                gap,
            });
        }
    }
    ghosts.sort_by(|a, b| b.gap.total_cmp(&a.gap));
    ghosts.truncate(MAX_GHOSTS);
    let parting = |(frame, step)| Parting {
        frame,
        step,
        components: vec!["Transform".to_owned()],
    };
    (ghosts, first.map(parting))
}

/// The frame and step at which two paths part, and the greatest distance and angle between them.
fn measure(start: Option<Pose>, both: &[Vec<Entry>; 2]) -> (Option<(u64, u64)>, f32, f32) {
    let (mut rest, mut poses) = (
        both.each_ref().map(|path| path.iter().peekable()),
        [start; 2],
    );
    let (mut parts_at, mut gap, mut turn) = (None, 0.0f32, 0.0f32);
    while let Some(at) = rest
        .iter_mut()
        .filter_map(|path| path.peek().map(|next| (next.0, next.1)))
        .min()
    {
        for (path, pose) in rest.iter_mut().zip(&mut poses) {
            path.next_if(|next| next.0 == at.0)
                .inspect(|next| *pose = next.2);
        }
        match poses {
            [old, new] if old == new => continue,
            [Some(old), Some(new)] => {
                (gap, turn) = (
                    gap.max(old.0.distance(new.0)),
                    turn.max(old.1.angle_between(new.1)),
                )
            }
            _ => gap = gap.max(LEAST_GAP),
        }
        parts_at = parts_at.or(Some(at));
    }
    (parts_at, gap, turn)
}
