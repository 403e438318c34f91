//! The routes in the editor's picture.

use std::task::Poll;

use safi::engine::gizmo::{Gizmo, GizmoColor};
use safi::prelude::*;
use safi::store::AssetStore;

use crate::{Patrol, Route};

/// Keeps the lines out of the ground.
const LIFT: Vec3 = vec3(0.0, 0.05, 0.0);

pub(crate) fn add(engine: &mut Engine) {
    engine.add_gizmo(Gizmo::new("patrol/routes", "Routes", |world, painter| {
        // A tool asks the store, which never makes a frame wait.
        let store = AssetStore::of(world);
        let mut routes = Vec::new();
        painter.each(|_, _, patrol: &Patrol| routes.push(patrol.route.clone()));
        for path in routes.iter().filter(|path| !path.is_empty()) {
            if let Poll::Ready(Ok(route)) = store.request::<Route>(path) {
                for (from, to) in route.legs() {
                    painter.arrow(from + LIFT, to + LIFT, GizmoColor::CYAN);
                }
            }
        }
    }));
}
