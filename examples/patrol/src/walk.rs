//! The gameplay. It reads routes through `Loaded`, so it rewinds and replays.

use safi::prelude::*;

use crate::Route;

/// Makes an entity walk round a route, at its own height.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Patrol {
    /// A `.route` file.
    pub route: AssetPath,
    /// Metres a second.
    pub speed: f32,
    /// How far it sees, in metres.
    pub sight: f32,
    /// How far it has come, in metres.
    pub walked: f32,
}

impl Default for Patrol {
    fn default() -> Self {
        Self {
            route: AssetPath::default(),
            speed: 2.0,
            sight: 2.0,
            walked: 0.0,
        }
    }
}

impl Patrol {
    /// A patrol from the start of the route in this file.
    pub fn on(route: impl Into<AssetPath>) -> Self {
        Self {
            route: route.into(),
            ..Self::default()
        }
    }
}

/// This also runs in Edit, so the routes are there when the game starts to play.
pub(crate) fn preload_routes(mut routes: Loaded<Route>, patrols: Query<&Patrol>) {
    for patrol in &patrols {
        routes.preload(&patrol.route);
    }
}

pub(crate) fn walk(
    dt: Dt,
    mut routes: Loaded<Route>,
    mut guards: Query<(&mut Patrol, &mut Transform)>,
) {
    for (patrol, mut transform) in &mut guards {
        if let Some(route) = routes.get(&patrol.route) {
            patrol.walked += patrol.speed * dt.seconds();
            transform.position = route.point_at(patrol.walked).with_y(transform.position.y);
        }
    }
}
