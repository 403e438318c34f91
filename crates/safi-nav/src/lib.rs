//! Finding ways through a level, and walking them.
//!
//! The navigation mesh is a function of the level's still colliders. It is built tile by tile as
//! paths need it, and is no part of a snapshot or a save. [`Navigation`] answers questions, and a
//! [`NavAgent`] steers a `Character`.

mod agent;
mod avoidance;
mod components;
mod funnel;
mod gizmo;
mod mesh;
mod navigation;
mod search;
mod steering;
mod tile;

pub use agent::{NavAgent, NavStatus};
pub use components::{NavArea, NavLink, NavSettings};
pub use navigation::{Navigation, NoPath, Path, Waypoint};

use safi_core::ecs::{BoxError, Query, World};
use safi_core::{Engine, IntoSystems, Phase, Plugin, WorldExt};

/// Adds navigation. It needs physics, and goes before it. Agents steer in the system `"nav_agents"`
/// at the end of `FixedUpdate`, and the gizmos `"safi/navmesh"` and `"safi/paths"` show the rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct NavigationPlugin;

impl Plugin for NavigationPlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        let world = engine.world_mut();
        world.register::<NavAgent>();
        world.register::<NavArea>();
        world.register::<NavLink>();
        world.register::<NavSettings>();
        world.init_singleton::<mesh::NavMesh>();
        let has_agents = |agents: Query<&NavAgent>| !agents.is_empty();
        // Agents and their targets may have been spawned or moved in this step.
        let place = |world: &mut World| world.propagate_transforms();
        engine.add_system(
            Phase::FixedUpdate,
            place.named("place_nav_agents").run_if(has_agents).last(),
        )?;
        let steer = steering::steer.named("nav_agents").run_if(has_agents);
        engine.add_system(Phase::FixedUpdate, steer.last())?;
        engine.add_system(
            Phase::PreStore,
            gizmo::prepare.named("prepare_navmesh_gizmo"),
        )?;
        engine.add_gizmo(gizmo::mesh());
        engine.add_gizmo(gizmo::paths());
        Ok(())
    }
}
