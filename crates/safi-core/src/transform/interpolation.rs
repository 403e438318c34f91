//! Working out the drawn poses from what the last fixed step moved.

use std::mem::take;
use std::sync::{Mutex, PoisonError};

use glam::Affine3A;
use safi_ecs::{Component, Entity, World};

use super::corrections::Corrections;
use super::drawn::{Placements, Poses};
use super::{GlobalTransform, Transform, propagate};
use crate::Clock;

/// Blending fewer moves than this ends before another thread has woken.
const MOVES_PER_THREAD: usize = 8192;

struct Move {
    entity: Entity,
    parent: Option<Entity>,
    from: Transform,
    to: Transform,
}

impl Move {
    /// A field that was written since the step is shown as it is now.
    fn blend(&self, now: &Transform, alpha: f32) -> Transform {
        let (from, to, mut blend) = (&self.from, &self.to, *now);
        if now.position == to.position {
            blend.position = from.position + (to.position - from.position) * alpha;
        }
        if now.rotation == to.rotation && from.rotation != to.rotation {
            blend.rotation = from.rotation.slerp(to.rotation, alpha);
        }
        if now.scale == to.scale {
            blend.scale = from.scale + (to.scale - from.scale) * alpha;
        }
        blend
    }
}

#[derive(Component, Default)]
#[component(transient, path = "safi::Motion")]
pub(super) struct Motion {
    /// In parts that threads can share out.
    moves: Vec<Vec<Move>>,
    move_count: usize,
    /// Whether the last step is drawn as it goes by, or else as over.
    is_under_way: bool,
    /// Whether the poses are this frame's.
    fresh: bool,
    /// How many placements they include.
    placed: usize,
    /// The blended transforms of moved entities that have a parent or children.
    locals: Poses,
    by_depth: Vec<(usize, Entity)>,
}

pub(crate) fn begin_frame(world: &mut World) {
    world.init_singleton::<Motion>().fresh = false;
    world.init_singleton::<Placements>().0.clear();
}

pub(crate) fn forget_motion(world: &mut World) {
    let motion = world.init_singleton::<Motion>();
    motion.moves.iter_mut().for_each(Vec::clear);
    (motion.move_count, motion.fresh, motion.is_under_way) = (0, false, false);
}

impl super::DrawnPoses<'_> {
    /// How far through the last step the picture is, from 0 to 1. It is 1 in a pause and after a seek.
    pub fn progress(world: &World) -> f32 {
        match world
            .singleton()
            .is_some_and(|motion: &Motion| motion.is_under_way)
        {
            true => world.singleton().map_or(1.0, Clock::alpha),
            false => 1.0,
        }
    }
}

/// How the last frame is drawn, which a restore forgets.
pub(crate) struct KeptMotion(Motion, Poses, Placements);

pub(crate) fn take_motion(world: &mut World) -> KeptMotion {
    let motion = take(world.init_singleton());
    let poses = take(world.init_singleton());
    KeptMotion(motion, poses, take(world.init_singleton()))
}

impl KeptMotion {
    pub(crate) fn put_back(self, world: &mut World) {
        world.set_singleton(self.0);
        world.set_singleton(self.1);
        world.set_singleton(self.2);
    }
}

pub(crate) fn begin_last_step(world: &mut World) {
    world.begin_diff::<Transform>();
}

pub(crate) fn end_last_step(world: &mut World) {
    let mut moves = take(&mut world.init_singleton::<Motion>().moves);
    world.end_diff_into(&mut moves, |hierarchy, entity, &from: &Transform, &to| {
        (from != to).then(|| Move {
            entity,
            parent: hierarchy.parent(entity),
            from,
            to,
        })
    });
    let motion = world.init_singleton::<Motion>();
    motion.is_under_way = true;
    (motion.move_count, motion.moves) = (moves.iter().map(Vec::len).sum(), moves);
}

/// Runs several times in the render pipeline, and works only if something has changed in between.
pub(crate) fn update_drawn_poses(world: &mut World) {
    let (moved, pass) = (propagate(world), crate::online::Pass::of(world));
    if pass.step.is_some() {
        // An online game's poses are worked out for each picture.
        return;
    }
    let placements = world
        .singleton::<Placements>()
        .map_or(0, |placements| placements.0.len());
    let shown = world
        .singleton::<Poses>()
        .map_or(0, |poses| poses.entities.len())
        + Corrections::count(world);
    let motion = world.init_singleton::<Motion>();
    let stale = (moved || !motion.fresh) && motion.move_count + shown > 0;
    if !std::mem::replace(&mut motion.fresh, true) || stale {
        motion.placed = 0;
    }
    if !stale && motion.placed == placements {
        return;
    }

    let mut motion = take(motion);
    let mut poses = take(world.init_singleton::<Poses>());
    if stale {
        motion.interpolate(world, &mut poses);
    }
    let placements = world
        .singleton::<Placements>()
        .map_or(&[][..], |placements| &placements.0);
    for &(entity, pose) in placements.iter().skip(motion.placed) {
        if world.has::<Transform>(entity) {
            poses.set(entity, pose);
            motion.carry_down(world, world.hierarchy().descendants(entity), &mut poses);
        }
    }
    motion.placed = placements.len();
    world.set_singleton(motion);
    world.set_singleton(poses);
}

impl Motion {
    fn interpolate(&mut self, world: &World, poses: &mut Poses) {
        let (hierarchy, alpha) = (
            world.hierarchy(),
            world.singleton().map_or(0.0, Clock::alpha),
        );
        self.blend_all(world, alpha, poses);
        Corrections::apply(world, poses);
        self.locals.entities.clear();
        self.locals.poses.clear();
        self.by_depth.clear();
        poses.retain(|entity, local| {
            let is_linked =
                hierarchy.parent(entity).is_some() || hierarchy.children(entity).next().is_some();
            if is_linked {
                self.locals.set(entity, *local);
                self.by_depth.push((hierarchy.depth(entity), entity));
            }
            !is_linked
        });
        self.by_depth.sort_unstable();
        for &(_, top) in &self.by_depth {
            // One that has a pose got it with an ancestor's subtree.
            if poses.slot(top).is_none() {
                self.carry_down(
                    world,
                    [top].into_iter().chain(hierarchy.descendants(top)),
                    poses,
                );
            }
        }
    }

    /// Lists each move's local pose. One that no longer holds gets [`Entity::NONE`].
    fn blend_all(&self, world: &World, alpha: f32, poses: &mut Poses) {
        poses.entities.resize(self.move_count, Entity::NONE);
        poses.poses.resize(self.move_count, Affine3A::IDENTITY);
        let (transforms, hierarchy) = (world.read::<&Transform>(), world.hierarchy());
        let (mut entities, mut locals) = (&mut poses.entities[..], &mut poses.poses[..]);
        let tasks = self
            .moves
            .iter()
            .filter(|part| !part.is_empty())
            .map_while(|part| {
                let own = ..part.len();
                Some((
                    part,
                    entities.split_off_mut(own)?,
                    locals.split_off_mut(own)?,
                ))
            });
        let tasks = Mutex::new(tasks);
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        world
            .threads()
            .split(self.move_count, MOVES_PER_THREAD, |_, _| {
                while let Some((moves, entities, locals)) = next() {
                    for (moved, (entity, local)) in
                        moves.iter().zip(entities.iter_mut().zip(locals))
                    {
                        let now = transforms.get(moved.entity);
                        match now.filter(|_| hierarchy.parent(moved.entity) == moved.parent) {
                            Some(now) => {
                                (*entity, *local) = (moved.entity, moved.blend(now, alpha).affine())
                            }
                            None => *entity = Entity::NONE,
                        }
                    }
                }
            });
    }

    /// `entities` must list parents first.
    fn carry_down(&self, world: &World, entities: impl Iterator<Item = Entity>, poses: &mut Poses) {
        for entity in entities {
            let Some(now) = world.get::<Transform>(entity) else {
                continue;
            };
            let local = self.locals.get(entity).unwrap_or_else(|| now.affine());
            let above = world.hierarchy().ancestors(entity).find_map(|ancestor| {
                poses
                    .get(ancestor)
                    .or_else(|| world.get(ancestor).map(GlobalTransform::affine))
            });
            poses.set(entity, above.unwrap_or(Affine3A::IDENTITY) * local);
        }
    }
}
