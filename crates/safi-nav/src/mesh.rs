//! The tiles that have been built. Each is a function of the level, so no result depends on which
//! of them are here.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use safi_core::GlobalTransform;
use safi_core::ecs::{Component, Entity, World};
use safi_core::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use safi_physics::StillColliders;

use crate::tile::{Area, Tile, overlap};
use crate::{NavArea, NavLink, NavSettings};

/// Past this many tiles, all are dropped, to be built again as they are needed.
const MOST_TILES: usize = 16_384;

/// One direction of a [`NavLink`], in the world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Link {
    pub(crate) entity: Entity,
    pub(crate) ends: [Vec3; 2],
    pub(crate) cost: f32,
}

#[derive(Component, Default)]
#[component(transient, path = "safi::NavMesh")]
pub struct NavMesh {
    pub(crate) settings: NavSettings,
    areas: Vec<Area>,
    /// By the tiles of their starts, and then by their entities.
    pub(crate) links: Vec<([i32; 2], Link)>,
    revision: u64,
    tiles: Mutex<FxHashMap<IVec2, Arc<Tile>>>,
    /// Whether the gizmo has been drawn since the last frame.
    pub(crate) is_shown: AtomicBool,
    /// Whether an agent without a `Character` has been reported.
    pub(crate) has_warned: AtomicBool,
}

fn area_of(world: &World, (entity, area): (Entity, &NavArea)) -> Option<Area> {
    let place = GlobalTransform::compute(world, entity);
    let corner = |x, z| {
        place
            .transform_point3(area.size * Vec3::new(x, 0.0, z))
            .xz()
    };
    let half = (place.matrix3.y_axis.length() * area.size.y / 2.0).abs();
    let own = Area {
        corners: [
            corner(-0.5, -0.5),
            corner(-0.5, 0.5),
            corner(0.5, 0.5),
            corner(0.5, -0.5),
        ],
        heights: [place.translation.y - half, place.translation.y + half],
        cost: if area.blocked {
            0
        } else {
            ((area.cost * 4.0).round() as u8).clamp(4, 240)
        },
    };
    (place.is_finite() && area.size.is_finite()).then_some(own)
}

impl NavMesh {
    /// Drops the tiles in which anything has changed.
    pub(crate) fn refresh(world: &mut World) {
        StillColliders::of(world);
        let mut mesh = std::mem::take(world.init_singleton::<Self>());
        mesh.follow(world);
        world.set_singleton(mesh);
    }

    fn follow(&mut self, world: &World) {
        let level = StillColliders::as_last_seen(world);
        let settings = world.singleton().copied().unwrap_or_default();
        let mut areas: Vec<_> = world
            .read::<(Entity, &NavArea)>()
            .into_iter()
            .filter_map(|own| area_of(world, own))
            .collect();
        std::mem::swap(&mut self.areas, &mut areas);
        let tiles = self.tiles.get_mut().unwrap_or_else(PoisonError::into_inner);
        let is_same = std::mem::replace(&mut self.settings, settings) == settings;
        let since = std::mem::replace(&mut self.revision, level.revision());
        match level
            .changes_since(since)
            .filter(|_| is_same && tiles.len() < MOST_TILES)
        {
            None => tiles.clear(),
            Some(changes) => {
                let mut changes: Vec<_> = changes.map(|bounds| bounds.map(Vec3::xz)).collect();
                if areas != self.areas {
                    let gone = areas.iter().filter(|area| !self.areas.contains(area));
                    let new = self.areas.iter().filter(|area| !areas.contains(area));
                    changes.extend(gone.chain(new).map(Area::bounds));
                }
                if !changes.is_empty() {
                    tiles.retain(|&at, _| {
                        !changes
                            .iter()
                            .any(|&bounds| overlap(bounds, settings.reach_of(at)))
                    });
                }
            }
        }
        self.links.clear();
        for (entity, link) in world
            .read::<(Entity, &NavLink)>()
            .into_iter()
            .filter(|own| own.1.enabled)
        {
            let place = GlobalTransform::compute(world, entity);
            let (from, to) = (
                Vec3::from(place.translation),
                place.transform_point3(link.to),
            );
            let ways = [[from, to], [to, from]]
                .into_iter()
                .take(1 + usize::from(link.both_ways));
            self.links.extend(ways.map(|ends| {
                (
                    settings.tile_at(ends[0].xz()).into(),
                    Link {
                        entity,
                        ends,
                        cost: link.cost.max(0.0),
                    },
                )
            }));
        }
        self.links.sort_by_key(|own| (own.0, own.1.entity));
    }

    pub(crate) fn open<'a>(&'a self, level: StillColliders<'a>) -> Tiles<'a> {
        let built = self.tiles.lock().unwrap_or_else(PoisonError::into_inner);
        Tiles {
            mesh: self,
            level,
            built,
        }
    }
}

/// A polygon, by its tile and its number there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PolygonId(pub(crate) IVec2, pub(crate) u16);

/// The mesh, open for one question or several.
pub(crate) struct Tiles<'a> {
    pub(crate) mesh: &'a NavMesh,
    level: StillColliders<'a>,
    built: MutexGuard<'a, FxHashMap<IVec2, Arc<Tile>>>,
}

impl Tiles<'_> {
    pub(crate) fn is_built(&self, at: IVec2) -> bool {
        self.built.contains_key(&at)
    }

    pub(crate) fn get(&mut self, at: IVec2) -> &Arc<Tile> {
        let (level, mesh) = (&self.level, self.mesh);
        (self.built.entry(at))
            .or_insert_with(|| Arc::new(Tile::new(at, level, &mesh.settings, &mesh.areas)))
    }

    /// The ground under or beside a point. Ground that is up to a body's height below counts as near.
    pub(crate) fn nearest(&mut self, point: Vec3, reach: f32) -> Option<(PolygonId, Vec3)> {
        let settings = self.mesh.settings;
        let (mut best, mut least) = (None, reach);
        let [first, last] = [-reach, reach].map(|way| settings.tile_at(point.xz() + way));
        let gap = |[low, high]: [Vec2; 2]| point.xz().clamp(low, high).distance(point.xz());
        // Its own tile comes first, and usually rules the others out.
        let own = settings.tile_at(point.xz());
        let others =
            (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        for at in [own]
            .into_iter()
            .chain(others.filter(|&at| at != own))
            .filter(|_| point.is_finite())
        {
            if gap([at, at + 1].map(|corner| corner.as_vec2() * settings.tile_size())) >= least {
                continue;
            }
            for (nth, polygon) in (0..).zip(&self.get(at).polygons) {
                if gap(polygon.bounds) >= least || polygon.is_buried {
                    continue;
                }
                let found = polygon.nearest(point);
                let above = point.y - found.y;
                let beyond = (above - settings.height)
                    .max(-above - settings.step_height)
                    .max(0.0);
                let distance = found.xz().distance(point.xz()) + 0.5 * beyond + 0.05 * above.abs();
                if distance < least {
                    (best, least) = (Some((PolygonId(at, nth), found)), distance);
                }
            }
        }
        best
    }
}
