//! Asking for ways.

use safi_core::ecs::source::{Read, Source};
use safi_core::ecs::{Entity, Error, SystemParam, World};
use safi_core::glam::{IVec2, Vec3, Vec3Swizzles};
use safi_physics::StillColliders;
use serde::{Deserialize, Serialize};

use crate::NavSettings;
use crate::mesh::{NavMesh, Tiles};

/// The most tiles each way that [`Navigation::build_around`] builds.
const MOST_TILES_AROUND: f32 = 32.0;

impl NavSettings {
    /// How far from the mesh a path may start or end.
    pub(crate) fn reach(&self) -> f32 {
        self.height + self.radius
    }
}

/// Why there is no path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum NoPath {
    /// There is nothing to stand on near the start.
    #[error("there is no walkable ground near the start")]
    StartOffMesh,
    /// There is nothing to stand on near the goal.
    #[error("there is no walkable ground near the goal")]
    GoalOffMesh,
    /// No ground or link joins the two.
    #[error("nothing joins the start to the goal")]
    Unreachable,
    /// The search has given up, after 8,192 polygons or 256 tiles.
    #[error("the search gave up before it reached the goal")]
    TooFar,
    /// The entity that an agent follows no longer exists.
    #[error("the entity to follow is gone")]
    TargetGone,
    /// A field of the [`NavSettings`] is out of range.
    #[error("the navigation settings are wrong: {0}")]
    BadSettings(String),
}

/// A corner of a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// On the ground.
    pub position: Vec3,
    /// The entity of the [`NavLink`](crate::NavLink) that leads here from the corner before.
    pub link: Option<Entity>,
}

/// A way over the ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// The start, each corner, and the goal.
    pub waypoints: Vec<Waypoint>,
}

impl Path {
    /// In metres, from corner to corner.
    pub fn length(&self) -> f32 {
        self.waypoints
            .windows(2)
            .map(|pair| pair[0].position.distance(pair[1].position))
            .sum()
    }
}

/// The system parameter for paths. It sees the level as the components describe it when the system
/// starts, in every mode, and goes with any other parameter.
#[derive(Clone, Copy)]
pub struct Navigation<'w> {
    level: StillColliders<'w>,
    mesh: &'w NavMesh,
}

impl<'w> Navigation<'w> {
    /// The same from outside a system.
    pub fn of(world: &'w mut World) -> Self {
        NavMesh::refresh(world);
        Self::as_last_seen(world).expect("the refresh made it")
    }

    pub(crate) fn as_last_seen(world: &'w World) -> Option<Self> {
        Some(Self {
            level: StillColliders::as_last_seen(world),
            mesh: world.singleton()?,
        })
    }

    pub(crate) fn tiles(&self) -> Tiles<'w> {
        self.mesh.open(self.level)
    }

    /// A cheap way between the ground nearest to two points.
    pub fn path(&self, from: Vec3, to: Vec3) -> Result<Path, NoPath> {
        let (path, failure) = self.tiles().search(from, to)?;
        failure.map_or(Ok(path), Err)
    }

    /// The walkable ground under or beside a point, if there is any within about a body's height.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        self.mesh.settings.check().ok()?;
        Some(self.tiles().nearest(point, self.mesh.settings.reach())?.1)
    }

    /// Builds the mesh within a distance of a point now, so that later paths need not, and says how
    /// many tiles were new. It goes up to 32 tiles each way. The number depends on seeks and loads,
    /// so keep it out of the simulation.
    pub fn build_around(&self, centre: Vec3, distance: f32) -> usize {
        let (settings, mut tiles) = (self.mesh.settings, self.tiles());
        if settings.check().is_err() {
            return 0;
        }
        let distance = distance.min(MOST_TILES_AROUND * settings.tile_size());
        let [first, last] = [-distance, distance].map(|way| settings.tile_at(centre.xz() + way));
        let all =
            (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        let new: Vec<_> = all.filter(|&at| !tiles.is_built(at)).collect();
        new.iter().for_each(|&at| _ = tiles.get(at));
        new.len()
    }
}

impl SystemParam for Navigation<'_> {
    type Source = (
        <StillColliders<'static> as SystemParam>::Source,
        Read<NavMesh>,
    );
    type Setup = ();
    type Item<'w> = Navigation<'w>;

    fn set_up(_: &mut World) -> Result<(), Error> {
        Ok(())
    }

    fn prepare(world: &mut World, (): &()) {
        NavMesh::refresh(world);
    }

    fn build<'w>(
        (level, mesh): <Self::Source as Source>::Item<'w>,
        setup: &'w (),
    ) -> Navigation<'w> {
        Navigation {
            level: StillColliders::build(level, setup),
            mesh,
        }
    }
}
