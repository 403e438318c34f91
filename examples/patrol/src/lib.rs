//! Guards that walk routes: a plugin made with Safi's public API alone.
//!
//! | file | adds |
//! |---|---|
//! | `route.rs` | a type of asset, read from `.route` files |
//! | `walk.rs` | a component, and the system that follows the asset |
//! | `sight.rs` | a render pass that paints each guard's sight on the scene |
//! | `gizmo.rs` | the routes as lines in the editor's picture |
//! | `panel.rs` | an editor panel and an Inspector widget |

mod gizmo;
#[cfg(feature = "editor")]
mod panel;
mod route;
#[cfg(feature = "window")]
mod sight;
mod walk;

pub use route::Route;
use safi::prelude::*;
pub use walk::Patrol;

/// Moves every entity that has a [`Patrol`] along its [`Route`].
#[derive(Clone, Copy, Debug, Default)]
pub struct PatrolPlugin;

impl Plugin for PatrolPlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        engine.add_asset_loader(route::RouteLoader)?;
        engine.add_system(Phase::PostLoad, walk::preload_routes)?;
        engine.add_system(Phase::FixedUpdate, walk::walk)?;
        #[cfg(feature = "window")]
        sight::add(engine)?;
        gizmo::add(engine);
        #[cfg(feature = "editor")]
        panel::add(engine)?;
        Ok(())
    }
}
