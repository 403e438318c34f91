//! The user's preferences.

use std::collections::BTreeMap;

use safi_core::gizmo::{Gizmo, GizmoScope};
use serde::{Deserialize, Serialize};

// The gizmos that have buttons of their own above the picture.
pub(crate) const COLLIDERS: &str = "safi/colliders";
pub(crate) const MARKERS: [&str; 2] = ["safi/lights", "safi/cameras"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Tool {
    Select,
    #[default]
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) tool: Tool,
    pub(crate) local_axes: bool,
    pub(crate) snap: bool,
    pub(crate) snap_metres: f32,
    pub(crate) snap_degrees: f32,
    pub(crate) snap_scale: f32,
    pub(crate) grid: bool,
    /// The scopes that the user has chosen, by the gizmos' ids.
    pub(crate) gizmos: BTreeMap<String, GizmoScope>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            local_axes: false,
            snap: false,
            snap_metres: 0.5,
            snap_degrees: 15.0,
            snap_scale: 0.1,
            grid: true,
            gizmos: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub(crate) fn scope_of(&self, gizmo: &Gizmo) -> GizmoScope {
        let chosen = self.gizmos.get(gizmo.id());
        chosen.copied().unwrap_or(gizmo.scope())
    }
}
